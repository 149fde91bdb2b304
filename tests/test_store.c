/* Stored runs, history and SQL. */
#include "support/support.h"

#include <sqlite3.h>

/* The inputs of a run, and then requests that must give the same from the store. */
static const char *const replays[][9] = {
    {WORDS "gmon.out", "flat", "calls", "flat --rate=1000", "flat --hide=find", "flat --no-overhead"},
    {"$DATA/gmon/ndk-thumb-lib/gmon.out", "flat --no-overhead", "calls"},
    {WORDS "gprof.txt", "flat", "calls"},
    {WORDS "callgrind.out", "flat", "calls", "flat --keep-contexts", "flat --by=line", "flat --by=object", "annotate"},
    {APP, "flat --metric=Dr", "calls --metric=Dr --hide=parse", "flat --by=line --metric=Dr"},
    {BUILD_LOG " " BUILD_PAGE, "natural"},
    {BUILD_PAGE, "tasks --by=project"},
    {BUILD_LOG, "phases", "phases --by=task", "phases --columns=name,p95_ms,self_ms", "passes --by=phase"},
    {"$SAMPLES/compile/llvm.txt", "passes", "passes --by=instance"},
    {"$SAMPLES/compile/gcc.txt", "passes"},
    {"$SAMPLES/compile/trace.json", "passes", "passes --by=detail"},
    {WORDS "memcheck.log", "memcheck", "memcheck --hide=add", "memcheck --by=process", "memcheck --columns=stacks"},
    {"$DATA/memcheck/fork/report.xml", "memcheck", "memcheck --by=kind"},
    {"$SAMPLES/kotlin/Shapes.kt $SAMPLES/kotlin/tricky.klib", "size", "size --by=file"}};

TEST(a_stored_run_gives_the_rows_of_its_files)
{
    for (size_t i = 0; i < LENGTH_OF(replays); i++) {
        int id = (int)import("%s", replays[i][0]);
        for (const char *const *request = replays[i] + 1; *request; request++)
            assert_rows(view("%s @%d", *request, id), NULL, rows(view("%s %s", *request, replays[i][0]), NULL));
    }
}

TEST(a_run_outlives_its_files_and_remembers_their_damage)
{
    output("cp " WORDS "gmon.out " WORDS "words .");
    put("cut", "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n");
    import("gmon.out --label=base");
    import("cut");
    output("rm gmon.out words cut");
    assert_row(view("flat @base"), "name|self", "Index::find(char const*) const", "4.24");
    assert_rows(view("flat profkit.db"), "name|self", "f|5\n");
    assert_has(warnings(), "incomplete");
    refusal(PK_ERROR_INPUT, "flat @2 --fail-if='self > 9'");
    assert_rows(view("runs"), "id|label|total|complete", "1|base|4.25|yes\n2|?|5|no\n");
}

static void import_builds(void)
{
    static const char *const labels[] = {"main", "main", "head"};
    for (int i = 0; i < 3; i++) {
        put("build.log", format("Linker: %d msec\nCodegen: 100 msec\n", 100 << i));
        import("build.log --label=%s", labels[i]);
    }
}

TEST(runs_that_share_a_label_are_repetitions)
{
    import_builds();
    assert_row(view("diff @main --to @head"), "name|old|new|old_n|new_n", "Linker", "150|400|2|1");
    assert_row(view("phases @main"), "name|total_ms", "Linker", "200");
    assert_row(view("phases @1 @3 build.log"), "name|times_ms", "Linker", "100, 400, 400");
}

TEST(history)
{
    import_builds();
    import(APP);
    assert_rows(view("history --name=Linker --view=phases"), "run|label|value|change_percent",
                "1|main|100|?\n2|main|200|100\n3|head|400|100\n");
    assert_rows(view("history --view=phases"), "name|value", "[total]|200\n[total]|300\n[total]|500\n");
    assert_rows(view("history --name=parse --metric=Dr --inclusive"), "run|value", "4|7\n");
    assert_has(refusal(PK_ERROR_INPUT, "history --name=nothing"), "no run");
}

TEST(deleted_runs_leave_nothing_and_their_ids_are_not_reused)
{
    import_builds();
    assert_ok(pk_store_delete("main", NULL));
    assert_rows(view("sql 'SELECT DISTINCT run FROM phases'"), NULL, "3\n");
    assert_ok(pk_store_delete("3", NULL));
    assert_has(message_of(pk_store_delete("3", NULL), PK_ERROR_INPUT), "'3'");
    assert_int_equal(import(APP), 4);
    assert_has(refusal(PK_ERROR_INPUT, "flat @main"), "profkit runs");
    assert_has(message_of(pk_store_save(load(APP), options_of("--label=12"), NULL), PK_ERROR_USAGE), "id");
}

TEST(sql_over_inputs_and_over_the_store)
{
    assert_rows(view("sql 'SELECT name, self, inclusive FROM functions WHERE calls > 1 ORDER BY self' " APP), NULL,
                "parse|30|70\nlex|50|50\n");
    assert_rows(view("sql 'SELECT metric, sum(self) FROM costs GROUP BY 1' " APP), NULL, "Dr|10\nIr|100\n");
    assert_has(refusal(PK_ERROR_INPUT, "sql 'SELECT 1'"), "profkit import");
    import_builds();
    assert_rows(view("sql 'SELECT label, sum(total_ms) FROM phases JOIN runs ON runs.id = run GROUP BY 1'"), NULL,
                "head|500\nmain|500\n");
}

TEST(sql_cannot_write)
{
    static const char *const statements[] = {"DELETE FROM run",          "DROP VIEW functions",
                                             "CREATE TABLE t(a)",        "SELECT 1; DELETE FROM run",
                                             "PRAGMA user_version = 7",  "ATTACH \"other.db\" AS other",
                                             "VACUUM INTO \"other.db\"", "SELEC 1"};
    import(APP);
    output("cp profkit.db before");
    for (size_t i = 0; i < LENGTH_OF(statements); i++) {
        refusal(PK_ERROR_USAGE, "sql '%s'", statements[i]);
        refusal(PK_ERROR_USAGE, "sql '%s' " APP, statements[i]);
    }
    assert_string_equal(output("cmp before profkit.db && ls"), "before\nprofkit.db\n");
}

static int take_value(void *value, int count, char **cells, char **names)
{
    (void)count, (void)names;
    *(char **)value = format("%s", cells[0] ? cells[0] : "NULL");
    return 0;
}

TEST(the_public_views_work_in_plain_sqlite)
{
    static const char *const queries[][2] = {{"inclusive FROM functions WHERE name = 'parse'", "70"},
                                             {"sum(calls) FROM arcs", "13"},
                                             {"sum(self) FROM costs", "110"},
                                             {"total_ms FROM phases WHERE name = 'Linker'", "1875"},
                                             {"wall_s FROM passes WHERE name = 'GVNPass'", "2.7"},
                                             {"sum(duration_ms) FROM tasks", "75000"},
                                             {"sum(total_ms) FROM build WHERE depth = 0", "75000"},
                                             {"sum(bytes) FROM memcheck", "11306"},
                                             {"definite FROM processes", "11306"},
                                             {"code FROM size", "15"},
                                             {"total FROM info WHERE metric = 'Dr'", "10"},
                                             {"count(*) FROM runs", "4"},
                                             {"total FROM totals WHERE view = 'tasks'", "75000"}};
    import(APP);
    import(BUILD_LOG " " BUILD_PAGE);
    import(WORDS "memcheck.log");
    import("$SAMPLES/kotlin/Shapes.kt");
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open_v2("profkit.db", &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    for (size_t i = 0; i < LENGTH_OF(queries); i++) {
        char *value = format("no row");
        assert_int_equal(sqlite3_exec(db, format("SELECT %s", queries[i][0]), take_value, &value, NULL), SQLITE_OK);
        assert_near(strtod(value, NULL), strtod(queries[i][1], NULL), 1e-9);
    }
    sqlite3_close(db);
}

TEST(the_program_finds_the_store)
{
    assert_has(complaint(0, "PROFKIT_DB=env.db; export PROFKIT_DB; profkit import " APP
                            " --label a; profkit import " BUILD_LOG " --db given.db"),
               "@a");
    assert_string_equal(output("ls"), "env.db\ngiven.db\n");
    assert_has(output("profkit flat @a --db env.db --csv"), "lex,50,");
    assert_has(output("profkit runs --db given.db"), "build.log");
    assert_has(output("profkit history --db env.db --name lex"), "50");
    assert_string_equal(output("profkit sql 'SELECT count(*) n FROM functions' --db env.db --csv"), "n\r\n4\r\n");
    output("profkit runs --delete a --db env.db");
    complaint(1, "profkit flat @a --db env.db");
    complaint(1, "profkit runs");
    assert_string_equal(output("ls"), "env.db\ngiven.db\n");
}
