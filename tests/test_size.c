/* Kotlin sources and klibs. */
#include "support/support.h"

TEST(sample_source)
{
    assert_rows(view("size $SAMPLES/kotlin/Shapes.kt"), "kind|files|lines|code|comment|blank|ir_bytes",
                "source|1|25|15|5|5|?\n");
}

TEST(tricky_sources_agree_with_kotlins_lexer)
{
    output("cp $DATA/size/tricky/* .");
    assert_agrees(view("size *.kt --by=file"), "$DATA/size/tricky.tsv", "file", "lines|code|comment|blank", 0);
    assert_string_equal(warnings(), "");
    assert_rows(view("size ."), "files|lines|code|comment|blank", "11|110|65|30|15\n");
}

TEST(an_unclosed_comment_warns)
{
    put("Cut.kt", "val a = 1\n/* /* */\nval b = 2\n");
    assert_rows(view("size Cut.kt"), "code|comment", "1|2\n");
    assert_has(warnings(), "Cut.kt");
}

/* From 2.2 on, a klib does not show the last line of the one file that has no final newline. */
TEST(klibs_of_each_version)
{
    static const char *const cases[][2] = {{"$DATA/size/klib/tricky-2.0.21.klib", "9|83|8031"},
                                           {"$DATA/size/klib/tricky-2.2.21.klib", "11|109|11716"},
                                           {"$SAMPLES/kotlin/tricky.klib", "11|109|11620"},
                                           {"$DATA/size/klib/tricky-2.4.20.klib", "11|109|9615"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_rows(view("size %s", cases[i][0]), "kind|code|comment|blank|files|lines|ir_bytes",
                    format("klib|?|?|?|%s\n", cases[i][1]));
        assert_row(view("size %s --by=file", cases[i][0]), "file|lines", "tricky/Nested.kt", "19");
    }
}

TEST(an_unpacked_klib_and_one_without_ir)
{
    output("mkdir lib && cd lib && '%s' -E tar xf $SAMPLES/kotlin/tricky.klib", CMAKE);
    assert_rows(view("size lib"), "kind|files|lines|ir_bytes", "klib|11|109|11620\n");
    put("lib/default/ir/files.knf", "damaged");
    assert_has(run("profkit size lib").err, "files.knf");
    output("rm -r lib/default/ir");
    assert_rows(view("size lib"), "kind|lines|ir_bytes", "klib|?|?\n");
}

TEST(a_damaged_klib_is_named_and_the_others_are_read)
{
    output("mkdir libs && cp $SAMPLES/kotlin/tricky.klib libs");
    put_bytes("libs/cut.klib", slurp("$SAMPLES/kotlin/tricky.klib", NULL), 6000);
    assert_row(view("size libs"), "name|lines", "libs/tricky.klib", "109");
    assert_has(warnings(), "libs/cut.klib");
    assert_has(refusal(PK_ERROR_INPUT, "size libs/cut.klib"), "cut.klib");
    assert_string_equal(output("ls -A . libs"), ".:\nlibs\n\nlibs:\ncut.klib\ntricky.klib\n");
}

TEST(a_klib_is_found_far_into_a_jar_and_other_zips_are_passed_over)
{
    enum { FILLER = 300 << 10 };
    unsigned char *noise = keep(malloc(FILLER), free);
    for (uint32_t i = 0, state = 1; i < FILLER; i++)
        noise[i] = (unsigned char)((state = state * 1664525 + 1013904223) >> 24);
    put_bytes("code.js", noise, FILLER);
    output("mkdir libs && '%s' -E tar xf $SAMPLES/kotlin/tricky.klib", CMAKE);
    output("'%s' -E tar cf libs/lib.jar --format=zip code.js default", CMAKE);
    output("'%s' -E tar cf libs/other.jar --format=zip code.js && head -c 9000 libs/other.jar >libs/cut.jar", CMAKE);
    assert_rows(view("size libs --strict"), "name|files|lines", "libs/lib.jar|11|109\n");
    assert_has(output("profkit size - --csv --columns files,lines <libs/lib.jar"), "11,109");
    assert_has(refusal(PK_ERROR_INPUT, "size libs/other.jar"), "no default/manifest");
    assert_has(refusal(PK_ERROR_INPUT, "flat libs/lib.jar"), "size");
}
