#include "store/runs.h"

#define STRING_IS(column) "(SELECT text FROM string WHERE string.run = t.run AND string.id = t." column ") = %Q"

static pk_error *has_tags(const struct store *store, int64_t run, const char *tags, bool *has)
{
    *has = true;
    for (struct span rest = span_of(tags ? tags : ""); *has && rest.len;) {
        AUTO(text_free) struct text key = {0};
        AUTO(text_free) struct text value = {0};
        struct span tag = span_until(&rest, '\n');
        int64_t found;
        text_add(&key, span_until(&tag, '='));
        text_add(&value, tag);
        const char *wanted_key = text_string(&key), *wanted_value = text_string(&value);
        TRY_ALLOC(!key.failed && !value.failed);
        TRY(db_value(store->db, &found,
                     "SELECT 1 FROM run_tag t WHERE run = %lld AND " STRING_IS("key") " AND " STRING_IS("value"),
                     (long long)run, wanted_key, wanted_value));
        *has = found != UNKNOWN;
    }
    return NULL;
}

static int rising(const void *a, const void *b)
{
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

pk_error *store_choose_runs(const struct store *store, const char *label, const pk_options *options, amount_vec *ids)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error =
        db_prepare(store->db, &row, "SELECT id FROM run WHERE %Q IS NULL OR label = %Q ORDER BY id DESC", label, label);
    while ((!options->last || ids->len < (size_t)options->last) && db_next(row, &error)) {
        bool chosen;
        TRY(has_tags(store, db_amount(row, 0), options->tags, &chosen));
        TRY_ALLOC(!chosen || vec_push(ids, db_amount(row, 0)));
    }
    array_sort(ids->at, ids->len, sizeof *ids->at, rising);
    return error;
}

pk_error *store_find_runs(const struct store *store, const char *run, const pk_options *options, amount_vec *ids)
{
    int64_t id = UNKNOWN;
    TRY(store_choose_runs(store, run, options, ids));
    if (run && !ids->len)
        TRY(db_value(store->db, &id, "SELECT id FROM run WHERE CAST(id AS TEXT) = %Q", run));
    TRY_ALLOC(id == UNKNOWN || vec_push(ids, id));
    if (ids->len)
        return NULL;
    if (options->tags)
        return errorf(PK_ERROR_INPUT, "%s: no run%s%s has the tags that --tag asks for; profkit runs lists them",
                      store->path, run ? " of the label " : "", run ? run : "");
    if (!run)
        return errorf(PK_ERROR_INPUT, "%s: the store has no runs; add one with profkit import", store->path);
    return errorf(PK_ERROR_INPUT, "%s: no run has the label or id '%s'; profkit runs lists them", store->path, run);
}
