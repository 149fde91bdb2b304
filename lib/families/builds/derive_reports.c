/* The total of each report, for each compiled file and for all. */
#include "families/builds/passes.h"

struct file_sum {
    text_id report, file;
    struct times times;
    int64_t front_end, back_end;
};

typedef SET(struct file_sum, 2) file_sums;

struct report {
    text_id title;
    uint32_t flags;
    struct times times;
    struct times in_rows;
    bool has_threads;
    int64_t other_threads; /* the time of its traces' threads, less their length */
};

struct totals {
    const struct deriving *deriving;
    const struct place *places;
    struct file_filter *filter;
    file_sums files;
    SET(struct report, 1) reports;
};

static void totals_free(struct totals *totals)
{
    set_free(&totals->files);
    set_free(&totals->reports);
}

static struct report *find_report(const struct totals *totals, text_id title)
{
    return &totals->reports.at[set_find(&totals->reports, &(struct report){.title = title})];
}

static void add_to_file(struct totals *totals, text_id title, text_id file, struct times times)
{
    struct builder *builder = totals->deriving->builder;
    if (!file_filter_keeps(totals->filter, file))
        return;
    struct file_sum sum = {.report = title, .file = file, .times = no_times, .front_end = UNKNOWN, .back_end = UNKNOWN};
    struct report report = {.title = title, .times = no_times, .in_rows = no_times};
    uint32_t file_id = set_add(&totals->files, &sum), report_id = set_add(&totals->reports, &report);
    if (builder_allocated(builder, file_id && report_id))
        builder_fits(builder, times_add(&totals->files.at[file_id].times, times) &&
                                  times_add(&totals->reports.at[report_id].times, times));
}

/* A log has a node for each report of each step. Any other input has only its wholes. */
static pk_error *gather_files(struct totals *totals)
{
    const struct facts *facts = totals->deriving->facts;
    AUTO(arena_free) struct arena arena = {0};
    bool *has_nodes = arena_array(&arena, facts->inputs.len, bool);
    TRY_ALLOC(has_nodes && vec_extend(&totals->files, 1) && vec_extend(&totals->reports, 1));
    FOR_IDS (id, facts->nodes)
        if (node_item(facts, id)->kind == ITEM_REPORT) {
            has_nodes[facts->nodes.at[id].input] = true;
            add_to_file(totals, node_item(facts, id)->name, totals->places[id].file, node_times(facts, id));
        }
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        const struct input *input = &facts->inputs.at[whole->input];
        if ((input->contents & CONTENT_PASSES) && !has_nodes[whole->input])
            add_to_file(totals, facts->metrics.at[whole->metric].name, input->path,
                        (struct times){.wall = whole->total, .user = UNKNOWN, .system = UNKNOWN});
    }
    return NULL;
}

static void add_threads(struct totals *totals)
{
    const struct facts *facts = totals->deriving->facts;
    struct traces traces = facts_traces(facts);
    FOR_IDS (id, traces) {
        const struct trace *trace = &traces.at[id];
        struct report *report = find_report(totals, trace_report(facts, trace));
        if (!file_filter_keeps_trace(totals->filter, trace))
            continue;
        report->has_threads |= trace->threads > 1;
        report->other_threads = amount_capped_sum(report->other_threads, trace->thread_time - trace->length);
    }
}

static void add_rows(struct totals *totals)
{
    const struct facts *facts = totals->deriving->facts;
    FOR_IDS (id, facts->items)
        if (facts->items.at[id].kind == ITEM_PASS)
            find_report(totals, facts->items.at[id].group)->flags |= facts->items.at[id].flags;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        if (item->kind == ITEM_PASS && !(item->flags & (ITEM_WRAPPER | ITEM_NESTED)))
            builder_fits(totals->deriving->builder,
                         times_add(&find_report(totals, item->group)->in_rows, node_times(facts, id)));
    }
}

static bool has_cpu(struct times times)
{
    return times.user != UNKNOWN || times.system != UNKNOWN;
}

/* LLVM leaves out a column that is all zero. A run of format 1 has processor times only in its rows. */
static int64_t total_in(const struct report *report, const struct time_metric *metric)
{
    if (!metric->user && !metric->system)
        return amount_or_zero(report->times.wall);
    struct times times = has_cpu(report->times) ? report->times : report->in_rows;
    if (!has_cpu(times))
        return UNKNOWN;
    return amount_capped_sum(metric->user ? amount_or_zero(times.user) : 0,
                             metric->system ? amount_or_zero(times.system) : 0);
}

static pk_error *check_metric(const struct totals *totals, const struct time_metric *metric)
{
    const struct report *first = &totals->reports.at[1];
    bool is_measured = total_in(first, metric) != UNKNOWN;
    FOR_IDS (id, totals->files) {
        const struct file_sum *file = &totals->files.at[id];
        bool lacks = !is_measured || (has_cpu(first->times) && !has_cpu(file->times) && file->times.wall > MILLISECOND);
        if ((metric->user || metric->system) && file->report == first->title && lacks)
            return errorf(PK_ERROR_INPUT,
                          "%s: it has only times by the clock, as have traces, rustc's passes and the reports of GCC "
                          "from version 15; leave out --metric %s",
                          facts_text(totals->deriving->facts, file->file).at, metric->column);
    }
    return NULL;
}

/* The rows of clang's trace, of its own report in recent versions, and of GCC's phases, that divide a compile in two.
 */
static int64_t *end_of(struct file_sum *file, const struct item *item, struct span name)
{
    if (span_is(name, "Frontend") || span_is(name, "Front end") || span_is(name, "LLVM IR generation") ||
        span_is(name, "phase parsing") || span_is(name, "phase lang. deferred") ||
        span_is(name, "phase late parsing cleanups"))
        return &file->front_end;
    if (span_is(name, "Backend") || (span_is(name, "Optimizer") && !(item->flags & ITEM_NESTED)) ||
        span_is(name, "Machine code generation") || span_is(name, "phase opt and generate") ||
        span_is(name, "phase last asm"))
        return &file->back_end;
    return NULL;
}

static void add_to_ends(const struct deriving *deriving, file_sums *ends, text_id file, uint32_t pass, int64_t time)
{
    const struct item *item = &deriving->facts->items.at[pass];
    struct span name = facts_text(deriving->facts, item->name);
    struct file_sum key = {.file = file, .front_end = UNKNOWN, .back_end = UNKNOWN};
    if (item->kind != ITEM_PASS || !file || !end_of(&key, item, name))
        return;
    uint32_t found = set_add(ends, &key);
    if (builder_allocated(deriving->builder, found != 0))
        builder_fits(deriving->builder, amount_add_known(end_of(&ends->at[found], item, name), time));
}

/* The two ends are the file's, whichever report tells them, and are shown beside each. */
static pk_error *write_files(const struct totals *totals)
{
    const struct deriving *deriving = totals->deriving;
    const struct facts *facts = deriving->facts;
    struct trace_totals of_traces = facts_trace_totals(facts);
    AUTO(set_free) file_sums ends = {0};
    TRY_ALLOC(vec_extend(&ends, 1));
    ends.at[0].front_end = ends.at[0].back_end = UNKNOWN;
    FOR_IDS (id, facts->nodes)
        add_to_ends(deriving, &ends, totals->places[id].file, facts->nodes.at[id].item, node_times(facts, id).wall);
    FOR_IDS (id, of_traces)
        add_to_ends(deriving, &ends, facts->inputs.at[of_traces.at[id].input].path, of_traces.at[id].item,
                    of_traces.at[id].time);
    struct inserter rows = INSERTER(deriving, file_total);
    FOR_IDS (id, totals->files) {
        const struct file_sum *file = &totals->files.at[id];
        const struct file_sum *end = &ends.at[set_find(&ends, &(struct file_sum){.file = file->file})];
        INSERT(&rows, file_total, .id = id, .report = file->report, .input = file->file, .wall = file->times.wall,
               .user = file->times.user, .system = file->times.system, .front_end = end->front_end,
               .back_end = end->back_end);
    }
    return inserter_finish(&rows);
}

static int by_rank(const void *a, const void *b)
{
    const struct report *left = a, *right = b;
    if ((left->flags ^ right->flags) & ITEM_MAIN)
        return left->flags & ITEM_MAIN ? -1 : 1;
    if (left->times.wall != right->times.wall)
        return ORDER(right->times.wall, left->times.wall);
    return ORDER(left->title, right->title);
}

static pk_error *write_ranked(const struct totals *totals, const struct time_metric *metric)
{
    const struct deriving *deriving = totals->deriving;
    struct inserter rows = INSERTER(deriving, report);
    FOR_IDS (rank, totals->reports) {
        const struct report *report = &totals->reports.at[rank];
        INSERT(&rows, report, .title = report->title, .rank = rank, .nested = (report->flags & ITEM_NESTED) != 0,
               .total = total_in(report, metric));
    }
    TRY(inserter_finish(&rows));
    struct inserter measures = INSERTER(deriving, report_measure);
    FOR_IDS (rank, totals->reports) {
        const struct report *report = &totals->reports.at[rank];
        if (metric->user || metric->system)
            INSERT(&measures, report_measure, .title = report->title, .user = metric->user, .system = metric->system,
                   .thread_time = UNKNOWN);
        else if (report->has_threads)
            INSERT(&measures, report_measure, .title = report->title,
                   .thread_time = amount_capped_sum(total_in(report, metric), report->other_threads));
    }
    return inserter_finish(&measures);
}

pk_error *write_reports(const struct deriving *deriving, const struct place *places, struct file_filter *filter)
{
    AUTO(totals_free) struct totals totals = {.deriving = deriving, .places = places, .filter = filter};
    const struct time_metric *metric;
    TRY(time_metric_of(deriving->options, &metric));
    TRY(gather_files(&totals));
    if (filter->pattern.given && totals.files.len == 1)
        return errorf(PK_ERROR_USAGE, "--input '%s' matches no file; profkit passes --by input lists them",
                      deriving->options->input);
    add_threads(&totals);
    add_rows(&totals);
    array_sort(totals.reports.at + 1, totals.reports.len - 1, sizeof *totals.reports.at, by_rank);
    struct basis basis = time_basis(deriving, CONTENT_PASSES, 0, "seconds");
    if (totals.reports.len > 1) {
        TRY(check_metric(&totals, metric));
        basis.total = total_in(&totals.reports.at[1], metric);
        basis.metric = totals.reports.at[1].title;
    }
    TRY(write_ranked(&totals, metric));
    if (deriving->parts & PART_FILE_TOTALS)
        TRY(write_files(&totals));
    return write_basis(deriving, PART_PASSES, basis);
}
