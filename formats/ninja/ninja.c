/* The two readers, and the joining of each log to its graph. */
#include "formats/ninja/ninja.h"

#include "io/files.h"

#include <stdlib.h>

#define MAKE_GRAPH "run ninja -t graph again in its directory, with the targets that were built"

static pk_error *kept_inputs(struct reading *reading, struct ninja_inputs **inputs, const char **path)
{
    if (!*reading->kept)
        *reading->kept = calloc(1, sizeof **inputs);
    TRY_ALLOC(*inputs = *reading->kept);
    TRY_ALLOC(*path = arena_copy(&(*inputs)->paths, span_of(reading->path)));
    return NULL;
}

static void ninja_drop(void *kept)
{
    struct ninja_inputs *inputs = kept;
    for (size_t i = 0; i < inputs->builds.len; i++) {
        task_list_free(&inputs->builds.at[i].tasks);
        strings_free(&inputs->builds.at[i].outputs);
        vec_free(&inputs->builds.at[i].made);
    }
    for (size_t i = 0; i < inputs->graphs.len; i++)
        ninja_graph_free(&inputs->graphs.at[i]);
    vec_free(&inputs->builds);
    vec_free(&inputs->graphs);
    arena_free(&inputs->paths);
    free(inputs);
}

/* Whether a directory's search came upon the log of a build within another: one of CMake's probes, or a step of the
 * outer build such as an ExternalProject. The outer log has that time already. */
static pk_error *is_inner_log(const struct reading *reading, bool *inner)
{
    AUTO(text_free) struct text outer = {0};
    struct span directory = path_directory(span_of(reading->path));
    size_t searched = strlen(reading->origin);
    *inner = false;
    while (!*inner && strcmp(reading->path, reading->origin) != 0 && !span_is(directory, ".") &&
           directory.len > (strcmp(reading->origin, ".") == 0 ? 0 : searched)) {
        directory = path_directory(directory);
        *inner = path_is_file(path_join(&outer, directory, span_of(".ninja_log")));
        TRY_ALLOC(!outer.failed);
    }
    return NULL;
}

static pk_error *read_log(struct reading *reading)
{
    struct ninja_inputs *inputs;
    struct ninja_build build = {0};
    bool inner;
    TRY(is_inner_log(reading, &inner));
    if (inner)
        return NULL;
    TRY(kept_inputs(reading, &inputs, &build.path));
    TRY_ALLOC(vec_push(&inputs->builds, build));
    return ninja_log_read(reading, &inputs->builds.at[inputs->builds.len - 1]);
}

static pk_error *read_graph(struct reading *reading)
{
    struct ninja_inputs *inputs;
    struct ninja_graph graph = {0};
    TRY(kept_inputs(reading, &inputs, &graph.path));
    TRY_ALLOC(vec_push(&inputs->graphs, graph));
    return ninja_graph_read(reading, &inputs->graphs.at[inputs->graphs.len - 1]);
}

/* A log's steps, as they are found in a graph. */
struct match {
    const struct ninja_graph *graph;
    id_vec vertex_of; /* by step; 0 if it is not there */
    size_t found;
};

static void match_free(struct match *match)
{
    vec_free(&match->vertex_of);
}

static pk_error *match_steps(const struct ninja_build *build, const struct ninja_graph *graph, struct match *match)
{
    AUTO(text_free) struct text scratch = {0};
    match_free(match);
    *match = (struct match){.graph = graph};
    TRY_ALLOC(vec_extend(&match->vertex_of, build->tasks.times.len));
    for (size_t i = 0; i < build->made.len && !graph->damage; i++) {
        uint32_t *vertex = &match->vertex_of.at[build->made.at[i].step];
        if (!*vertex) {
            *vertex = ninja_graph_step(graph, strings_get(&build->outputs, build->made.at[i].name), &scratch);
            match->found += *vertex != 0;
        }
    }
    TRY_ALLOC(!scratch.failed);
    return NULL;
}

/* The graph that has most of the log's steps; of equals, the one beside it. */
static pk_error *choose_graph(const struct ninja_inputs *inputs, const struct ninja_build *build, struct match *best)
{
    for (size_t i = 0; i < inputs->graphs.len; i++) {
        AUTO(match_free) struct match match = {0};
        TRY(match_steps(build, &inputs->graphs.at[i], &match));
        bool beside = span_equal(path_directory(span_of(match.graph->path)), path_directory(span_of(build->path)));
        if (!best->graph || match.found > best->found || (match.found == best->found && beside)) {
            struct match worse = *best;
            *best = match;
            match = worse;
        }
    }
    return NULL;
}

/* The steps that ran take the first numbers. Vertex v of the graph is otherwise v plus their count. */
static pk_error *renumber(const struct match *match, struct task_graph *numbered)
{
    AUTO(arena_free) struct arena arena = {0};
    const struct ninja_graph *graph = match->graph;
    uint32_t steps = (uint32_t)match->vertex_of.len, *numbers = arena_array(&arena, graph->vertices.len, uint32_t);
    TRY_ALLOC(numbers && vec_reserve(&numbered->edges, graph->edges.len));
    for (uint32_t vertex = 0; vertex < graph->vertices.len; vertex++)
        numbers[vertex] = steps + vertex;
    for (uint32_t step = 0; step < steps; step++)
        numbers[match->vertex_of.at[step]] = step;
    for (size_t i = 0; i < graph->edges.len; i++)
        numbered->edges.at[numbered->edges.len++] = (struct precedence){.before = numbers[graph->edges.at[i].before],
                                                                        .after = numbers[graph->edges.at[i].after]};
    numbered->vertices = steps + (uint32_t)graph->vertices.len;
    return NULL;
}

static void warn_of_verdict(const struct ninja_build *build, const struct match *match, struct graph_verdict verdict)
{
    size_t steps = match->vertex_of.len;
    uint32_t vertex = verdict.vertex < steps ? match->vertex_of.at[verdict.vertex] : verdict.vertex - (uint32_t)steps;
    struct span name = ninja_graph_name(match->graph, vertex);
    if (verdict.kind == GRAPH_HAS_CYCLE)
        builder_warn(build->tasks.builder, build->tasks.input,
                     "%s: the graph has a cycle through %.*s, and is not used; " MAKE_GRAPH, match->graph->path,
                     SPAN_SHOWN(name));
    else
        builder_warn(build->tasks.builder, build->tasks.input,
                     "%s: the graph does not belong to %s, where %.*s starts before its inputs are made, and is not "
                     "used; " MAKE_GRAPH,
                     match->graph->path, build->path, SPAN_SHOWN(name));
}

static pk_error *use_graph(struct reading *reading, struct ninja_build *build, const struct match *match)
{
    struct task_graph numbered = {.check_order = true};
    size_t steps = match->vertex_of.len;
    pk_error *error = renumber(match, &numbered);
    struct graph_verdict verdict = task_list_finish(&build->tasks, error ? NULL : &numbered, build->known_steps);
    vec_free(&numbered.edges);
    if (verdict.kind != GRAPH_USED)
        warn_of_verdict(build, match, verdict);
    else if (match->found < steps && !error)
        note(reading->options,
             "%s lacks %zu of the %zu steps of %s; they are taken to wait for nothing, so their slack may be "
             "too large; " MAKE_GRAPH,
             match->graph->path, steps - match->found, steps, build->path);
    return error;
}

/* Of several logs, one may simply have no graph. */
static pk_error *finish_build(struct reading *reading, const struct ninja_inputs *inputs, struct ninja_build *build)
{
    AUTO(match_free) struct match match = {0};
    size_t steps = build->tasks.times.len;
    TRY(choose_graph(inputs, build, &match));
    if (match.graph && 2 * match.found >= steps)
        return use_graph(reading, build, &match);
    task_list_finish(&build->tasks, NULL, build->known_steps);
    if (match.graph && match.graph->damage)
        builder_warn(reading->builder, build->tasks.input, "%s:%" PRIu64 ": %s, so the graph is not used; " MAKE_GRAPH,
                     match.graph->path, match.graph->damaged_line, match.graph->damage);
    else if (match.graph && inputs->graphs.len >= inputs->builds.len)
        builder_warn(
            reading->builder, build->tasks.input,
            "%s: the graph does not belong to %s, as it has %zu of its %zu steps, and is not used; " MAKE_GRAPH,
            match.graph->path, build->path, match.found, steps);
    return NULL;
}

static pk_error *ninja_finish(struct reading *reading)
{
    struct ninja_inputs *inputs = *reading->kept;
    for (size_t i = 0; i < inputs->builds.len; i++) {
        if (inputs->builds.at[i].tasks.times.len)
            TRY(finish_build(reading, inputs, &inputs->builds.at[i]));
        TRY(error_at(builder_check(reading->builder), "%s", inputs->builds.at[i].path));
    }
    if (!inputs->builds.len && builder_facts(reading->builder)->inputs.len == 1)
        return errorf(PK_ERROR_INPUT, "%s: a Ninja graph has no times; name the build's .ninja_log with it",
                      inputs->graphs.at[0].path);
    if (!inputs->builds.len)
        note(reading->options, "%s is not used, as no .ninja_log was read", inputs->graphs.at[0].path);
    return NULL;
}

static enum bid log_bid(const struct peek *peek)
{
    return ninja_log_recognise(peek->text) ? BID_LIKELY : BID_NONE;
}

/* A companion is also asked for by its bytes alone. */
static enum bid graph_bid(const struct peek *peek)
{
    bool is_text = peek->text.len || !memchr(peek->bytes.at, '\0', peek_opening(peek->bytes).len);
    return is_text && ninja_graph_recognise(peek->text.len ? peek->text : peek->bytes) ? BID_LIKELY : BID_NONE;
}

const struct reader ninja_log_reader = {
    .formats = FORMAT_BIT(FORMAT_NINJA), .bid = log_bid, .read = read_log, .finish = ninja_finish, .drop = ninja_drop};

/* It serves --format ninja too. */
const struct reader ninja_graph_reader = {.formats = FORMAT_BIT(FORMAT_NINJA) | FORMAT_BIT(FORMAT_NINJA_GRAPH),
                                          .is_companion = true,
                                          .is_searched_for = true,
                                          .bid = graph_bid,
                                          .read = read_graph,
                                          .finish = ninja_finish,
                                          .drop = ninja_drop};
