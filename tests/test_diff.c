/* Comparisons: pairing, repetitions and significance. */
#include "support/support.h"

#define CHANGES "name|status|old|new"

static pk_table *diff_of(const char *before, const char *after, const char *options)
{
    put("old", before);
    put("new", after);
    return view("diff old --to new %s", options);
}

TEST(changes_come_largest_first_after_the_total)
{
    const char *before = "A: 100 msec\nB: 60 msec\nC: 30 msec\nD: 10 msec\n",
               *after = "A: 150 msec\nB: 60 msec\nD: 5 msec\nE: 15 msec\n";
    assert_rows(diff_of(before, after, ""), CHANGES "|change|change_percent|change_of_total_percent|p_value",
                "[total]|changed|200|230|30|15|15|?\nA|changed|100|150|50|50|25|?\nC|removed|30|0|-30|-100|-15|?\n"
                "E|added|0|15|15|inf|7.5|?\nD|changed|10|5|-5|-50|-2.5|?\nB|same|60|60|0|0|0|?\n");
    assert_rows(view("diff old --to new --where='change_percent > 1000'"), "name", "E\n");
    assert_has(output("profkit diff old new --csv"), "\nE,added,0,15,15,,7.50,");
    assert_has(output("profkit diff old new --json --name E"), "\"change_percent\": null");
    assert_has(pk_table_tripped(view("diff old --to new --fail-if='change_of_total_percent > 20'")), "\n  A");
}

TEST(rows_pair_across_clones_parameters_and_directories)
{
    pk_table *table = diff_of(
        "events: A\nfl=/x/a.c\nfn=f.isra.0\n1 1\nfn=g(int)\n1 20\nfn=h(int)\n1 300\nfn=h(char)\n1 "
        "400\nfn=k(int) [clone .part.0]\n1 7\n",
        "events: A\nfl=/y/a.c\nfn=f.constprop.1\n1 2\nfn=g(long)\n1 21\nfn=h(float)\n1 500\nfn=k(int)\n1 8\n", "");
    assert_rows(view("diff old --to new --sort=old:asc --where=\"name != '[total]'\""), "status|old|new",
                "added|0|500\nchanged|1|2\nchanged|7|8\nchanged|20|21\nremoved|300|0\nremoved|400|0\n");
    assert_row(table, "name|status", "h(float)", "added");
}

TEST(cost_on_one_side_only_gets_its_likely_cause)
{
    diff_of("events: A\nfn=f\n1 10\ncfn=g\ncalls=1 1\n1 90\nfn=g\n1 90\n", "events: A\nfn=f\n1 95\n", "");
    assert_has(notes(), "--inclusive");
    assert_row(view("diff old --to new --inclusive"), CHANGES, "f", "changed|100|95");
    diff_of("Optimize bitcode: 90 msec\n", "ModuleBitcodeOptimization: 90 msec\n", "");
    assert_has(notes(), "renamed");
}

static void put_repetitions(const char *others)
{
    for (int i = 0; i < 4; i++) {
        put(format("old%d", i), format("A: %d msec\n%s", 10 + i, others));
        put(format("new%d", i), format("A: %d msec\n%s", 14 + i, others));
    }
}

/* The means differ by 4. The squared standard error is 5/6, plus a tick of 1. So t is 2.9542, and with 6 degrees of
 * freedom p is 0.025474. */
TEST(p_value_is_that_of_the_t_test)
{
    put_repetitions("");
    pk_table *table = view("diff old? --to new?");
    assert_row(table, "name|old|new|old_n|new_n|significant", "A", "11.5|15.5|4|4|1");
    assert_near(strtod(row(table, "name|p_value", "A"), NULL), 0.025474, 1e-6);
    assert_row(view("diff old[012] --to new?"), "name|old|p_value|significant", "A", "11|?|?");
}

TEST(p_value_is_divided_by_the_rows_share)
{
    put_repetitions("B: 27 msec\n");
    pk_table *table = view("diff old? --to new?");
    assert_near(strtod(row(table, "name|p_value", "[total]"), NULL), 0.025474, 1e-6);
    assert_near(strtod(row(table, "name|p_value", "A"), NULL), 3 * 0.025474, 1e-5);
    assert_rows(table, "name|significant", "[total]|1\nA|0\nB|0\n");
    assert_row(table, "name|p_value", "B", "1");
    assert_row(view("diff old? --to new? --name=A"), "name|p_value", "A", row(table, "name|p_value", "A"));
    assert_has(output("profkit diff old? --to new?"), "noise");
}

TEST(medians_ignore_an_outlier_and_count_an_absence_as_zero)
{
    put("a", "A: 10 msec\nB: 8 msec\n");
    put("b", "A: 12 msec\n");
    put("c", "A: 900 msec\n");
    pk_table *table = view("diff a b c --to a");
    assert_row(table, "name|old|new|old_n|new_n", "A", "12|10|3|1");
    assert_row(table, "name|old|new", "B", "0|8");
}

TEST(a_directory_is_one_repetition_and_a_binary_is_none)
{
    output("mkdir d && cp " APP " d/a && cp " APP " d/b");
    assert_row(view("diff d --to d/a"), "name|old|new|old_n", "[total]", "200|100|1");
    assert_row(view("diff " WORDS "gmon.out " WORDS "words " WORDS "gmon.out --to " WORDS "gmon.out"),
               "name|old|old_n|new_n", "[total]", "4.25|2|1");
}

TEST(every_view_compares_its_own_whole)
{
    static const char *const cases[][3] = {{BUILD_LOG, "phases", "66000"},
                                           {BUILD_LOG, "passes", "27.9"},
                                           {BUILD_LOG, "build", "66000"},
                                           {BUILD_PAGE, "tasks", "75000"},
                                           {APP, "calls", "100"},
                                           {WORDS "memcheck.log", "memcheck", "3"},
                                           {"$SAMPLES/kotlin/tricky.klib", "size", "11620"},
                                           {"$SAMPLES/kotlin/Shapes.kt", "size", "25"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pk_table *table = view("diff %s --to %s --view=%s", cases[i][0], cases[i][0], cases[i][1]);
        assert_row(table, "name|old", "[total]", cases[i][2]);
        assert_int_equal(occurrences(rows(table, "status"), "same\n"), pk_table_rows(table));
    }
    assert_row(view("diff " APP " --to " APP " --by=file"), "name|old", "app.c", "100");
}

TEST(memcheck_pairs_by_function_and_never_by_line_or_pid)
{
    char *log = slurp(WORDS "memcheck.log", NULL);
    pk_table *table = diff_of(log, replace(replace(log, "words.cpp:", "words.cpp:1"), "11,298 bytes", "11,290 bytes"),
                              "--match=Index::add");
    assert_has(rows(table, "status|old|new"), "changed|11298|11290\n");
    assert_rows(view("diff old --to " WORDS "memcheck.xml --where=\"status != 'same'\""), "name", "");
    assert_row(view("diff old --to $DATA/memcheck/clean/report.txt"), CHANGES, "[total]", "changed|3|0");
}

TEST(the_fix_of_the_sample_shows)
{
    assert_rows(
        view("diff " WORDS "callgrind.out --to " WORDS "callgrind-fixed.out --where='change_of_total_percent < -50'"),
        "name", "[total]\nIndex::find(char const*) const\n");
}

TEST(unlike_sides_are_refused)
{
    put("other", "events: Ticks\nfn=lex\n1 5\n");
    refusal(PK_ERROR_INPUT, "diff " APP " --to other");
    refusal(PK_ERROR_INPUT, "diff " APP " --to " BUILD_LOG);
    refusal(PK_ERROR_INPUT, "diff " WORDS "callgrind.out --to " WORDS "gmon.out");
    assert_has(refusal(PK_ERROR_USAGE, "diff " BUILD_LOG " --to " BUILD_LOG " --inclusive"), "flat");
}
