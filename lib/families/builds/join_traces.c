/* A compiler's trace goes under the Ninja step that wrote it. Any other would add time that the last build did not
 * spend: it is of an earlier build, or of one of CMake's probes. */
#include "families/builds/joiner.h"
#include "families/builds/trace_tree.h"
#include "table/figures.h"

/* The traces by their paths, and by every end of those that follows a slash. */
struct trace_index {
    struct strings paths, ends;
    id_vec by_path, by_end; /* 0 where two traces have one end */
    struct text key;
};

struct step_joiner {
    struct joiner *joiner;
    struct trace_index index;
    bool *joined;        /* by trace */
    bool *is_beside;     /* by input: a log some of whose traces were found by its own directory */
    int64_t least;       /* the time that a branch of a trace needs */
    size_t count, stale; /* of those that were joined, and of those that were too old */
};

/* Without empty and "." parts, so that "./out//a.json" is "/out/a.json". */
static void add_plain_path(struct text *text, struct span path)
{
    while (path.len) {
        struct span part = span_until(&path, '/');
        if (part.len && !span_is(part, ".")) {
            text_char(text, '/');
            text_add(text, part);
        }
    }
}

static bool index_add(struct strings *keys, id_vec *traces, struct span key, uint32_t trace)
{
    bool is_new = !strings_find(keys, key);
    text_id id = strings_add(keys, key);
    if (!id || !vec_extend(traces, (size_t)id + 1))
        return false;
    traces->at[id] = is_new ? trace : 0;
    return true;
}

static pk_error *index_traces(const struct facts *facts, struct trace_index *index)
{
    struct traces traces = facts_traces(facts);
    FOR_IDS (id, traces) {
        index->key.len = 0;
        add_plain_path(&index->key, facts_text(facts, facts->inputs.at[traces.at[id].input].path));
        struct span path = text_span(&index->key);
        if (!span_take_end(&path, ".gz") && !span_take_end(&path, ".xz"))
            span_take_end(&path, ".zst");
        if (strings_find(&index->paths, path)) /* it was given twice */
            continue;
        TRY_ALLOC(!index->key.failed && index_add(&index->paths, &index->by_path, path, id));
        for (const char *slash; (slash = span_find(path, "/")); path = span_between(slash + 1, span_end(path)))
            TRY_ALLOC(index_add(&index->ends, &index->by_end, span_between(slash, span_end(path)), id));
    }
    return NULL;
}

static uint32_t index_find(const struct trace_index *index, bool by_end)
{
    text_id id = strings_find(by_end ? &index->ends : &index->paths, text_span(&index->key));
    return !id ? 0 : by_end ? index->by_end.at[id] : index->by_path.at[id];
}

/* clang replaces the output's last extension by ".json", and lld adds ".time-trace". */
static uint32_t find_trace(struct trace_index *index, const struct facts *facts, uint32_t step, bool by_end)
{
    struct span log = facts_text(facts, facts->inputs.at[facts->nodes.at[step].input].path);
    struct span output = facts_text(facts, node_item(facts, step)->name), base = span_base_name(output);
    index->key.len = 0;
    if (!by_end && !span_starts(output, "/"))
        add_plain_path(&index->key, span_between(log.at, span_base_name(log).at));
    add_plain_path(&index->key, output);
    size_t whole = index->key.len;
    text_put(&index->key, ".time-trace");
    uint32_t trace = index_find(index, by_end);
    const char *dot = span_find_last(base, ".");
    size_t extension = dot ? (size_t)(span_end(base) - dot) : 0;
    index->key.len = whole - (extension <= whole ? extension : 0);
    text_put(&index->key, ".json");
    return trace ? trace : index_find(index, by_end);
}

/* A file's time is that of the kernel's last tick, and an old Ninja has only its seconds. */
static bool is_stale(const struct trace *trace, const struct task_start *step, int64_t duration)
{
    int64_t reach = amount_capped_sum(duration, step->stamp % SECOND ? 20 * MILLISECOND : SECOND);
    if (trace->length > amount_capped_sum(duration, MILLISECOND))
        return true;
    return trace->start != UNKNOWN && step->stamp != UNKNOWN &&
           (trace->start > amount_capped_sum(step->stamp, reach) ||
            step->stamp > amount_capped_sum(trace->start, reach));
}

static bool is_step(const struct joiner *joiner, uint32_t node)
{
    const struct facts *facts = joiner->deriving->facts;
    return (facts->inputs.at[facts->nodes.at[node].input].flags & INPUT_NAMES_OUTPUTS) && joiner->branch_of[node] &&
           task_sources_counts(&joiner->sources, node);
}

/* The second round is for a log that was copied, or named in another way than its traces. */
static void join_steps(struct step_joiner *steps, bool by_end)
{
    struct joiner *joiner = steps->joiner;
    const struct facts *facts = joiner->deriving->facts;
    struct fact_rows starts = facts_rows(facts, &task_start_table);
    FOR_IDS (id, starts) {
        const struct task_start *step = (const struct task_start *)starts.at + id;
        bool *is_beside = &steps->is_beside[facts->nodes.at[step->node].input];
        uint32_t trace = is_step(joiner, step->node) && !(by_end && *is_beside)
                             ? find_trace(&steps->index, facts, step->node, by_end)
                             : 0;
        if (!trace || steps->joined[trace])
            continue;
        *is_beside |= !by_end;
        steps->joined[trace] =
            !is_stale(&facts_traces(facts).at[trace], step, facts_cost(facts, step->node, METRIC_TIME).total);
        steps->count += steps->joined[trace];
        steps->stale += !steps->joined[trace];
        if (steps->joined[trace])
            trace_tree_add(joiner->deriving, &joiner->branches, joiner->branch_of[step->node], &trace, 1, steps->least);
    }
}

static pk_error *note_left_out(const struct step_joiner *steps)
{
    AUTO(text_free) struct text text = {0};
    const struct facts *facts = steps->joiner->deriving->facts;
    struct traces traces = facts_traces(facts);
    uint32_t first = 1;
    while (first < traces.len && steps->joined[first])
        first++;
    if (first == traces.len)
        return NULL;
    figure_counted(&text, (int64_t)(traces.len - 1 - steps->count), "trace is", "traces are");
    text_printf(&text, " left out, as no step of the last build wrote %s%s",
                traces.len - steps->count > 2 ? "them, such as " : "it: ",
                facts_text(facts, facts->inputs.at[traces.at[first].input].path).at);
    if (steps->stale) {
        text_put(&text, "; ");
        figure_counted(&text, (int64_t)steps->stale, "step has", "steps have");
        text_put(&text, " only a stale one, as after a compiler cache's hit");
    }
    text_string(&text);
    TRY_ALLOC(!text.failed);
    note(steps->joiner->deriving->options, "%s; profkit passes shows them all", text.at);
    return NULL;
}

static pk_error *join_to_steps(struct step_joiner *steps)
{
    AUTO(arena_free) struct arena arena = {0};
    const struct facts *facts = steps->joiner->deriving->facts;
    steps->joined = arena_array(&arena, facts_traces(facts).len, bool);
    steps->is_beside = arena_array(&arena, facts->inputs.len, bool);
    TRY_ALLOC(steps->joined && steps->is_beside);
    TRY(index_traces(facts, &steps->index));
    join_steps(steps, false);
    join_steps(steps, true);
    TRY_ALLOC(!steps->index.key.failed);
    return note_left_out(steps);
}

static pk_error *merge_all(struct joiner *joiner)
{
    const struct facts *facts = joiner->deriving->facts;
    AUTO(vec_free) id_vec traces = {0};
    FOR_IDS (id, facts_traces(facts))
        TRY_ALLOC(vec_push(&traces, id));
    trace_tree_add(joiner->deriving, &joiner->branches, default_task(joiner), traces.at, traces.len,
                   trace_tree_least(facts));
    return NULL;
}

pk_error *join_traces(struct joiner *joiner)
{
    const struct facts *facts = joiner->deriving->facts;
    if (facts_traces(facts).len < 2)
        return NULL;
    if (!(facts_input_flags(facts, CONTENT_TASKS) & INPUT_NAMES_OUTPUTS))
        return merge_all(joiner);
    struct step_joiner steps = {.joiner = joiner, .least = trace_tree_least(facts)};
    pk_error *error = join_to_steps(&steps);
    strings_free(&steps.index.paths);
    strings_free(&steps.index.ends);
    vec_free(&steps.index.by_path);
    vec_free(&steps.index.by_end);
    text_free(&steps.index.key);
    return error;
}
