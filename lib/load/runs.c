/* A stored run as an input. */
#include "store/runs.h"
#include "load/load.h"

static pk_error *replay(struct load *load, const char *path, const char *run, enum finding finding)
{
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    int64_t contents;
    TRY(progress(load->options, path, 0, 0));
    TRY(store_open(load->catalog, path, STORE_READ, &store));
    TRY(store_find_runs(&store, run, load->options, &ids));
    long long id = ids.at[ids.len - 1];
    TRY(db_value(store.db, &contents, "SELECT families FROM run WHERE id = %lld", id));
    if (!(contents & load->requirement.contents))
        return error_at(error_absent(load->catalog, run ? run : "the latest run", load->requirement,
                                     (unsigned)contents & CONTENT_ANY),
                        "%s", path);
    if (ids.len > 1 && run && finding == NAMED)
        note(load->options, "%zu runs have the label %s; this is the latest, @%lld", ids.len, run, id);
    return error_at(store_replay(&store, id, &load->profile->builder), "run %lld", id);
}

pk_error *error_without_times(const char *name)
{
    return errorf(PK_ERROR_USAGE,
                  "%s keeps no time for each sample, so --during cannot choose among them; it is for perf.data and the "
                  "text of perf script",
                  name);
}

pk_error *load_run(struct load *load, const char *store, const char *run, enum finding finding)
{
    if (load->options->during)
        return finding == NAMED ? error_without_times("a stored run") : NULL;
    size_t first_input = load_facts(load)->inputs.len;
    pk_error *error = replay(load, store, run, finding);
    return finding == NAMED || load_facts(load)->inputs.len > first_input ? error : error_unless_input(error);
}
