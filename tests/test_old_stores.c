/* Every release must open the stores of earlier ones. The figures are those of the samples when the store was made. */
#include "support/support.h"

#define FIND "Index::find(char const*) const"

static void copy_store(void)
{
    output("cp $DATA/store-1.db profkit.db && chmod u+w profkit.db");
}

TEST(format_1_gives_the_rows_of_every_format)
{
    copy_store();
    assert_row(view("flat @gmon"), "name|self|calls", FIND, "4.24|50000");
    assert_row(view("flat @gprof"), "name|self|calls", FIND, "4.25|50000");
    assert_row(view("calls @callgrind --name=Index::add"), "callee|calls", FIND, "3000");
    assert_row(view("flat @callgrind --keep-contexts"), "name|calls", "spell(int, char*)", "6000");
    assert_row(view("phases @phases"), "name|times_ms", "Linker", "625, 1250");
    assert_row(view("build @phases @gradle"), "name|depth|total_ms", "GlobalOptPass", "3|12400");
    assert_row(view("tasks @gradle"), "outcome|duration_ms", "FROM-CACHE", "400");
    assert_row(view("passes @llvm"), "name|count", "MachineDominator Tree Construction", "9");
    assert_row(view("passes @gcc"), "name|wall_s|user_s", "template instantiation", "0.74|0.23");
    assert_row(view("passes @time-trace"), "name|count", "ParseClass", "803");
    assert_rows(view("memcheck @memcheck --hide=add"), "line|bytes", "116|?\n92|11298\n98|8\n");
    assert_rows(view("size @size --sort=lines"), "kind|lines", "klib|109\nsource|25\n");
    output("cmp $DATA/store-1.db profkit.db");
}

TEST(format_1_can_be_queried_and_added_to)
{
    copy_store();
    assert_rows(view("sql 'SELECT sum(duration_ms) FROM tasks'"), NULL, "75000\n");
    put("build.log", "Linker: 2000 msec\n");
    assert_int_equal(import("build.log"), 11);
    assert_rows(view("history --name=Linker"), "run|value", "4|1875\n11|2000\n");
    assert_ok(pk_store_delete("gmon", NULL));
    assert_int_equal(pk_table_rows(view("runs")), 10);
}

TEST(lines_that_only_make_calls_are_no_change_against_format_1)
{
    copy_store();
    assert_rows(view("diff @callgrind --to " WORDS "callgrind.out --by=line --where=\"status != 'same'\""), "name", "");
}

TEST(a_history_does_not_take_what_format_1_lacks_for_a_change)
{
    copy_store();
    import(WORDS "callgrind.out --label=callgrind");
    import("$SAMPLES/compile/trace.json --label=time-trace");
    pk_table *lines = view("history --only-label=callgrind --by=line --match=^main '--fail-if=change_percent > 2'");
    assert_null(pk_table_tripped(lines));
    assert_has(rows(lines, "run|change_percent"), "3|?\n11|0\n");
    assert_rows(view("history --only-label=time-trace --view=passes --by=header --match=/map$"), "run|change_percent",
                "12|?\n");
}

TEST(a_header_pairs_with_the_spelling_that_format_1_kept)
{
    copy_store();
    pk_table *changes = view("diff @time-trace --to $SAMPLES/compile/trace.json --by=detail --match=/string$");
    assert_row(changes, "name|status", "Source / /usr/include/c++/12/string", "same");
}
