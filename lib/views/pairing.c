#include "views/pairing.h"

#include "table/names.h"
#include "views/memcheck.h"
#include "views/refine.h"

#include <math.h>

/* Code without a symbol is named by its address, which says nothing about another build. */
static void add_part(struct text *text, struct cell cell)
{
    struct span part = cell_span(cell);
    if (cell.type == PK_INTEGER)
        text_integer(text, cell.integer);
    else
        text_add(text, span_starts(part, "0x") && !span_find(part, " ") ? span_of("[no symbol]") : part);
}

static text_id join_columns(struct pairing *pairing, const struct query *query, const struct row *row, const char *list,
                            struct text *scratch)
{
    const pk_table *table = query->table;
    scratch->len = 0;
    for (struct span rest = span_of(list), name; (name = take_listed(&rest)).len;) {
        struct cell cell = row->cells[table_find(table, name)];
        bool is_path = span_among(name, "file object input");
        if (cell.type == PK_UNKNOWN)
            continue;
        text_separate(scratch, span_is(name, "callee") ? " -> " : cell.type == PK_INTEGER ? ":" : " / ");
        add_part(scratch, is_path && cell.type == PK_TEXT ? cell_text(span_base_name(cell_span(cell))) : cell);
    }
    text_put(scratch, scratch->len ? "" : "[unknown]");
    return scratch->failed ? 0 : strings_add(&pairing->texts, text_span(scratch));
}

/* Memcheck's and size's rows are in bytes where they have any. */
static struct span unit_of(const struct query *query, const struct row *row)
{
    const pk_table *table = query->table;
    if (query->view == &memcheck_view || query->view == &size_view)
        return span_of(table_get(table, row, "bytes").type != PK_UNKNOWN ? "bytes"
                       : query->view == &size_view                       ? "lines"
                                                                         : "occurrences");
    return query->view == &info_view ? cell_span(table_get(table, row, "unit")) : span_of(table->unit);
}

static pk_error *add_value(struct pairing *pairing, struct pair pair, size_t run, double value)
{
    uint32_t id = pair.key && pair.name && pair.unit ? set_add(&pairing->pairs, &pair) : 0;
    NEED(id && vec_extend(&pairing->values, pairing->pairs.len * pairing->runs));
    pairing->pairs.at[id].present[run >= pairing->counts[OLD]] = true;
    pair_values(pairing, id, OLD)[run] += value;
    return NULL;
}

/* A size is compared in IR bytes if there are any, and what was read by its first metric. */
static pk_error *add_total(struct pairing *pairing, const struct query *query, size_t run)
{
    const pk_table *table = query->table;
    struct span unit = span_of(table->unit),
                metric = cell_span(table_get(table, table->rows.len ? table->rows.at[0] : NULL, "metric"));
    double total = query_whole(query);
    if (query->view == &size_view || query->view == &info_view) {
        struct cell sum = {0};
        FOR_ROWS (row, table)
            if (span_equal(cell_span(table_get(table, row, "metric")), metric))
                sum = cell_sum(sum, table_get(table, row, query->view == &size_view ? "bytes" : "total"));
        total = sum.type == PK_UNKNOWN ? total : cell_number(sum);
        unit = sum.type == PK_UNKNOWN      ? unit
               : query->view == &size_view ? span_of("bytes")
                                           : unit_of(query, table->rows.at[0]);
    }
    struct pair pair = {strings_add(&pairing->texts, span_of("\n" TOTAL_ROW)),
                        strings_add(&pairing->texts, span_of(TOTAL_ROW)), .unit = strings_add(&pairing->texts, unit)};
    NEED(pair.unit);
    if (run && pair.unit != pairing->pairs.at[1].unit)
        return errorf(PK_ERROR_INPUT,
                      "%s is in %s and the first input in %s, which cannot be compared; record both alike",
                      table->inputs.at[0].path, unit.at, strings_get(&pairing->texts, pairing->pairs.at[1].unit).at);
    pairing->unmeasured |= total == 0 && !query->view->may_be_empty;
    return add_value(pairing, pair, run, total);
}

static pk_error *add_rows(struct pairing *pairing, const struct query *query, size_t run)
{
    AUTO(text_free) struct text scratch = {0};
    const pk_table *table = query->table;
    size_t value = table_find(table, span_of(pairing->value)), wrapper = table_find(table, span_of("wrapper"));
    if (value == NO_COLUMN)
        return errorf(PK_ERROR_USAGE, "--inclusive compares the functions of flat; leave it out, or --view and --by");
    TRY(add_total(pairing, query, run));
    FOR_ROWS (row, table) {
        if (wrapper != NO_COLUMN && row->cells[wrapper].integer)
            continue;
        struct pair pair = {.name = join_columns(pairing, query, row, query->grouping->diff_name, &scratch),
                            .unit = strings_add(&pairing->texts, unit_of(query, row))};
        pair.key = query->grouping->diff_key ? join_columns(pairing, query, row, query->grouping->diff_key, &scratch)
                                             : pair.name;
        if (query->view == &passes_view)
            NEED(pair.report = strings_add(&pairing->texts, cell_span(table_get(table, row, "report"))));
        TRY(add_value(pairing, pair, run,
                      row->cells[value].type == PK_UNKNOWN ? (double)NAN : cell_number(row->cells[value])));
    }
    /* Functions of one name can lie inside each other, as the two (below main) do. */
    for (uint32_t id = 2; query->options->inclusive && id < pairing->pairs.len; id++)
        if (pair_values(pairing, id, OLD)[run] > query_whole(query))
            pair_values(pairing, id, OLD)[run] = query_whole(query);
    return NULL;
}

static pk_error *add_run(struct pairing *pairing, pk_profile *profile, size_t run, const pk_options *given,
                         pk_table *table)
{
    pk_options options = options_unfiltered(given);
    AUTO(query_free) struct query query = {0};
    AUTO(text_free) struct text wanted = {0};
    if (run && pairing->view->part == PART_FUNCTIONS) /* the default metric of the first is that of all */
        options.metric = strings_get(&pairing->texts, pairing->metric).at;
    TRY(query_start(&query, profile, run ? pairing->view->name : options.view, &options));
    const struct grouping *grouping = query.grouping;
    pairing->view = query.view;
    pairing->value = options.inclusive ? "inclusive" : grouping->diff_value;
    text_printf(&wanted, "%s %s %s wrapper report bytes%s", grouping->diff_name,
                grouping->diff_key ? grouping->diff_key : "", pairing->value, query.view == &info_view ? " unit" : "");
    NEED(!wanted.failed);
    pk_error *error = query_rows(&query, wanted.at);
    if (error && run && !given->metric && pk_error_code(error) == PK_ERROR_USAGE) {
        pk_error_free(error);
        return errorf(PK_ERROR_INPUT,
                      "%s does not record %s as the first input does; record both alike, or pick a shared "
                      "event with --metric",
                      facts_text(query.facts, facts_first_input(query.facts, FAMILY_PROFILE)->path).at, options.metric);
    }
    TRY(error);
    NEED(pairing->metric = strings_add(&pairing->texts, facts_text(query.facts, query.basis.metric)));
    bool in_time = query.basis.scale > 1;
    pairing->tick =
        fmax(pairing->tick,
             query.basis.tick == UNKNOWN ? (in_time ? 0.01 : 1) : (double)query.basis.tick / (double)query.basis.scale);
    table_add_inputs(table, query.facts, query.need->families);
    struct findings findings = {0};
    if (query.view == &memcheck_view)
        TRY(memcheck_findings(query.facts, &findings));
    pairing->unchecked += findings.unchecked;
    return add_rows(pairing, &query, run);
}

struct stem {
    text_id text;
    uint32_t pair[SIDES], count[SIDES];
};

/* What is left on one side only pairs up if its name, without parameters and clone suffix, is unique on both. */
static pk_error *pair_by_stem(struct pairing *pairing)
{
    AUTO(set_free) SET(struct stem, 1) stems = {0};
    FOR_IDS (id, pairing->pairs) {
        const struct pair *pair = &pairing->pairs.at[id];
        if (pair->present[OLD] && pair->present[NEW])
            continue;
        struct stem key = {.text = strings_add(&pairing->texts, name_stem(strings_get(&pairing->texts, pair->name)))};
        uint32_t stem = key.text ? set_add(&stems, &key) : 0;
        NEED(stem);
        stems.at[stem].pair[pair->present[NEW]] = id;
        stems.at[stem].count[pair->present[NEW]]++;
    }
    FOR_IDS (id, stems) {
        const struct stem *stem = &stems.at[id];
        if (stem->count[OLD] != 1 || stem->count[NEW] != 1)
            continue;
        struct pair *before = &pairing->pairs.at[stem->pair[OLD]], *after = &pairing->pairs.at[stem->pair[NEW]];
        before->merged = after->present[OLD] = true;
        after->old_name = before->name;
        memcpy(pair_values(pairing, stem->pair[NEW], OLD), pair_values(pairing, stem->pair[OLD], OLD),
               pairing->counts[OLD] * sizeof(double));
    }
    return NULL;
}

pk_error *pairing_build(struct pairing *pairing, pk_profile *const *const profiles[SIDES], const pk_options *options,
                        pk_table *table)
{
    pairing->runs = pairing->counts[OLD] + pairing->counts[NEW];
    for (size_t run = 0; run < pairing->runs; run++) {
        bool is_new = run >= pairing->counts[OLD];
        TRY(add_run(pairing, profiles[is_new][run - (is_new ? pairing->counts[OLD] : 0)], run, options, table));
    }
    return pairing->view->pairs_by_stem && !options->by ? pair_by_stem(pairing) : NULL;
}

void pairing_free(struct pairing *pairing)
{
    strings_free(&pairing->texts);
    set_free(&pairing->pairs);
    vec_free(&pairing->values);
}
