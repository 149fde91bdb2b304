/* An import lands whole or not at all, and a file that is not this version's store is left alone. */
#include "support/support.h"

#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FUNCTIONS = 3000, IMPORTERS = 8 };

static pk_profile *large_profile(void)
{
    output("awk 'BEGIN { print \"events: A\"; for (i = 0; i < %d; i++) print \"fn=function\" i \"\\n1 2\" }' >large",
           FUNCTIONS);
    return load("large");
}

static off_t store_size(void)
{
    struct stat status;
    assert_int_equal(stat("profkit.db", &status), 0);
    return status.st_size;
}

static void kill_self(int number)
{
    (void)number;
    kill(getpid(), SIGKILL);
}

/* Imports in a child that can write no file past `limit`, and calls `at_limit` when it tries. */
static pid_t start_import(pk_profile *profile, off_t limit, void (*at_limit)(int))
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child)
        return child;
    if (limit && (signal(SIGXFSZ, at_limit) == SIG_ERR ||
                  setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)limit, (rlim_t)limit})))
        _exit(127);
    pk_error *error = pk_store_save(profile, NULL, NULL);
    _exit(error ? (int)pk_error_code(error) : 0);
}

static int status_of(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void run_sql(const char *path, const char *sql)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

/* Stops imports in the journal, and at several places in the store itself. */
static void interrupt_imports(void (*at_limit)(int), int status)
{
    pk_profile *profile = large_profile();
    import(APP);
    off_t size = store_size(), limits[] = {1000, 20000, size, size + 30000, size + 100000};
    for (size_t i = 0; i < LENGTH_OF(limits); i++) {
        assert_int_equal(status_of(start_import(profile, limits[i], at_limit)), status);
        assert_rows(view("runs"), "id|total", "1|100\n");
        assert_rows(view("sql 'SELECT count(*) FROM functions'"), NULL, "4\n");
    }
    assert_near(sum(view("flat @%d", (int)import("large")), "self"), 2 * FUNCTIONS, 0);
}

TEST(killed_in_the_middle_of_an_import)
{
    interrupt_imports(kill_self, -SIGKILL);
}

TEST(a_full_disk)
{
    interrupt_imports(SIG_IGN, PK_ERROR_OUTPUT);
}

TEST(a_killed_first_import_leaves_a_store_that_can_be_used)
{
    assert_int_equal(status_of(start_import(large_profile(), 50000, kill_self)), -SIGKILL);
    assert_int_equal(import(APP), 1);
}

TEST(eight_importers_at_once_all_land)
{
    pk_profile *profile = large_profile();
    pid_t children[IMPORTERS];
    for (size_t i = 0; i < IMPORTERS; i++)
        children[i] = start_import(profile, 0, NULL);
    for (size_t i = 0; i < IMPORTERS; i++)
        assert_int_equal(status_of(children[i]), 0);
    assert_rows(view("sql 'SELECT sum(self) FROM functions GROUP BY run'"), NULL,
                repeat(format("%d\n", 2 * FUNCTIONS), IMPORTERS));
}

static void assert_left_alone(const char *path, const char *reason)
{
    static const char *const commands[] = {("import " APP), "runs --delete 1", "runs",
                                           "flat @1",       "history",         "sql 'SELECT 1'"};
    output("cp %s before", path);
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        assert_has(complaint(1, "profkit %s --db %s", commands[i], path), reason);
    output("cmp before %s", path);
}

TEST(a_foreign_file_is_never_written_to)
{
    put("notes.txt", "x");
    assert_left_alone("notes.txt", "not a profkit store");
    run_sql("other.db", "CREATE TABLE run(id); INSERT INTO run VALUES (1)");
    assert_left_alone("other.db", "not a profkit store");
}

TEST(a_later_format_is_refused_with_both_versions)
{
    import(APP);
    run_sql("profkit.db", "PRAGMA user_version = 77");
    assert_left_alone("profkit.db", "version 77, and this profkit reads up to version 2");
}
