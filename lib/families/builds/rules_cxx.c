/* C and C++, from the traces of clang and lld. The cures are those of the manuals of CMake and of ThinLTO. */
#include "base/paths.h"
#include "families/builds/rules.h"
#include "families/builds/trace_sums.h"

enum { HEAVY_PERCENT = 25, LEAST_GAIN = SECOND, REPEATED_IN = 3, MOST_NAMED = 3 };

static int64_t time_in_traces(const struct facts *facts)
{
    struct traces traces = facts_traces(facts);
    int64_t total = 0;
    FOR_IDS (id, traces)
        total = amount_capped_sum(total, traces.at[id].thread_time);
    return total;
}

static double share_of_traces(const struct advisor *advisor, int64_t time)
{
    return percent_of((double)time, (double)time_in_traces(advisor->facts));
}

static bool is_heavy(const struct advisor *advisor, int64_t time)
{
    return time >= LEAST_GAIN && share_of_traces(advisor, time) > HEAVY_PERCENT;
}

static int64_t wall_of(const struct query *rows, const struct row *row)
{
    double seconds = row_number(rows, row, "wall_s");
    return seconds < 9e9 ? (int64_t)(seconds * SECOND) : INT64_MAX;
}

static bool is_named(const struct facts *facts, struct trace_event event, const char *name)
{
    return span_is(facts_text(facts, facts->items.at[event.item].name), name);
}

struct header_use {
    uint32_t item;
    uint32_t files, last_trace;
    int64_t outermost; /* its time where no other repeated header brought it in */
};

struct repeats {
    SET(struct header_use, 1) headers;
    int64_t parsing;  /* the repeated headers, with nothing counted twice */
    int64_t deferred; /* the templates that the same files instantiate at their ends */
    size_t files;
};

static void repeats_free(struct repeats *repeats)
{
    set_free(&repeats->headers);
}

static pk_error *count_files(const struct facts *facts, struct repeats *repeats)
{
    struct traces traces = facts_traces(facts);
    struct trace_event_rows events = facts_trace_events(facts);
    TRY_ALLOC(vec_extend(&repeats->headers, 1));
    FOR_IDS (trace, traces)
        FOR_TRACE_EVENTS (id, events, &traces.at[trace]) {
            if (subject_of(facts, &facts->items.at[events.at[id].item]) != SUBJECT_HEADER)
                continue;
            uint32_t found = set_add(&repeats->headers, &(struct header_use){.item = events.at[id].item});
            TRY_ALLOC(found);
            repeats->headers.at[found].files += repeats->headers.at[found].last_trace != trace;
            repeats->headers.at[found].last_trace = trace;
        }
    return NULL;
}

/* The events inside one follow it, and their parents are no earlier than it. */
static void add_repeats(const struct facts *facts, const struct trace *trace, struct repeats *repeats)
{
    struct trace_event_rows events = facts_trace_events(facts);
    uint32_t inside = 0;
    int64_t parsing = 0, deferred = 0;
    FOR_TRACE_EVENTS (id, events, trace) {
        struct trace_event event = events.at[id];
        if (inside && event.parent >= inside)
            continue;
        struct header_use *use =
            &repeats->headers.at[set_find(&repeats->headers, &(struct header_use){.item = event.item})];
        inside = use->files >= REPEATED_IN ? id : 0;
        if (inside) {
            use->outermost = amount_capped_sum(use->outermost, event.duration);
            parsing = amount_capped_sum(parsing, event.duration);
        } else if (is_named(facts, event, "PerformPendingInstantiations")) {
            deferred = amount_capped_sum(deferred, event.duration);
        }
    }
    repeats->parsing = amount_capped_sum(repeats->parsing, parsing);
    repeats->deferred = amount_capped_sum(repeats->deferred, parsing ? deferred : 0);
    repeats->files += parsing > 0;
}

static pk_error *find_repeats(const struct facts *facts, struct repeats *repeats)
{
    struct traces traces = facts_traces(facts);
    TRY(count_files(facts, repeats));
    FOR_IDS (id, traces)
        add_repeats(facts, &traces.at[id], repeats);
    return NULL;
}

static int costliest_first(const void *a, const void *b)
{
    const struct header_use *left = a, *right = b;
    return left->outermost != right->outermost ? ORDER(right->outermost, left->outermost)
                                               : ORDER(left->item, right->item);
}

/* As CMake takes it: a standard header by its name, and any other by its path. */
static const char *header_for_cmake(struct advisor *advisor, struct span path)
{
    struct span name = span_base_name(path);
    if (path_is_system(path) && span_find(path, "/c++/") && !span_find(name, "."))
        return advisor_text(advisor, "<%s>", name.at);
    return span_find(path, " ") ? advisor_text(advisor, "\"%s\"", path.at) : path.at;
}

/* A precompiled header also holds the instances that the headers ask for, which a trace has at the file's end. */
pk_error *find_repeated_headers(struct advisor *advisor)
{
    const struct facts *facts = advisor->facts;
    AUTO(repeats_free) struct repeats repeats = {0};
    TRY(find_repeats(facts, &repeats));
    if (!is_heavy(advisor, repeats.parsing))
        return NULL;
    struct header_use *headers = repeats.headers.at + 1;
    array_sort(headers, repeats.headers.len - 1, sizeof *headers, costliest_first);
    const char *list = "", *first = facts_text(facts, facts->items.at[headers->item].name).at;
    for (size_t i = 0; i < MOST_NAMED && i + 1 < repeats.headers.len; i++)
        if (!i || headers[i].outermost >= repeats.parsing / 10)
            list = advisor_text(advisor, "%s %s", list,
                                header_for_cmake(advisor, facts_text(facts, facts->items.at[headers[i].item].name)));
    advise(advisor,
           (struct finding){
               .subject = first,
               .at_most_percent = share_of_traces(advisor, amount_capped_sum(repeats.parsing, repeats.deferred)),
               .evidence =
                   advisor_text(advisor,
                                "%s files parse the same headers again, for %s of the %s, and then spend "
                                "%s on templates. %s alone takes %s in %s files.",
                                advisor_count(advisor, (double)repeats.files), advisor_time(advisor, repeats.parsing),
                                advisor_time(advisor, time_in_traces(facts)), advisor_time(advisor, repeats.deferred),
                                span_base_name(span_of(first)).at, advisor_time(advisor, headers->outermost),
                                advisor_count(advisor, headers->files)),
               .advice = advisor_text(advisor,
                                      "Precompile them with target_precompile_headers(TARGET PRIVATE%s), or "
                                      "compile the files in batches with -DCMAKE_UNITY_BUILD=ON.",
                                      list)});
    return NULL;
}

/* What goes into a precompiled header is meant to be heavy. */
static bool can_be_cut(const struct query *includes, const struct row *row)
{
    struct span chain = row_text(includes, row, "chain"), source = span_until(&chain, '>');
    return row_number(includes, row, "in_system") == 0 && !span_find(source, "pch");
}

/* Every small file is mostly headers, so the include must be slow in itself. */
pk_error *find_heavy_include(struct advisor *advisor)
{
    static const struct rows_wanted wanted = {
        .view = "passes", .by = "include", .columns = "includer in_system count wall_s chain"};
    const struct query *includes;
    const struct row *best = NULL;
    AUTO(repeats_free) struct repeats repeats = {0};
    TRY(find_repeats(advisor->facts, &repeats));
    if (is_heavy(advisor, repeats.parsing))
        return NULL;
    TRY(advisor_rows(advisor, &wanted, &includes));
    FOR_ROWS (row, includes->table) /* the least of the heavy ones is the deepest, and so the narrowest change */
        if (can_be_cut(includes, row) && is_heavy(advisor, wall_of(includes, row)) &&
            (!best || wall_of(includes, row) < wall_of(includes, best)))
            best = row;
    if (!best)
        return NULL;
    struct span header = row_text(includes, best, "header"), includer = row_text(includes, best, "includer");
    advise(advisor,
           (struct finding){
               .subject = header.at,
               .at_most_percent = share_of_traces(advisor, wall_of(includes, best)),
               .evidence = advisor_text(advisor, "Including %s takes %s of the %s, by way of %s.",
                                        span_base_name(header).at, advisor_time(advisor, wall_of(includes, best)),
                                        advisor_time(advisor, time_in_traces(advisor->facts)),
                                        row_text(includes, best, "chain").at),
               .advice = advisor_text(advisor,
                                      "If %s can do with a declaration or a smaller header, remove its #include "
                                      "of %s, and move the code that needs it to one source file.",
                                      includer.at, span_base_name(header).at)});
    return NULL;
}

pk_error *find_heavy_template(struct advisor *advisor)
{
    static const struct rows_wanted wanted = {.view = "passes", .by = "template", .columns = "count wall_s"};
    const struct query *sets;
    const struct row *best = NULL;
    TRY(advisor_rows(advisor, &wanted, &sets));
    FOR_ROWS (row, sets->table)
        best = row_with_more(sets, best, row, "wall_s");
    if (!is_heavy(advisor, wall_of(sets, best)))
        return NULL;
    advise(advisor,
           (struct finding){
               .subject = row_text(sets, best, "name").at,
               .at_most_percent = share_of_traces(advisor, wall_of(sets, best)),
               .evidence = advisor_text(advisor, "Instantiating %s takes %s of the %s, in %s of the trace's events.",
                                        row_text(sets, best, "name").at, advisor_time(advisor, wall_of(sets, best)),
                                        advisor_time(advisor, time_in_traces(advisor->facts)),
                                        advisor_count(advisor, row_number(sets, best, "count"))),
               .advice = advisor_text(advisor,
                                      "If several files need the same instance, such as %.200s, declare it extern "
                                      "template and instantiate it in one. Otherwise move what does not depend "
                                      "on the arguments out of the template.",
                                      row_text(sets, best, "detail").at)});
    return NULL;
}

pk_error *find_heavy_function(struct advisor *advisor)
{
    static const struct rows_wanted wanted = {.view = "passes", .by = "detail", .columns = "wall_s"};
    const struct query *details;
    const struct row *best = NULL;
    int64_t time = 0;
    TRY(advisor_rows(advisor, &wanted, &details));
    FOR_ROWS (row, details->table)
        if (span_among(row_text(details, row, "name"), "Optimizer OptFunction"))
            best = row_with_more(details, best, row, "wall_s");
    struct span function = row_text(details, best, "detail");
    FOR_ROWS (row, details->table)
        if (span_among(row_text(details, row, "name"), "Optimizer OptFunction") &&
            span_equal(row_text(details, row, "detail"), function))
            time = amount_capped_sum(time, wall_of(details, row));
    if (!is_heavy(advisor, time))
        return NULL;
    const char *name = advisor_brief_name(advisor, function);
    advise(advisor,
           (struct finding){
               .subject = function.at,
               .at_most_percent = share_of_traces(advisor, time),
               .evidence =
                   advisor_text(advisor, "Optimising %s and generating its code take %s of the %s.", name,
                                advisor_time(advisor, time), advisor_time(advisor, time_in_traces(advisor->facts))),
               .advice = advisor_text(advisor,
                                      "Split %s, or mark what is inlined into it __attribute__((noinline)). If its "
                                      "own speed does not matter, mark it __attribute__((optnone)).",
                                      name)});
    return NULL;
}

/* ThinLTO has a thread for each job, and so shows in a trace as several. */
pk_error *find_full_lto(struct advisor *advisor)
{
    const struct facts *facts = advisor->facts;
    struct traces traces = facts_traces(facts);
    struct trace_event_rows events = facts_trace_events(facts);
    FOR_IDS (at, traces) {
        const struct trace *trace = &traces.at[at];
        int64_t time = 0;
        FOR_TRACE_EVENTS (id, events, trace)
            if (trace->threads == 1 && is_named(facts, events.at[id], "LTO"))
                time = amount_capped_sum(time, events.at[id].duration);
        if (time < trace->length / 2 || !is_heavy(advisor, time))
            continue;
        const char *path = facts_text(facts, facts->inputs.at[trace->input].path).at;
        advise(advisor,
               (struct finding){
                   .subject = path,
                   .at_most_percent = share_of_traces(advisor, time),
                   .evidence = advisor_text(advisor, "LTO takes %s of the link's %s in %s, on one thread.",
                                            advisor_time(advisor, time), advisor_time(advisor, trace->length), path),
                   .advice = "Compile and link with -flto=thin, and link with -Wl,--thinlto-cache-dir=DIR, so that "
                             "the work is shared among the cores and reused by the next link."});
    }
    return NULL;
}
