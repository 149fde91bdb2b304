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

/* A row is picked if all its names are allowed, and any is wanted. Sets `*wanted` for such a name, and never clears it.
 */
bool name_filter_allows(const struct name_filter *filter, struct span name, bool *wanted);
bool name_filter_picks_row(const struct name_filter *filter, const pk_table *table, const struct row *row);

static inline bool has_name_filter(const pk_options *options)
{
    return options->names || options->match || options->exclude;
}
