/* A store gains tables. A family that no release has, with a table of facts and a view, stands for those of a later
 * one. */
#include "compare/history.h"
#include "families/catalog.h"
#include "model/core_tables.h"
#include "query/query.h"
#include "query/sql_views.h"
#include "specimens.h"
#include "store/runs.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTENT_POWER = 1 << 29, PART_POWER = 1 << 29, LATER_FORMAT = 9, OLD_RUNS = 10 };

struct rail {
    text_id name;
    int64_t joules;
};

static const struct fact_column rail_columns[] = {FACT_STRING(rail, name), FACT_AMOUNT(rail, joules)};
static const struct fact_table rail_table = {.name = "rail", .since = LATER_FORMAT, FACT_ROW(rail, rail_columns)};

DERIVED_TABLE(energy, LATER_FORMAT, NULL, id, name, joules);

static pk_error *derive_energy(const struct deriving *deriving)
{
    struct inserter rows = INSERTER(deriving, energy);
    struct fact_rows rails = facts_rows(deriving->facts, &rail_table);
    const struct rail *rail = rails.at;
    int64_t total = 0;
    FOR_IDS (id, rails) {
        INSERT(&rows, energy, .id = id, .name = rail[id].name, .joules = rail[id].joules);
        total += rail[id].joules;
    }
    TRY(inserter_finish(&rows));
    return write_basis(deriving, PART_POWER, count_basis(total, builder_string(deriving->builder, "joules")));
}

static pk_error *head(struct query *query)
{
    query_heading(query);
    return NULL;
}

static const struct column columns[] = {{.name = "name", .sql = "r.name", .flags = COLUMN_NAME},
                                        {.name = "joules", .sql = "r.joules", .unit = UNIT_COST}};
static const struct grouping groupings[] = {
    {.from = "energy r", .shown = "name joules", .rule = {.name = "name", .value = "joules"}, .sql_view = "power"}};
static const struct view power_view = {
    .name = "power", .part = PART_POWER, COLUMNS(columns), GROUPINGS(groupings), .head = head};

static const struct family power_family = {
    .contents = CONTENT_POWER,
    .fact_tables = (const struct fact_table *const[]){&rail_table, NULL},
    .derived_tables = (const struct derived_table *const[]){&energy_derived, NULL},
    .derivations = (const struct derivation[]){{.parts = PART_POWER, .write = derive_energy}, {0}},
    .stored_parts = PART_POWER,
    .views = (const struct view *const[]){&power_view, NULL},
};

static const struct catalog *later_catalog(void)
{
    static const struct family *families[32] = {&power_family};
    static struct catalog later;
    size_t count = 1;
    FOR_FAMILIES (family, &profkit_catalog)
        families[count++] = family;
    later = profkit_catalog;
    later.families = families;
    return &later;
}

static void free_profile(void *profile)
{
    pk_profile_free(profile);
}

static void free_table(void *table)
{
    pk_table_free(table);
}

static pk_profile *power_profile(int rails, int64_t joules)
{
    pk_profile *profile;
    assert_ok(profile_new(later_catalog(), &profile));
    struct builder *builder = &profile->builder;
    builder_input(builder, (struct input){.path = builder_string(builder, "meter"), .contents = CONTENT_POWER});
    for (int i = 0; i < rails; i++)
        builder_row(builder, &rail_table,
                    &(struct rail){.name = builder_string(builder, format("rail%d", i)), .joules = joules});
    assert_ok(builder_check(builder));
    return keep(profile, free_profile);
}

static pk_error *save(pk_profile *profile)
{
    AUTO(store_close) struct store store = {0};
    int64_t id;
    TRY(store_open(later_catalog(), "profkit.db", STORE_CREATE, &store));
    TRY(sql_views_store(later_catalog(), store.db));
    TRY(store_write_run(&store, profile, options_or_defaults(NULL), &id));
    return store_commit(&store);
}

static pk_profile *stored_run(const struct catalog *catalog, int64_t id)
{
    AUTO(store_close) struct store store = {0};
    pk_profile *profile = NULL;
    assert_ok(store_open(catalog, "profkit.db", STORE_READ, &store));
    assert_ok(store_load_run(&store, id, &profile));
    return keep(profile, free_profile);
}

static char *natural_rows(pk_profile *profile)
{
    pk_table *table;
    assert_ok(pk_view(profile, NULL, NULL, &table));
    return render(keep(table, free_table), "csv", "");
}

static int64_t value_of(const char *sql)
{
    AUTO(store_close) struct store store = {0};
    int64_t value = UNKNOWN;
    assert_ok(store_open(later_catalog(), "profkit.db", STORE_READ, &store));
    assert_ok(sql_views_define(later_catalog(), store.db, NULL));
    assert_ok(db_value(store.db, &value, "%s", sql));
    return value;
}

/* Returns the rows of each run as this release gives them. */
static char **copy_old_store(void)
{
    char **rows_of_run = keep(calloc(OLD_RUNS + 1, sizeof(char *)), free);
    output("cp $DATA/store-1.db profkit.db && chmod u+w profkit.db");
    for (int64_t id = 1; id <= OLD_RUNS; id++)
        rows_of_run[id] = natural_rows(stored_run(&profkit_catalog, id));
    return rows_of_run;
}

static void assert_old_runs_whole(char *const *rows_of_run)
{
    for (int64_t id = 1; id <= OLD_RUNS; id++)
        assert_string_equal(natural_rows(stored_run(later_catalog(), id)), rows_of_run[id]);
    assert_int_equal(value_of("SELECT sum(duration_ms) FROM tasks WHERE run <= 10"), 75000);
}

/* The superuser can write anywhere, so a child takes another's id. */
static bool reads_without_write_access(void)
{
    enum { NOBODY = 65534 };
    int status = 1;
    output("chmod a=r profkit.db && chmod a=rx . && ls -ld .");
    pid_t child = fork();
    if (!child) {
        AUTO(store_close) struct store store = {0};
        pk_profile *profile;
        int64_t rails = 1;
        _exit((geteuid() == 0 && setuid(NOBODY) != 0) || access("profkit.db", W_OK) == 0 ||
              store_open(later_catalog(), "profkit.db", STORE_READ, &store) || store_load_run(&store, 1, &profile) ||
              db_value(store.db, &rails, "SELECT count(*) FROM rail") || rails != 0);
    }
    waitpid(child, &status, 0);
    assert_int_equal(chmod(".", 0700), 0);
    return status == 0;
}

TEST(an_old_store_reads_whole_and_its_missing_tables_as_empty)
{
    assert_old_runs_whole(copy_old_store());
    assert_int_equal(value_of("SELECT count(*) FROM power"), 0);
    assert_true(reads_without_write_access());
    output("cmp $DATA/store-1.db profkit.db");
}

TEST(a_run_that_needs_a_new_table_upgrades_the_store)
{
    char **rows_of_run = copy_old_store();
    pk_table *table;
    assert_ok(save(power_profile(2, 100)));
    assert_ok(save(power_profile(2, 150)));
    assert_int_equal(value_of("PRAGMA user_version"), LATER_FORMAT);
    assert_old_runs_whole(rows_of_run);
    assert_int_equal(value_of("SELECT sum(joules) FROM power"), 500);
    pk_profile *before = stored_run(later_catalog(), 11), *after = stored_run(later_catalog(), 12);
    assert_ok(pk_diff(&before, 1, &after, 1, options_of("--view=power"), &table));
    assert_rows(keep(table, free_table), "name|change", "[total]|100\nrail0|50\nrail1|50\n");
    assert_ok(history_of(later_catalog(), options_of("--view=power --name=rail1"), &table));
    assert_rows(keep(table, free_table), "run|value|change_percent", "11|100|?\n12|150|50\n");
    assert_has(refusal(PK_ERROR_INPUT, "runs"), "format version 9");
}

TEST(a_run_that_needs_none_leaves_the_store_to_the_older_release)
{
    copy_old_store();
    assert_ok(save(stored_run(later_catalog(), 4)));
    assert_int_equal(value_of("PRAGMA user_version"), 1);
    assert_row(view("phases @11"), "name|times_ms", "Linker", "625, 1250");
}

static void kill_self(int number)
{
    (void)number;
    kill(getpid(), SIGKILL);
}

TEST(an_upgrade_that_is_killed_leaves_the_old_store_as_it_was)
{
    pk_profile *profile = power_profile(5000, 1);
    struct stat old;
    copy_old_store();
    assert_int_equal(stat("profkit.db", &old), 0);
    off_t limits[] = {1000, 20000, old.st_size, old.st_size + 30000, old.st_size + 200000};
    for (size_t i = 0; i < LENGTH_OF(limits); i++) {
        int status = 0;
        pid_t child = fork();
        if (!child)
            _exit(signal(SIGXFSZ, kill_self) == SIG_ERR ||
                  setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)limits[i], (rlim_t)limits[i]}) || save(profile));
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_int_equal(pk_table_rows(view("runs")), OLD_RUNS);
        output("cmp $DATA/store-1.db profkit.db");
    }
}

TEST(no_two_families_store_under_one_part_or_table)
{
    AUTO(schema_free) struct schema schema = {0};
    unsigned taken = 0;
    FOR_FAMILIES (family, &profkit_catalog) {
        unsigned parts = 0;
        for (const struct derivation *step = family->derivations; step && step->write; step++)
            parts |= step->parts & ~(unsigned)LOCAL_PARTS;
        assert_int_equal(parts & taken, 0);
        taken |= parts;
    }
    assert_ok(schema_build(&profkit_catalog, &schema));
    for (size_t i = 0; i < schema.tables.len; i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(schema.tables.at[i].name, schema.tables.at[j].name);
}

/* A released table keeps its columns, since its release writes rows by position and reads them by name. */
TEST(released_tables_are_as_their_release_made_them)
{
    static const char columns_of_tables[] = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c "
                                            "WHERE m.type = 'table' ORDER BY 1, cid";
    static const char *const stores[] = {"store-1.db", "store-2.db.gz"};
    need_tools("sqlite3");
    import(APP);
    output("sqlite3 profkit.db \"%s\" >new", columns_of_tables);
    for (size_t i = 0; i < LENGTH_OF(stores); i++) {
        output("gzip -dcf $DATA/%s >old.db && sqlite3 old.db \"%s\" >old", stores[i], columns_of_tables);
        assert_string_equal(output("awk -F'|' 'NR == FNR { known[$1]; next } $1 in known' old new"),
                            slurp("old", NULL));
    }
}
