/* Changing a store's bytes would mostly fuzz SQLite. Changing its cells reaches the code that trusts them. */
#include "model/db.h"
#include "tests/fuzz/targets.h"

static const char *const inputs[] = {FUZZ_CORPUS "/callgrind/contexts.out", FUZZ_CORPUS "/phases/build.log",
                                     FUZZ_CORPUS "/llvm/report.txt",        FUZZ_CORPUS "/gradle/profile.html",
                                     FUZZ_CORPUS "/memcheck/report.txt",    FUZZ_CORPUS "/klib/library.klib"};

static pk_error *save_inputs(const char *path)
{
    AUTO(release_options) pk_options *options = NULL;
    AUTO(release_profile) pk_profile *profile = NULL;
    pk_loader *loader = NULL;
    TRY(pk_options_new(&options));
    TRY(pk_options_set(options, "db", path));
    pk_error *error = pk_loader_new(options, &loader);
    for (size_t i = 0; !error && i < COUNT_OF(inputs); i++)
        error = pk_loader_add_path(loader, inputs[i]);
    if (!error)
        error = pk_loader_finish(loader, &profile);
    pk_loader_free(loader);
    return error ? error : pk_store_save(profile, options, NULL);
}

static pk_error *apply(sqlite3 *db, const unsigned char edit[4])
{
    static const char *const awkward[] = {
        "NULL",  "-1",         "4294967295", "4294967296", "9223372036854775807", "-9223372036854775807",
        "1e300", "char(0,27)", "x''",        "rowid",      "rowid + 1",           "x'ffffffffffffffffff01ff'"};
    AUTO(db_finalize) sqlite3_stmt *column = NULL;
    AUTO(text_free) struct text value = {0};
    if (edit[3] < 128)
        text_integer(&value, edit[3]);
    else
        text_put(&value, awkward[edit[3] % COUNT_OF(awkward)]);
    pk_error *error = db_prepare(db, &column,
                                 "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
                                 "WHERE t.type = 'table' ORDER BY t.rowid DESC, c.cid LIMIT 1 OFFSET %d",
                                 edit[0]);
    if (!db_next(column, &error))
        return error;
    const unsigned char *table = sqlite3_column_text(column, 0), *name = sqlite3_column_text(column, 1);
    return unless_refusal(db_run(db,
                                 "UPDATE \"%w\" SET \"%w\" = %s WHERE rowid = 1 + %d %% (SELECT count(*) FROM \"%w\")",
                                 table, name, text_string(&value), edit[1] << 8 | edit[2], table));
}

pk_error *write_edited_store(const char *path, struct span edits)
{
    static struct text sound;
    AUTO(db_close) sqlite3 *db = NULL;
    write_whole(path, text_span(&sound));
    if (!sound.len) {
        TRY(save_inputs(path));
        read_whole(path, &sound);
    }
    TRY(db_open(path, 0, &db));
    TRY(db_run(db, "PRAGMA synchronous = OFF; BEGIN"));
    for (; edits.len >= 4; edits = span_from(edits, 4))
        TRY(apply(db, (const unsigned char *)edits.at));
    return db_run(db, "COMMIT");
}
