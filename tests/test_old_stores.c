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

static void unpack_store_2(void)
{
    output("gzip -dc $DATA/store-2.db.gz >profkit.db && cp profkit.db untouched.db");
}

TEST(format_2_gives_the_rows_of_what_it_added)
{
    unpack_store_2();
    assert_rows(view("flat @perf --by=thread"), "thread|tid|samples",
                "thumbnails|2470|95\nthumbnails|2471|95\nphotos|2458|62\n");
    assert_row(view("flat @perf"), "name|self|inclusive", "Photo::blur()", "0.08|0.126");
    assert_row(view("annotate @callgrind --name=main --columns=line,callees"), "line|callees", "127", "222576928");
    assert_rows(view("heap @massif --where=peak"), "heap|extra", "136106|60750\n");
    assert_rows(view("memcheck @sanitizer --columns=tool,bytes"), NULL, "asan|?\nlsan|11298\n");
    assert_row(view("timeline @ninja"), "task|start_ms|duration_ms|critical", "libstore.a", "6103|3156|1");
    assert_row(view("tasks @gradle-trace --columns=task,reason"), "task|reason", ":ui:icons",
               "No history is available.");
    assert_row(view("tasks @kotlin-report --columns=task,gc_ms"), "task|gc_ms", ":shared:compileKotlinJvm", "410");
    assert_row(view("passes @time-trace --by=header"), "header|wall_s", "/usr/include/c++/12/string", "0.467227");
    assert_row(view("passes @threads-trace"), "name|count|percent", "OptModule", "4|42.5204");
    assert_rows(view("flat @parts --by=part"), "part|pid|trigger|self", "1|7|Program termination|30\n");
    assert_rows(view("flat @parts --by=line --hide-file=b.h"), "file|line|self", "a.c|1|30\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat @parts '--fail-if=self > 99'"), "empty.out");
    assert_rows(view("runs --tag=commit=a1"), "label", "perf\n");
    output("cmp untouched.db profkit.db");
}

TEST(format_2_answers_in_every_view_of_sql_and_can_be_added_to)
{
    static const char *const views[] = {"tags",       "frames",    "stacks",        "lines",       "threads",
                                        "line_calls", "timeline",  "heap",          "details",     "includes",
                                        "headers",    "templates", "input_details", "input_passes"};
    unpack_store_2();
    for (size_t i = 0; i < LENGTH_OF(views); i++)
        assert_rows(view("sql 'SELECT count(*) > 0 FROM %s'", views[i]), NULL, "1\n");
    assert_rows(view("sql 'SELECT sum(samples) FROM stacks WHERE run = 11'"), NULL, "252\n");
    assert_int_equal(import("$SAMPLES/perf/perf.data --label=perf"), 19);
    assert_rows(view("history --only-label=perf"), "run|change_percent", "11|?\n19|0\n");
}
