#include "api/stored_runs.h"

#include "compare/stored_gaps.h"
#include "families/catalog.h"
#include "query/sql_views.h"
#include "store/runs.h"

pk_error *announce_inputs(pk_profile *profile, const pk_options *options)
{
    return profile_require(profile, any_requirement(&profkit_catalog), options);
}

pk_error *open_with_views(const pk_options *options, struct store *store, amount_vec *ids)
{
    AUTO(text_free) struct text list = {0};
    TRY(progress(options, store_path(options), 0, 0));
    TRY(store_open(&profkit_catalog, store_path(options), STORE_READ, store));
    TRY(store_choose_runs(store, options->only_label, options, ids));
    for (size_t i = 0; chooses_runs(options) && i < ids->len; i++) {
        text_separate(&list, ",");
        text_integer(&list, ids->at[i]);
    }
    const char *runs = text_string(&list);
    TRY_ALLOC(!list.failed);
    return sql_views_define(&profkit_catalog, store->db, chooses_runs(options) ? runs : NULL);
}

pk_error *add_stored_gaps(pk_table *table, const struct store *store, const amount_vec *ids, unsigned contents)
{
    for (size_t i = 0; i < ids->len; i++)
        TRY(table_add_stored_gaps(table, store, ids->at[i], contents));
    return NULL;
}

void disregard_gaps(pk_table *table, uint32_t gaps)
{
    for (size_t i = 0; i < table->account.len; i++)
        table->account.at[i].gaps &= ~gaps;
}
