#pragma once

#include "base/options.h"
#include "base/pattern.h"
#include "table/table.h"

/* --name, --match and --exclude. */
struct name_filter {
    const char *names;
    struct pattern match, exclude;
};

pk_error *name_filter_start(struct name_filter *filter, const pk_options *options);
void name_filter_free(struct name_filter *filter);

/* Whether any of the names is wanted, and none is excluded; and the same for a row's. */
bool name_filter_picks(const struct name_filter *filter, const struct span *names, size_t count);
bool name_filter_picks_row(const struct name_filter *filter, const pk_table *table, const struct row *row);

static inline bool has_name_filter(const pk_options *options)
{
    return options->names || options->match || options->exclude;
}
