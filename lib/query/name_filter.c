#include "query/name_filter.h"

#include "table/names.h"

pk_error *name_filter_start(struct name_filter *filter, const pk_options *options)
{
    filter->names = options->names;
    TRY(pattern_compile(&filter->match, "--match", options->match));
    return pattern_compile(&filter->exclude, "--exclude", options->exclude);
}

void name_filter_free(struct name_filter *filter)
{
    pattern_free(&filter->match);
    pattern_free(&filter->exclude);
}

static bool is_wanted(const struct name_filter *filter, struct span name)
{
    for (struct span rest = span_of(filter->names ? filter->names : ""); rest.len;) {
        struct span wanted = span_until(&rest, '\n');
        if (span_has_prefix(name, wanted) && (name.len == wanted.len || name_stem(name).len == wanted.len))
            return true;
        if (name_is_shown_as(name, wanted))
            return true;
    }
    return filter->match.given ? pattern_matches(&filter->match, name.at) : !filter->names;
}

bool name_filter_excludes(const struct name_filter *filter, struct span name)
{
    return pattern_matches(&filter->exclude, name.at);
}

bool name_filter_picks(const struct name_filter *filter, struct span name)
{
    return !name_filter_excludes(filter, name) && is_wanted(filter, name);
}

static bool allows(const struct name_filter *filter, struct span name, bool *wanted)
{
    if (name_filter_excludes(filter, name))
        return false;
    *wanted = *wanted || is_wanted(filter, name);
    return true;
}

static bool picks(const struct name_filter *filter, const pk_table *table, const struct row *row, bool wanted)
{
    for (size_t i = 0; i < table->columns.len; i++)
        if ((table->columns.at[i].flags & COLUMN_NAME) && !allows(filter, cell_span(row->cells[i]), &wanted))
            return false;
    return wanted;
}

bool name_filter_picks_row(const struct name_filter *filter, const pk_table *table, const struct row *row)
{
    return picks(filter, table, row, false);
}

bool name_filter_picks_named_row(const struct name_filter *filter, const pk_table *table, const struct row *row,
                                 struct span name)
{
    bool wanted = false;
    return allows(filter, name, &wanted) && picks(filter, table, row, wanted);
}
