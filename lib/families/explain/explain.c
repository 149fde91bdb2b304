/* A row for each finding of the other families' rules, the largest possible gain first. */
#include "families/explain/explain.h"

#include "query/advice.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "code", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the rule's fixed word, for scripts and gates"},
    {.name = "subject", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the task, file or function that it is about"},
    {.name = "at_most_percent", .unit = UNIT_PERCENT, .label = "up to",
     .help = "the share of the whole that it touches, and so a bound on the gain; unknown if it is about the recording"},
    {.name = "evidence", .unit = UNIT_TEXT, .label = "finding", .flags = COLUMN_PROSE,
     .help = "the input's own figures"},
    {.name = "advice", .unit = UNIT_TEXT, .flags = COLUMN_PROSE, .help = "what to change"},
};

static const struct grouping groupings[] = {
    {.shown = "code subject at_most_percent evidence advice", .screen = "at_most_percent evidence",
     .sort = "at_most_percent,code,subject", .rule = {.name = "code subject", .value = "at_most_percent"}},
};
/* clang-format on */

static pk_error *fill(struct query *query)
{
    AUTO(advisor_free)
    struct advisor advisor = {
        .profile = query->profile, .facts = query->facts, .options = query->options, .findings = query->table};
    FOR_FAMILIES (family, query->profile->catalog) {
        for (advisor.rule = family->rules; advisor.rule && advisor.rule->code; advisor.rule++)
            if (advisor.rule->contents & query->facts->contents)
                TRY(advisor.rule->apply(&advisor));
    }
    return NULL;
}

static pk_error *head(struct query *query)
{
    struct text *heading = query_heading(query);
    if (query->all_rows)
        figure_counted(heading, (int64_t)query->all_rows, "finding", "findings");
    else
        text_put(heading, "no finding; nothing in these figures points to a known cure");
    return NULL;
}

/* Each finding is its evidence, and under that its advice. */
static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    row_vec rows = {0};
    size_t with_gain = 0;
    for (size_t i = 0; i < query->top; i++) {
        struct row *row = table->rows.at[i];
        if (i)
            table_new_row(table, &rows, ROW_GAP);
        table_keep_row(table, &rows, row);
        screen_row(table, &rows, ROW_DATA,
                   table_printf(table, "%s [%s]", row_text(query, row, "advice").at, row_text(query, row, "code").at));
        with_gain += table_get(table, row, "at_most_percent").type != PK_UNKNOWN;
    }
    screen_rest(table, &rows, query->top, table->rows.len, false);
    table_replace_rows(table, &rows);
    if (with_gain > 1)
        text_put(&table->footer, "findings can overlap, so their gains must not be added\n");
    return NULL;
}

static const struct view explain_view = {
    .name = "explain",
    .summary = "what the figures suggest changing, the largest possible gain first",
    .examples = "explain build/\n"
                "explain callgrind.out\n"
                "explain build.log --fail-if \"code = 'release-link'\"",
    .options = "task",
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .requires = {.details = DETAIL_NAMES | DETAIL_LINES | DETAIL_EVENTS},
    .always = "at_most_percent evidence advice",
    .may_be_empty = true,
    .fill = fill,
    .lay_out = lay_out,
};

const struct family explain_family = {
    .contents = CONTENT_PROFILE | CONTENT_BUILD,
    .if_absent = "nothing that explain has rules for; give a build's log, report or traces, or a profile of time or of "
                 "the heap",
    .views = (const struct view *const[]){&explain_view, NULL},
    .add_to_page = explain_add_to_page,
};
