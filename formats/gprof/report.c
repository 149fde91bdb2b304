#include "formats/gprof/report.h"

#include "formats/gmon/overhead.h"
#include "formats/gprof/rounding.h"

struct emitter {
    struct log *log;
    struct gprof_report *report;
    uint32_t input, metric;
    int64_t total;
    bool ndk;
    id_vec name_uses; /* by item: how many functions have had its name */
};

/* Two functions of one name sort alike in both halves, and so pair up. */
static int by_name_and_weight(const void *a, const void *b)
{
    const struct gprof_function *left = *(struct gprof_function *const *)a, *right = *(struct gprof_function *const *)b;
    if (left->name != right->name)
        return ORDER(left->name, right->name);
    if (left->calls != right->calls)
        return ORDER(right->calls, left->calls);
    return left->self != right->self ? ORDER(right->self, left->self) : ORDER(left, right);
}

static void pair_by_name(struct gprof_report *report, struct gprof_function **rows, struct gprof_function **entries)
{
    size_t entry_count = 0, at = 0;
    for (size_t i = 0; i < report->rows.len; i++)
        rows[i] = &report->rows.at[i];
    FOR_IDS (id, report->entries)
        entries[entry_count++] = &report->entries.at[id];
    array_sort(rows, report->rows.len, sizeof(struct gprof_function *), by_name_and_weight);
    array_sort(entries, entry_count, sizeof(struct gprof_function *), by_name_and_weight);
    for (size_t i = 0; i < report->rows.len; i++) {
        while (at < entry_count && entries[at]->name < rows[i]->name)
            at++;
        if (!rows[i]->index && at < entry_count && entries[at]->name == rows[i]->name)
            rows[i]->index = entries[at++]->index;
    }
}

static uint32_t emit(struct emitter *emitter, struct gprof_function function)
{
    struct builder *builder = emitter->log->builder;
    const struct facts *facts = builder_facts(builder);
    struct item item = {.kind = ITEM_FUNCTION, .name = function.name};
    uint32_t first = builder_item(builder, item);
    if (!builder_allocated(builder, vec_extend(&emitter->name_uses, (size_t)first + 1)))
        return 0;
    item.serial = emitter->name_uses.at[first]++;
    item.flags = ITEM_DEFINED | overhead_flag(facts_text(facts, function.name), emitter->ndk);
    if (function.has_entry)
        item.flags |= function.children == UNKNOWN ? ITEM_NO_INCLUSIVE : ITEM_STATED;
    uint32_t id = builder_item(builder, item);
    builder_self_cost(builder, emitter->metric, id, function.self);
    builder_self_cost(builder, METRIC_STATED_CALLS, id, function.calls);
    builder_self_cost(builder, METRIC_STATED_CHILDREN, id, amount_or_zero(function.children));
    builder_fits(builder, amount_add(&emitter->total, function.self));
    return id;
}

static int64_t resolution(const struct gprof_report *report)
{
    return report->is_restored ? gprof_time_step(report) : HUNDREDTH;
}

/* A flat row's callees are known from its time for each call, where that has enough digits. */
static void emit_rows(struct emitter *emitter, int64_t sum)
{
    struct gprof_report *report = emitter->report;
    for (size_t i = 0; i < report->rows.len; i++) {
        struct gprof_function row = report->rows.at[i];
        uint32_t id = row.index ? set_find(&report->entries, &row) : 0;
        struct gprof_function *entry = id && !report->entries.at[id].item ? &report->entries.at[id] : NULL;
        if (entry && entry->has_entry)
            row.children = entry->children;
        else if (row.per_call_margin > amount_max(sum / 100, resolution(report)))
            row.children = UNKNOWN;
        row.has_entry = true;
        uint32_t item = emit(emitter, row);
        if (entry)
            entry->item = item;
    }
}

/* A table that was cut keeps its stated shares, by way of a row for what they leave over. */
static void emit_unlisted(struct emitter *emitter, int64_t sum)
{
    struct gprof_report *report = emitter->report;
    if (!report->rows.len || report->rows.at[0].share <= 0 ||
        (double)report->shares >= ALL_SHARES - 50 - report->shares_margin ||
        report->rows.at[0].self > INT64_MAX / ALL_SHARES)
        return;
    int64_t step = resolution(report), total = report->rows.at[0].self * ALL_SHARES / report->rows.at[0].share;
    int64_t missing = (report->is_restored ? amount_capped_sum(total, step / 2) : total) / step * step - sum;
    if (missing < step)
        return;
    emit(emitter, (struct gprof_function){.name = builder_string(emitter->log->builder, "[not listed]"),
                                          .self = missing,
                                          .children = UNKNOWN,
                                          .has_entry = true});
    if (report->rows.at[report->rows.len - 1].self)
        builder_warn(emitter->log->builder, emitter->input,
                     "%s:%" PRIu64 ": the flat profile is cut short: its rows "
                     "add up to %.0f%%, and the rest is shown as [not listed]; copy all of it, or give the gmon.out",
                     emitter->log->reading->path, report->flat_line, (double)report->shares / 100);
}

static void restore_times(const struct log *log, struct gprof_report *report)
{
    double margin = gprof_restore_times(report);
    if (margin >= 0.005)
        note(log->reading->options,
             "%s: gprof rounds to hundredths of a second, which at this rate are several samples; the shares are the "
             "report's, but the seconds and samples may be %.0f%% out; give the gmon.out for exact ones",
             log->reading->path, 100 * margin);
}

static void emit_report(struct emitter *emitter)
{
    struct gprof_report *report = emitter->report;
    struct builder *builder = emitter->log->builder;
    int64_t sum = 0;
    bool lacks_entries = false;
    for (size_t i = 0; i < report->rows.len; i++)
        sum = amount_capped_sum(sum, report->rows.at[i].self);
    emit_rows(emitter, sum);
    FOR_IDS (id, report->entries) {
        struct gprof_function *entry = &report->entries.at[id];
        lacks_entries |= entry->wants_entry && !entry->has_entry;
        if (!entry->item)
            entry->item = emit(emitter, *entry);
    }
    emit_unlisted(emitter, emitter->total);
    for (const struct gprof_arc *arc = report->arcs.at; arc != report->arcs.at + report->arcs.len; arc++)
        builder_arc(builder, report->entries.at[arc->caller].item, report->entries.at[arc->callee].item, arc->calls);
    builder_whole(builder, emitter->input, emitter->metric, emitter->total);
    if (lacks_entries)
        log_warn(emitter->log, emitter->input, report->graph_line,
                 "the call graph is cut short: it names functions "
                 "that have no entry, so calls are missing; copy all of it, or give the gmon.out");
}

void gprof_report_finish(struct log *log, struct gprof_report *report)
{
    struct builder *builder = log->builder;
    AUTO(arena_free) struct arena arena = {0};
    struct gprof_function **rows = arena_array(&arena, report->rows.len, struct gprof_function *);
    struct gprof_function **entries = arena_array(&arena, report->entries.len, struct gprof_function *);
    if (!report->rows.len && !report->entries.len && (report->flat_line || report->graph_line)) {
        log->reading->hint =
            "it is gprof's report, but lists no function; compile and link with -pg, and let the program exit normally";
    } else if ((report->rows.len || report->entries.len) && builder_allocated(builder, !arena.failed)) {
        struct emitter emitter = {
            .log = log, .report = report, .input = log_input(log, FORMAT_GPROF, report->tick), .metric = METRIC_TIME};
        builder_describe(builder, emitter.input, (struct input){.flags = INPUT_HISTOGRAM | INPUT_ARCS_WITHOUT_COST});
        emitter.ndk = strings_find(&builder_facts(builder)->strings, span_of(NDK_PROFILER_SIGN));
        if (report->counts_cycles)
            emitter.metric =
                builder_metric(builder, (struct metric){.name = builder_string(builder, "cycles"),
                                                        .content = CONTENT_PROFILE,
                                                        .unit = builder_string(builder, "cycles, in the report's unit"),
                                                        .scale = SECOND});
        pair_by_name(report, rows, entries);
        if (gprof_loses_samples(report))
            restore_times(log, report);
        else if (report->graph_loses_samples && !report->rows.len)
            note(log->reading->options,
                 "%s: gprof rounds to hundredths of a second, which at this rate are several samples, so the shares "
                 "are rough; give the flat profile too, or the gmon.out",
                 log->reading->path);
        emit_report(&emitter);
        vec_free(&emitter.name_uses);
    }
    gprof_report_free(report);
}

void gprof_report_free(struct gprof_report *report)
{
    vec_free(&report->rows);
    set_free(&report->entries);
    vec_free(&report->arcs);
    *report = (struct gprof_report){0};
}
