/* Tags, choosing among the stored runs, and pruning them. */
#include "support/support.h"

static void save(int cost, const char *options)
{
    put("run.out", format("events: Ir\nfn=main\n1 %d\n", cost));
    import("run.out %s", options);
}

static void save_two_benchmarks(void)
{
    save(100, "--label=main --tag=bench=parser --tag=commit=a1");
    save(1000, "--label=main --tag=bench=linker --tag=commit=a1");
    save(200, "--label=main --tag=bench=parser --tag=commit=b2");
    save(500, "--label=branch --tag=bench=parser");
}

TEST(runs_are_chosen_before_any_change_is_worked_out)
{
    save_two_benchmarks();
    assert_rows(view("history --only-label=main --tag=bench=parser"), "run|change_percent", "1|?\n3|100\n");
    assert_rows(view("history --tag=bench=parser --last=2"), "run|change_percent", "3|?\n4|150\n");
    assert_rows(view("runs --tag=commit=a1 --columns=id,tags"), NULL,
                "1|bench=parser, commit=a1\n2|bench=linker, commit=a1\n");
    assert_rows(view("runs --tag=commit=a1 --tag=bench=linker"), "id", "2\n");
    assert_rows(view("sql 'SELECT sum(self) FROM functions' --only-label=main --last=2"), NULL, "1200\n");
    assert_rows(view("sql \"SELECT run FROM tags WHERE key = 'commit' AND value = 'b2'\""), NULL, "3\n");
    assert_has(refusal(PK_ERROR_INPUT, "history --tag=bench=none"), "no run has the tags");
}

TEST(a_label_stands_for_the_runs_that_are_chosen)
{
    save_two_benchmarks();
    assert_row(view("diff @main --to @branch"), "name|old|old_n", "[total]", "200|3");
    assert_row(view("diff @main --to @branch --tag=bench=parser"), "name|old|old_n", "[total]", "150|2");
    assert_row(view("diff @main --to @branch --last=1"), "name|old|old_n", "[total]", "200|1");
    assert_rows(view("flat @main --tag=bench=linker"), "self", "1000\n");
    assert_rows(view("flat profkit.db --tag=commit=a1"), "self", "1000\n");
    assert_rows(view("flat @4 --tag=commit=a1"), "self", "500\n");
}

TEST(pruning_keeps_the_latest_of_those_chosen)
{
    save_two_benchmarks();
    assert_has(complaint(2, "profkit runs --keep 1 --match main"), "--keep goes by");
    assert_has(complaint(0, "profkit runs --label main --tag bench=parser --keep 1"), "deleted 1 run");
    assert_rows(view("runs"), "id", "2\n3\n4\n");
    assert_has(complaint(0, "profkit runs --keep 5"), "deleted 0 runs");
    output("profkit runs --keep 1");
    assert_rows(view("sql 'SELECT run FROM tags UNION SELECT run FROM functions'"), NULL, "4\n");
}

TEST(a_short_hash_of_digits_is_a_label_and_a_small_number_is_not)
{
    save(100, "--label=4815162");
    assert_rows(view("flat @4815162"), "self", "100\n");
    assert_has(complaint(2, "profkit import run.out --label 12"), "would be taken for a run's id");
    assert_has(complaint(2, "profkit import run.out --tag commit"), "KEY=VALUE");
}

TEST(an_option_that_would_choose_nothing_is_refused)
{
    save_two_benchmarks();
    assert_has(complaint(2, "profkit runs --delete 1 --tag bench=linker"), "use --keep 0");
    assert_has(complaint(2, "profkit flat run.out --last 1"), "--last chooses among stored runs");
    assert_has(complaint(2, "profkit diff run.out run.out --tag a=b"), "--tag chooses among stored runs");
    output("profkit diff profkit.db run.out --tag bench=linker");
    assert_int_equal(pk_table_rows(view("runs")), 4);
}

TEST(the_label_for_saving_chooses_no_runs)
{
    save(100, "--label=main");
    save(200, "--label=branch");
    assert_rows(view("runs --label=branch"), "id", "1\n2\n");
    assert_rows(view("history --label=branch"), "run", "1\n2\n");
    assert_string_equal(output("profkit runs --label branch --csv --columns id"), "id\r\n2\r\n");
}
