/* Files as people have them give the rows of the clean file. */
#include "specimens.h"

#include <iconv.h>
#include <locale.h>
#include <time.h>

static void expect_clean_rows(const struct specimen *specimen, struct span bytes, const char *change)
{
    struct verdict clean = verdict_on(specimen, bytes_of(specimen), ""), changed = verdict_on(specimen, bytes, "");
    assert_true(!clean.refusal && !clean.warned && occurrences(clean.rows, "\n") > 1);
    if (changed.refusal || changed.warned || strcmp(changed.rows, clean.rows) != 0)
        fail_msg("%s with %s: %s", specimen->name, change, changed.refusal ? changed.refusal : changed.rows);
}

static struct span around_lines(struct span rest, const char *before, const char *after)
{
    struct text text = {0};
    while (rest.len) {
        text_put(&text, before);
        text_add(&text, span_until(&rest, '\n'));
        text_put(&text, after);
    }
    return kept_text(&text);
}

static struct span joined(struct span first, struct span second)
{
    struct text text = {0};
    text_add(&text, first);
    text_add(&text, second);
    return kept_text(&text);
}

static struct span as_utf16(struct span bytes, const char *encoding)
{
    bytes = joined(span_of("\xEF\xBB\xBF"), around_lines(bytes, "", "\r\n"));
    size_t room = 2 * bytes.len;
    char *start = keep(malloc(room), free), *out = start, *in = (char *)bytes.at;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &bytes.len, &out, &room), 0);
    iconv_close(converter);
    return span_between(start, out);
}

TEST(line_ends_and_encodings)
{
    FOR_SPECIMENS (each) {
        if (each->kind == BINARY)
            continue;
        struct span bytes = bytes_of(each);
        expect_clean_rows(each, around_lines(bytes, "", "\r\n"), "CRLF");
        expect_clean_rows(each, around_lines(bytes, "", "\r\r\n"), "CRLF twice");
        expect_clean_rows(each, around_lines(bytes, "", "\r"), "CR");
        expect_clean_rows(each, around_lines(bytes, "", "  \n"), "trailing spaces");
        expect_clean_rows(each, joined(span_of("\xEF\xBB\xBF"), bytes), "a byte-order mark");
        expect_clean_rows(each, as_utf16(bytes, "UTF-16LE"), "UTF-16LE");
        expect_clean_rows(each, as_utf16(bytes, "UTF-16BE"), "UTF-16BE");
        while (span_take_end(&bytes, "\n"))
            ;
        if (each != specimen_named("ninja/names.ninja_log")) /* Ninja itself takes such a line for torn */
            expect_clean_rows(each, bytes, "no last newline");
    }
}

TEST(colours_stamps_and_quotes)
{
    static const char *const prefixes[] = {"2024-05-01T10:00:00.1234567Z ",
                                           "[2024-05-01T10:00:00.123Z] ",
                                           "10:00:00  ",
                                           "[10:00:00] :\t [Step 2/3] ",
                                           "#12 3.456 ",
                                           "> "};
    FOR_SPECIMENS (each) {
        if (each->kind != REPORT)
            continue;
        expect_clean_rows(each, around_lines(bytes_of(each), "\x1B[1;32m", "\x1B[0m\n"), "colours");
        for (size_t i = 0; i < COUNT_OF(prefixes); i++)
            expect_clean_rows(each, around_lines(bytes_of(each), prefixes[i], "\n"), prefixes[i]);
    }
}

TEST(blank_lines_and_prose_around)
{
    FOR_SPECIMENS (each) {
        if (each->kind != REPORT)
            continue;
        const char *text = bytes_of(each).at;
        expect_clean_rows(each, span_of(format("\n\n%s\n\n  \n", text)), "blank lines");
        expect_clean_rows(each, span_of(format("Hello,\n\nthis is slow:\n```\n%s\n```\nThanks\n", text)), "prose");
    }
}

TEST(no_break_spaces_in_a_pasted_log)
{
    static const char *const logs[] = {"phases/build.log", "llvm/report.txt", "gcc/report.txt", "gprof/report.txt",
                                       "memcheck/report.txt"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const struct specimen *log = specimen_named(logs[i]);
        expect_clean_rows(log, span_of(replace(bytes_of(log).at, " ", "\xC2\xA0")), "no-break spaces");
    }
}

TEST(marks_of_files_that_were_joined)
{
    put("log", "\xEF\xBB\xBF"
               "Caf\xC3\xA9 \xC2\xB5: 5 msec\n\xEF\xBB\xBF"
               "Caf\xC3\xA9 \xC2\xB5: 7 msec\n");
    assert_rows(view("phases log"), "name|count|total_ms", "Caf\xC3\xA9 \xC2\xB5|2|12\n");
}

TEST(compression)
{
    FOR_SPECIMENS (each) {
        struct span bytes = bytes_of(each), half = {bytes.at, bytes.len / 2};
        expect_clean_rows(each, compressed(bytes, "gzip"), "gzip");
        expect_clean_rows(each, compressed(bytes, "xz"), "xz");
        expect_clean_rows(each, compressed(bytes, "zstd"), "zstd");
        struct span padded = joined(compressed(half, "gzip"), (struct span){"\0\0\0", 3});
        expect_clean_rows(each, joined(padded, compressed(span_from(bytes, half.len), "gzip")), "two gzip members");
        if (each->kind != BINARY)
            expect_clean_rows(each, compressed(as_utf16(bytes, "UTF-16LE"), "gzip"), "UTF-16 under gzip");
    }
}

TEST(pipes_and_awkward_paths)
{
    const char *copy = "d\xC3\xA9j\xC3\xA0 vu/my report (1).txt";
    output("mkdir 'd\xC3\xA9j\xC3\xA0 vu'");
    FOR_SPECIMENS (each) {
        if (each->kind != REPORT || each->companion)
            continue;
        const char *clean = verdict_on(each, bytes_of(each), "").rows;
        put(copy, bytes_of(each).at);
        assert_string_equal(output("profkit '%s' --csv", copy), clean);
        assert_string_equal(output("dd if='%s' bs=7 | profkit - --csv", copy), clean);
    }
}

static struct span answers_for(const struct specimen *specimen)
{
    return all_answers(
        load(format("'%s' '%s'", path_of(specimen), specimen->companion ? specimen->companion : "/dev/null")));
}

/* Turkish has a decimal comma, and an I whose lower case is not i. */
TEST(the_hosts_locale_and_time_zone_change_nothing)
{
    need_tools("localedef");
    if (run("localedef -i tr_TR -f ISO-8859-9 ./tr").status != 0)
        skip();
    assert_int_equal(setenv("LOCPATH", *state, 1), 0);
    FOR_SPECIMENS (each) {
        assert_true(setlocale(LC_ALL, "C") && setenv("TZ", "UTC0", 1) == 0);
        tzset();
        struct span plain = answers_for(each);
        assert_true(setlocale(LC_ALL, "tr") && setenv("TZ", "FAR-13:45", 1) == 0);
        tzset();
        assert_true(span_equal(answers_for(each), plain));
        assert_string_equal(format("%.1f", 0.5), "0,5");
    }
    assert_non_null(setlocale(LC_ALL, "C"));
}
