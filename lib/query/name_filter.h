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

bool name_filter_excludes(const struct name_filter *filter, struct span name);
bool name_filter_picks(const struct name_filter *filter, struct span name);

/* A row is picked if none of its names is excluded, and any is wanted. */
bool name_filter_picks_row(const struct name_filter *filter, const pk_table *table, const struct row *row);

/* The same for a row that has one more name, such as the one that a comparison makes of its columns. */
bool name_filter_picks_named_row(const struct name_filter *filter, const pk_table *table, const struct row *row,
                                 struct span name);

static inline bool has_name_filter(const pk_options *options)
{
    return options->names || options->match || options->exclude;
}
