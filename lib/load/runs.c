/* A stored run as an input. */
#include "load/load.h"
#include "model/store.h"

static pk_error *replay(struct load *load, const char *store, const char *run, enum finding finding)
{
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(vec_free) amount_vec ids = {0};
    int64_t families;
    TRY(progress(load->options, store, 0, 0));
    TRY(store_open(store, STORE_READ, &db));
    TRY(store_find_runs(db, store, run, &ids));
    long long id = ids.at[ids.len - 1];
    TRY(db_value(db, &families, "SELECT families FROM run WHERE id = %lld", id));
    if (!(families & load->families))
        return error_at(error_lacking(run ? run : "the latest run", load->need, (unsigned)families & FAMILY_ANY), "%s",
                        store);
    if (ids.len > 1 && finding == NAMED)
        note(load->options, "%zu runs have the label %s; this is the latest, @%lld", ids.len, run, id);
    return error_at(store_replay(db, id, &load->profile->builder), "run %lld", id);
}

pk_error *load_run(struct load *load, const char *store, const char *run, enum finding finding)
{
    size_t first_input = load_facts(load)->inputs.len;
    pk_error *error = replay(load, store, run, finding);
    return finding == NAMED || load_facts(load)->inputs.len > first_input ? error : error_unless_input(error);
}
