#include "query/view.h"

static pk_error *find_grouping(const char *name, const char *by, struct view_choice *choice)
{
    AUTO(text_free) struct text keys = {0};
    const struct view *view = choice->view;
    choice->grouping = view->groupings;
    for (size_t i = 1; by && i < view->grouping_count; i++) {
        if (strcmp((choice->grouping = &view->groupings[i])->key, by) == 0)
            return NULL;
        text_separate(&keys, " ");
        text_put(&keys, choice->grouping->key);
    }
    if (by && view->grouping_count == 1)
        return errorf(PK_ERROR_USAGE, "%s has no other way to group its rows; leave out --by", name);
    return by ? error_unknown("key for --by", by, text_string(&keys)) : NULL;
}

pk_error *view_find(const struct catalog *catalog, const char *name, const char *by, struct view_choice *choice)
{
    AUTO(text_free) struct text names = {0};
    FOR_FAMILIES (family, catalog)
        FOR_VIEWS (view, family) {
            *choice = (struct view_choice){.family = family, .view = view};
            if (strcmp(view->name, name) == 0 || (view->alias && strcmp(view->alias, name) == 0))
                return find_grouping(name, by, choice);
            text_separate(&names, " ");
            text_put(&names, view->name);
        }
    return error_unknown("view", name, text_string(&names));
}

struct requirement view_requirement(const struct catalog *catalog, struct view_choice choice)
{
    const struct requirement *own = &choice.view->requires;
    const char *if_absent = choice.family->if_absent ? choice.family->if_absent : catalog->if_unknown;
    return (struct requirement){.contents = own->contents ? own->contents : choice.family->contents,
                                .details = choice.family->details | own->details | choice.grouping->details,
                                .if_absent = own->if_absent ? own->if_absent : if_absent};
}

unsigned details_of_key(const struct catalog *catalog, const char *key)
{
    unsigned details = 0;
    FOR_FAMILIES (family, catalog)
        FOR_VIEWS (view, family)
            for (size_t i = 1; key && i < view->grouping_count; i++)
                details |= strcmp(view->groupings[i].key, key) == 0 ? view->groupings[i].details : 0;
    return details;
}

pk_error *view_check_metric(const struct view *view, const pk_options *options)
{
    if (!options->metric || (view->options && span_among(span_of("metric"), view->options)))
        return NULL;
    return errorf(PK_ERROR_USAGE, "--metric has no effect on %s; leave it out, or pick another view", view->name);
}

struct span view_unused_option(const struct catalog *catalog, const struct view *view, const pk_options *options)
{
    FOR_FAMILIES (family, catalog)
        FOR_VIEWS (other, family)
            for (struct span rest = span_of(other->options ? other->options : ""), name; (name = span_word(&rest)).len;)
                if (options_change_deriving(options, name) && !(view->options && span_among(name, view->options)))
                    return name;
    return span_of("");
}

const struct column *view_column(const struct view *view, struct span name)
{
    for (size_t i = 0; i < view->column_count; i++)
        if (span_is(name, view->columns[i].name))
            return &view->columns[i];
    return NULL;
}

void view_add_from(struct text *sql, const struct view *view, const struct grouping *grouping)
{
    struct span rest = span_of(grouping->from);
    for (const char *mark; (mark = span_find(rest, THE_PART));) {
        text_add(sql, span_between(rest.at, mark));
        text_integer(sql, view->part);
        rest = span_between(mark + strlen(THE_PART), span_end(rest));
    }
    text_add(sql, rest);
}
