/* Changing a store's bytes would mostly fuzz SQLite. Changing its cells reaches the code that trusts them. */
#include "model/db.h"
#include "tests/fuzz/targets.h"

enum {
    EDIT_SIZE = 4,  /* the column in two bytes, the row, and the value */
    MOST_EDITS = 6, /* a store with more is nearly always refused, and each takes time */
};

static const char *const inputs[] = {"callgrind/contexts.out", "callgrind/xtree.out",      "gprof/report.txt",
                                     "perf-script/script.txt", "perf/off-cpu.data",        "massif/massif.out",
                                     "dhat/heap.json",         "phases/build.log",         "llvm/report.txt",
                                     "time-trace/report.json", "gradle/profile.html",      "gradle-trace/trace-log.txt",
                                     "ninja/names.ninja_log",  "kotlin-report/report.txt", "memcheck/report.txt",
                                     "sanitizer/tools.txt",    "klib/library.klib"};

/* The store of one input, made once. */
struct sound_store {
    struct text bytes;
    struct text columns; /* "TABLE COLUMN" on each line, of the tables that have rows */
    size_t column_count;
};

static pk_error *save_input(const char *path, const char *input)
{
    AUTO(release_options) pk_options *options = NULL;
    AUTO(release_profile) pk_profile *profile = NULL;
    AUTO(text_free) struct text input_path = {0};
    AUTO(text_free) struct text bytes = {0};
    text_printf(&input_path, "%s/%s", FUZZ_CORPUS, input);
    read_whole(text_string(&input_path), &bytes);
    TRY(pk_options_new(&options));
    TRY(pk_options_set(options, "db", path));
    TRY(load_bytes(input, text_span(&bytes), NULL, options, &profile));
    return pk_store_save(profile, options, NULL);
}

static pk_error *list_columns(const char *path, struct sound_store *store)
{
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *column = NULL;
    TRY(db_open(path, 0, &db));
    pk_error *error = db_prepare(
        db, &column, "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'");
    while (db_next(column, &error)) {
        const unsigned char *table = sqlite3_column_text(column, 0);
        int64_t rows;
        TRY(db_value(db, &rows, "SELECT count(*) FROM \"%w\"", table));
        if (rows) {
            text_printf(&store->columns, "%s %s\n", table, sqlite3_column_text(column, 1));
            store->column_count++;
        }
    }
    return error;
}

static pk_error *apply(sqlite3 *db, const struct sound_store *store, const unsigned char edit[EDIT_SIZE])
{
    static const char *const awkward[] = {
        "NULL",  "-1",         "4294967295", "4294967296", "9223372036854775807", "-9223372036854775807",
        "1e300", "char(0,27)", "x''",        "rowid",      "rowid + 1",           "x'ffffffffffffffffff01ff'"};
    AUTO(text_free) struct text value = {0};
    if (edit[3] < 128)
        text_integer(&value, edit[3]);
    else
        text_put(&value, awkward[edit[3] % COUNT_OF(awkward)]);
    struct span rest = text_span(&store->columns);
    for (size_t skipped = (size_t)(edit[0] << 8 | edit[1]) % store->column_count; skipped; skipped--)
        span_until(&rest, '\n');
    struct span table = span_until(&rest, ' '), column = span_until(&rest, '\n');
    return unless_refusal(
        db_run(db, "UPDATE \"%.*s\" SET \"%.*s\" = %s WHERE rowid = 1 + %d %% (SELECT count(*) FROM \"%.*s\")",
               SPAN_SHOWN(table), SPAN_SHOWN(column), text_string(&value), edit[2], SPAN_SHOWN(table)));
}

pk_error *write_edited_store(const char *path, struct span edits)
{
    static struct sound_store stores[COUNT_OF(inputs)];
    AUTO(db_close) sqlite3 *db = NULL;
    size_t chosen = edits.len ? (unsigned char)edits.at[0] % COUNT_OF(inputs) : 0;
    struct sound_store *store = &stores[chosen];
    write_whole(path, text_span(&store->bytes));
    if (!store->bytes.len) {
        TRY(save_input(path, inputs[chosen]));
        TRY(list_columns(path, store));
        read_whole(path, &store->bytes);
    }
    TRY(db_open(path, 0, &db));
    TRY(db_run(db, "PRAGMA synchronous = OFF; BEGIN"));
    for (size_t i = 0, at = 1; i < MOST_EDITS && at + EDIT_SIZE <= edits.len; i++, at += EDIT_SIZE)
        TRY(apply(db, store, (const unsigned char *)edits.at + at));
    return db_run(db, "COMMIT");
}
