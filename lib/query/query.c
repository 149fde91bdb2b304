#include "query/query.h"
#include "table/figures.h"

#include "base/c_locale.h"
#include "query/refine.h"
#include "query/screen.h"
#include "table/names.h"

pk_error *query_start(struct query *query, pk_profile *profile, const char *view, const pk_options *options)
{
    struct view_choice choice;
    const struct facts *facts = profile_facts(profile);
    *query = (struct query){.profile = profile, .facts = facts, .options = options};
    TRY(view_find(profile->catalog, view ? view : natural_view(profile->catalog, facts_leading_contents(facts)),
                  options->by, &choice));
    query->family = choice.family;
    query->view = choice.view;
    query->grouping = choice.grouping;
    query->requirement = view_requirement(profile->catalog, choice);
    if (!view)
        TRY(view_check_metric(choice.view, options));
    TRY(profile_require(profile, query->requirement, options));
    if (query->requirement.details & ~query->view->optional_details & ~facts->details)
        return errorf(PK_ERROR_USAGE, "the profile was loaded without what this view needs; name the view to "
                                      "pk_loader_want(), and give the loader the same \"by\" option");
    return NULL;
}

void query_free(struct query *query)
{
    table_release(&query->table);
}

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; at && *at; at++) {
        struct span rest = span_of(at);
        if ((at == text || !is_word_byte(at[-1])) && span_take_any_case(&rest, name) && !is_word_byte(*rest.at))
            return true;
    }
    return false;
}

static bool is_laid_out(const struct query *query)
{
    return query->options->screen && !query->options->columns;
}

static const char *default_sort(const struct query *query)
{
    bool ranked = query->options->screen || query->options->top != NOT_GIVEN;
    return ranked && query->view->screen_sort ? query->view->screen_sort : query->grouping->sort;
}

/* A column that nobody looks at is not fetched, and what it needs is not derived. */
static bool is_wanted(const struct query *query, const struct column *column, const char *also)
{
    const pk_options *options = query->options;
    const char *shown = options->columns ? options->columns : options->screen || also ? "" : query->grouping->shown;
    const char *uses[] = {shown,
                          options->sort ? options->sort : default_sort(query),
                          options->where,
                          options->fail_if,
                          also,
                          query->reads,
                          options->screen ? query->grouping->screen : NULL,
                          options->screen ? query->view->screen_needs : NULL,
                          mentions(shown, "cumulative") ? "self" : NULL,
                          options->fail_if ? "kind" : NULL,
                          query->view->always};
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (mentions(uses[i], column->name))
            return true;
    return column->flags & COLUMN_NAME;
}

static unsigned choose_columns(struct query *query, const char *also, struct text *select)
{
    unsigned parts = query->view->part | query->grouping->parts;
    const char *lists[] = {query->grouping->shown, query->grouping->extra ? query->grouping->extra : ""};
    for (size_t i = 0; i < query->added_columns; i++)
        text_put(select, i ? ", NULL" : "NULL");
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (struct span rest = span_of(lists[i]), name; (name = take_listed(&rest)).len;) {
            const struct column *column = view_column(query->view, name);
            if (!is_wanted(query, column, also))
                continue;
            table_add_column(query->table, *column);
            text_separate(select, ", ");
            text_put(select, column->sql ? column->sql : "NULL");
            parts |= query->view->column_parts ? query->view->column_parts(name) : 0;
        }
    return parts;
}

static pk_error *fetch(struct query *query, const char *sql)
{
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    pk_table *table = query->table;
    pk_error *error = db_prepare(query->profile->db, &statement, "SELECT %s", sql);
    while (db_next(statement, &error)) {
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        TRY_ALLOC(row);
        for (size_t i = 0; i < table->columns.len; i++) {
            /* One call for type and value. No other thread uses the connection, so it needs no lock. */
            sqlite3_value *value = sqlite3_column_value(statement, (int)i);
            int type = sqlite3_value_type(value);
            if (type == SQLITE_FLOAT)
                row->cells[i] = cell_real(sqlite3_value_double(value));
            else if (type == SQLITE_INTEGER && table->columns.at[i].unit == UNIT_TEXT)
                row->cells[i] = cell_text(facts_text(query->facts, (text_id)sqlite3_value_int64(value)));
            else if (type == SQLITE_INTEGER)
                row->cells[i] = cell_integer(sqlite3_value_int64(value));
            else if (table->columns.at[i].otherwise)
                row->cells[i] = cell_text(span_of(table->columns.at[i].otherwise));
        }
    }
    return error;
}

pk_error *query_rows(struct query *query, const char *also)
{
    AUTO(text_free) struct text select = {0};
    TRY(table_new(&query->table));
    if (query->view->add_columns)
        TRY(query->view->add_columns(query));
    query->added_columns = query->table->columns.len;
    unsigned parts = choose_columns(query, also, &select);
    text_put(&select, select.len ? " FROM " : "NULL FROM ");
    if (query->grouping->from)
        view_add_from(&select, query->view, query->grouping);
    const char *sql = text_string(&select);
    TRY_ALLOC(!select.failed && !query->table->arena.failed);
    TRY(profile_derive(query->profile, query->family, parts, query->options));
    TRY(profile_basis_of(query->profile, query->view->part, &query->basis));
    query->table->borrowed = string_pool_share(query->facts->strings.pool);
    query->table->unit = facts_text(query->facts, query->basis.unit).at;
    table_add_inputs(query->table, query->facts, query->requirement.contents);
    if (query->grouping->from)
        TRY(fetch(query, sql));
    if (query->view->fill)
        TRY(query->view->fill(query));
    query->all_rows = query->table->rows.len;
    return table_check(query->table);
}

struct text *query_heading(struct query *query)
{
    facts_name_inputs(query->facts, query->requirement.contents, &query->table->heading);
    text_put(&query->table->heading, ": ");
    return &query->table->heading;
}

static pk_error *check_rows(struct query *query)
{
    AUTO(text_free) struct text inputs = {0};
    if (query->all_rows || query->view->may_be_empty)
        return NULL;
    facts_name_inputs(query->facts, query->requirement.contents, &inputs);
    return errorf(PK_ERROR_INPUT, "%s: %s", text_string(&inputs),
                  query->grouping->if_empty ? query->grouping->if_empty : query->view->if_empty);
}

/* A table keeps the rows that were filtered out, past its end; with none left, they are all there. */
static pk_error *note_no_rows(const struct query *query)
{
    AUTO(text_free) struct text message = {0};
    AUTO(text_free) struct text choices = {0};
    const pk_table *table = query->table;
    struct span typed = span_of(query->options->names   ? query->options->names
                                : query->options->match ? query->options->match
                                                        : "");
    text_printf(&message, "none of the %s rows is left by --name, --match, --exclude or --where",
                count_text((int64_t)query->all_rows).at);
    for (size_t column = 0;
         typed.len && !query->options->where && !query->options->exclude && column < table->columns.len; column++)
        for (size_t i = 0; (table->columns.at[column].flags & COLUMN_NAME) && i < query->all_rows; i++)
            name_add_choices(&choices, cell_span(table->rows.at[i]->cells[column]));
    name_suggest(&message, span_until(&typed, '\n'), &choices);
    const char *text = text_string(&message);
    TRY_ALLOC(!message.failed && !choices.failed);
    note(query->options, "%s", text);
    return NULL;
}

static void add_added_columns(const struct query *query, struct text *list)
{
    for (size_t i = 0; i < query->added_columns; i++)
        text_printf(list, " %s", query->table->columns.at[i].name);
}

/* They stand before the last column, which holds the name. */
static void show_added_columns(const struct query *query)
{
    pk_table *table = query->table;
    for (uint32_t i = 0; i < query->added_columns && table->shown.len; i++) {
        uint32_t name = table->shown.at[table->shown.len - 1];
        table->shown.at[table->shown.len - 1] = i;
        table->arena.failed |= !vec_push(&table->shown, name);
    }
}

static pk_error *refine_rows(struct query *query)
{
    AUTO(text_free) struct text shown = {0};
    AUTO(text_free) struct text choices = {0};
    const struct grouping *grouping = query->grouping;
    text_put(&shown, grouping->shown);
    add_added_columns(query, &shown);
    text_add(&choices, text_span(&shown));
    for (struct span rest = span_of(grouping->extra ? grouping->extra : ""), name; (name = take_listed(&rest)).len;)
        if (!(view_column(query->view, name)->flags & COLUMN_PRIVATE))
            text_printf(&choices, " %.*s", SPAN_SHOWN(name));
    struct refining refining = {.sort = default_sort(query),
                                .shown = query->options->screen ? NULL : text_string(&shown),
                                .choices = text_string(&choices),
                                .gap_matters = query->view->gap_matters,
                                .may_be_empty = query->view->may_be_empty,
                                .unmeasured = query->basis.total == 0 && !query->view->may_be_empty &&
                                              !query->view->may_total_zero};
    TRY_ALLOC(!shown.failed && !choices.failed);
    TRY(refine(query->table, query->options, refining, &query->top));
    return query->all_rows && !query->table->rows.len ? note_no_rows(query) : NULL;
}

static pk_error *run(struct query *query)
{
    const struct view *view = query->view;
    TRY(query_rows(query, NULL));
    TRY(check_rows(query));
    TRY(view->head(query));
    TRY(refine_rows(query));
    if (view->finish)
        TRY(view->finish(query));
    if (is_laid_out(query))
        screen_columns(query->table, query->grouping->screen, query->top);
    if (is_laid_out(query) && view->lay_out)
        TRY(view->lay_out(query));
    else if (query->options->screen)
        screen_rows(query->table, query->top);
    else
        query->table->rows.len = query->top;
    if (is_laid_out(query))
        show_added_columns(query);
    if (is_laid_out(query) && query->options->sort)
        screen_add_columns(query->table, query->options->sort);
    return table_check(query->table);
}

pk_error *pk_view(pk_profile *profile, const char *view, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(query_free) struct query query = {0};
    TRY(query_start(&query, profile, view, options_or_defaults(options)));
    TRY(run(&query));
    *table = query.table;
    query.table = NULL;
    return NULL;
}
