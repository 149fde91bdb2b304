#include "compare/rule.h"

#include "base/paths.h"
#include "model/combining.h"
#include "query/columns.h"
#include "table/names.h"

#include <math.h>

static bool has_column(const struct grouping *grouping, struct span name)
{
    return span_among(name, grouping->shown) || (grouping->extra && span_among(name, grouping->extra));
}

/* Those of the list that the grouping has, each once. */
static void add_columns(struct rule *rule, const char *list)
{
    for (struct span rest = span_of(list ? list : ""), name; (name = take_listed(&rest)).len;)
        if (has_column(rule->grouping, name) && !span_among(name, text_string(&rule->columns))) {
            text_separate(&rule->columns, " ");
            text_add(&rule->columns, name);
        }
}

/* The column of counts, such as `calls`, that --metric names; or NULL. An event of the same name comes first. */
static const char *counted_column(struct view_choice choice, const struct facts *facts, const char *metric)
{
    if (!metric || !has_column(choice.grouping, span_of(metric)))
        return NULL;
    const struct column *column = view_column(choice.view, span_of(metric));
    for (size_t id = 1; facts && choice.view->has_events && id < facts->wholes.len; id++)
        if (span_is(facts_text(facts, facts->metrics.at[facts->wholes.at[id].metric].name), metric))
            return NULL;
    return column->unit == UNIT_COUNT ? column->name : NULL;
}

pk_error *rule_start(struct rule *rule, const struct catalog *catalog, struct view_choice choice,
                     const struct facts *facts, const pk_options *options)
{
    const struct pairing_rule *pairing = &choice.grouping->rule;
    const struct comparison_rule *comparison = &choice.view->comparison;
    const char *counted = counted_column(choice, facts, options->metric);
    *rule = (struct rule){.view = choice.view,
                          .grouping = choice.grouping,
                          .value = counted              ? counted
                                   : options->inclusive ? pairing->inclusive
                                                        : pairing->value,
                          .counts = counted != NULL,
                          .facts = facts};
    pk_options deriving = *options;
    deriving.metric = counted ? NULL : options->metric;
    TRY(view_check_metric(choice.view, &deriving));
    struct span unused = view_unused_option(catalog, choice.view, &deriving);
    if (unused.len)
        note(options, "--%.*s has no effect on %s", SPAN_SHOWN(unused), choice.view->name);
    if (!rule->value || (counted && options->inclusive))
        return errorf(PK_ERROR_USAGE, "--inclusive compares the functions of flat; leave it out, or --view and --by");
    const char *lists[] = {pairing->name,     pairing->key,          rule->value,     comparison->reads,
                           comparison->group, comparison->leave_out, pairing->outcome};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        add_columns(rule, lists[i]);
    for (size_t i = 0; i < choice.view->column_count; i++)
        if (choice.view->columns[i].flags & COLUMN_NAME)
            add_columns(rule, choice.view->columns[i].name);
    text_string(&rule->columns);
    return rule_check(rule);
}

void rule_free(struct rule *rule)
{
    text_free(&rule->columns);
    text_free(&rule->name);
    text_free(&rule->key);
    text_free(&rule->loose_key);
    vec_free(&rule->inputs);
}

pk_error *rule_check(const struct rule *rule)
{
    TRY_ALLOC(!rule->failed && !rule->columns.failed && !rule->name.failed && !rule->key.failed &&
              !rule->loose_key.failed);
    return NULL;
}

/* Builds lie in other places, so a path counts from within its side if it is an input's, and otherwise by its end. */
static struct span movable_part(struct rule *rule, struct span path)
{
    const struct facts *facts = rule->facts;
    if (facts && !rule->inputs.len)
        FOR_IDS (id, facts->inputs) {
            text_id name = facts->inputs.at[id].path;
            rule->failed |= !vec_extend(&rule->inputs, (size_t)name + 1);
            if (name < rule->inputs.len)
                rule->inputs.at[name] = id;
        }
    text_id name = facts ? strings_find(&facts->strings, path) : 0;
    uint32_t input = name < rule->inputs.len ? rule->inputs.at[name] : 0;
    struct span within = input && !rule->drops_directories ? facts_path_within(facts, input) : span_base_name(path);
    rule->had_directories |= within.len != span_base_name(path).len;
    return within;
}

/* Code without a symbol is named by its address, which says nothing about another build. */
static void add_part(struct rule *rule, struct text *text, const struct column *column, struct cell cell)
{
    struct span part = column->flags & COLUMN_MOVABLE ? movable_part(rule, cell_span(cell)) : cell_span(cell);
    if (cell.type == PK_INTEGER)
        text_integer(text, cell.integer);
    else if (rule->grouping->rule.is_source && span_find(part, "/../") && !span_find(part, " "))
        path_add_normal(text, part); /* release 1.0 stored a header as clang spelt it */
    else
        text_add(text, span_starts(part, "0x") && !span_find(part, " ") ? span_of("[no symbol]") : part);
}

static struct span join_columns(struct rule *rule, const pk_table *table, const struct row *row, const char *list,
                                struct text *joined)
{
    const char *between = rule->grouping->rule.between ? rule->grouping->rule.between : " / ";
    joined->len = 0;
    for (struct span rest = span_of(list), name; (name = take_listed(&rest)).len;) {
        size_t at = table_find(table, name);
        if (row->cells[at].type == PK_UNKNOWN)
            continue;
        text_separate(joined, row->cells[at].type == PK_INTEGER ? ":" : between);
        add_part(rule, joined, &table->columns.at[at], row->cells[at]);
    }
    text_put(joined, joined->len ? "" : "[unknown]");
    text_string(joined);
    return joined->failed ? span_of("") : text_span(joined);
}

bool rule_read_row(struct rule *rule, const pk_table *table, const struct row *row, struct compared_row *compared)
{
    const struct pairing_rule *pairing = &rule->grouping->rule;
    const struct comparison_rule *comparison = &rule->view->comparison;
    if (comparison->leave_out && table_get(table, row, comparison->leave_out).integer)
        return false;
    struct cell value = table_get(table, row, rule->value);
    if (pairing->skips_zero && value.type != PK_UNKNOWN && cell_number(value) == 0)
        return false;
    rule->had_directories = false;
    compared->name = join_columns(rule, table, row, pairing->name, &rule->name);
    compared->key = pairing->key ? join_columns(rule, table, row, pairing->key, &rule->key) : compared->name;
    rule->drops_directories = true;
    compared->loose_key =
        rule->had_directories
            ? join_columns(rule, table, row, pairing->key ? pairing->key : pairing->name, &rule->loose_key)
            : (struct span){0};
    rule->drops_directories = false;
    compared->unit = rule->counts       ? span_of(rule->value)
                     : comparison->unit ? comparison->unit(table, row)
                                        : span_of(table->unit);
    compared->group = comparison->group ? cell_span(table_get(table, row, comparison->group)) : (struct span){0};
    compared->outcome = pairing->outcome ? cell_span(table_get(table, row, pairing->outcome)) : (struct span){0};
    compared->value = value.type == PK_UNKNOWN ? (double)NAN : cell_number(value);
    return true;
}

static struct total count_total(struct rule *rule, const pk_table *table)
{
    struct total total = {.unit = span_of(rule->value)};
    struct compared_row compared;
    FOR_ROWS (row, table)
        if (rule_read_row(rule, table, row, &compared) && !isnan(compared.value))
            total.value += compared.value;
    return total;
}

pk_error *comparable_fetch(struct comparable *run, pk_profile *profile, const char *view, const pk_options *options)
{
    struct query *query = &run->query;
    run->options = *options;
    TRY(query_start(query, profile,
                    view ? view : compared_view(profile->catalog, facts_leading_contents(profile_facts(profile))),
                    &run->options));
    struct view_choice choice = {
        .family = query->family, .view = query->view, .grouping = run->paired_as ? run->paired_as : query->grouping};
    TRY(rule_start(&run->rule, profile->catalog, choice, query->facts, options));
    run->options.metric = run->rule.counts ? NULL : options->metric;
    TRY(query_rows(query, run->rule.columns.at));
    run->total = (struct total){.value = query_whole(query), .unit = span_of(query->table->unit)};
    if (run->rule.counts)
        run->total = count_total(&run->rule, query->table);
    else if (query->view->comparison.total)
        query->view->comparison.total(query->table, &run->total);
    return NULL;
}

void comparable_free(struct comparable *run)
{
    query_free(&run->query);
    rule_free(&run->rule);
}

struct cell compared_figure(double value)
{
    value = fabs(value) < 1e6 ? round(value * 1e9) / 1e9 : value; /* what is left of adding doubles is no change */
    return fabs(value) < 9e18 && value == round(value) ? cell_integer((int64_t)value) : cell_real(value);
}

struct cell compared_percent(double change, double of)
{
    return cell_real(change == 0 ? 0 : 100 * change / fabs(of));
}

text_id stem_of(struct strings *texts, text_id name)
{
    return strings_add(texts, name_stem(strings_get(texts, name)));
}

pk_error *stems_add(stem_set *stems, text_id stem, enum side side, uint32_t row)
{
    struct stem key = {.text = stem};
    uint32_t id = key.text ? set_add(stems, &key) : 0;
    TRY_ALLOC(id && stems->at);
    stems->at[id].row[side] = row;
    stems->at[id].count[side]++;
    return NULL;
}
