/* A trace's length, and its time for each name. Neither its events nor its totals give that alone. Short events are
 * dropped, so only a total has them. But from clang 19 a total leaves out an event that ends while an include is open,
 * and most includes. Both are lower bounds, so the larger is taken. */
#include "formats/timers/trace_events.h"

/* The time that some events of one thread cover. They are added in the order of their starts. */
struct coverage {
    uint32_t thread;
    int64_t until;
    int64_t time, outermost;
};

static void cover(struct coverage *coverage, const struct event *event)
{
    if (!coverage->outermost || coverage->thread != event->thread || event->start >= coverage->until) {
        coverage->thread = event->thread;
        coverage->until = event->start;
        coverage->outermost++;
    }
    if (event->end > coverage->until) {
        coverage->time = amount_capped_sum(coverage->time, event->end - coverage->until);
        coverage->until = event->end;
    }
}

static inline int parents_first(const void *a, const void *b)
{
    const struct event *left = a, *right = b;
    if (left->thread != right->thread)
        return ORDER(left->thread, right->thread);
    if (left->start != right->start)
        return ORDER(left->start, right->start);
    return left->end != right->end ? ORDER(right->end, left->end) : ORDER(right->order, left->order);
}

/* LLVM writes an event when it ends, so each has only to move in front of those inside it. Insertion does that in a
 * fraction of qsort()'s time, and gives way to it for events in another order. */
static void sort_parents_first(struct event *events, size_t count)
{
    enum { MOVES_FOR_EACH = 64 };
    size_t moves = 0, sorted = 0;
    for (; sorted < count && moves / MOVES_FOR_EACH < count; sorted++) {
        struct event event = events[sorted];
        size_t at = sorted;
        for (; at && parents_first(&event, &events[at - 1]) < 0; at--)
            events[at] = events[at - 1];
        events[at] = event;
        moves += sorted - at;
    }
    if (sorted < count)
        array_sort(events, count, sizeof *events, parents_first);
}

/* Gives the time from the first start to the last end. */
static int64_t sort_events(struct trace_events *trace)
{
    struct event *events = trace->events.at;
    int64_t start = INT64_MAX, end = 0;
    uint32_t main_thread = 0;
    for (size_t i = 0; i < trace->events.len; i++) {
        start = amount_min(start, events[i].start);
        end = amount_max(end, events[i].end);
    }
    for (size_t i = 0; i < trace->events.len; i++)
        if (events[i].start == start && events[i].end == end)
            main_thread = events[i].thread;
    for (size_t i = 0; i < trace->events.len; i++)
        if (events[i].thread == main_thread)
            events[i].thread = 0;
    sort_parents_first(events, trace->events.len);
    return amount_max(end - start, 0);
}

/* An event's ends are each cut to a microsecond, and a total only once. A wrapper that its total left out ran on into
 * an include, so its length is no better a figure. */
static bool exceeds_total(const struct event_type *type, struct coverage coverage)
{
    return type->stated.total == UNKNOWN ||
           (type->role != ROLE_WRAPPER && coverage.time - coverage.outermost * MICROSECOND > type->stated.total);
}

struct trace trace_measure(struct trace_events *trace)
{
    struct trace measured = {.length = sort_events(trace), .threads = 1};
    const struct event *events = trace->events.at;
    struct coverage busy = {0};
    for (size_t i = 0; i < trace->events.len; i++) {
        measured.threads += i && events[i].thread != events[i - 1].thread;
        cover(&busy, &events[i]);
    }
    if (trace->events.len && !events->thread) { /* so that the root's row is exactly the whole */
        const struct event_type *root = &trace->types.at[events->type];
        if (!exceeds_total(root, (struct coverage){.time = measured.length, .outermost = 1}))
            measured.length = amount_min(measured.length, root->stated.total);
    }
    for (size_t id = 1; measured.threads == 1 && id < trace->types.len; id++)
        measured.length = amount_max(measured.length, trace->types.at[id].stated.total);
    measured.thread_time = measured.threads == 1 ? measured.length : busy.time;
    for (size_t id = 1; id < trace->types.len; id++)
        measured.thread_time = amount_max(measured.thread_time, trace->types.at[id].stated.total);
    return measured;
}

void trace_add_totals(struct trace_events *trace, uint32_t input)
{
    struct builder *builder = trace->builder;
    AUTO(vec_free) VEC(struct coverage) covered = {0};
    if (!builder_allocated(builder, vec_extend(&covered, trace->types.len) && covered.at))
        return;
    for (size_t i = 0; i < trace->events.len; i++)
        cover(&covered.at[trace->events.at[i].type], &trace->events.at[i]);
    FOR_IDS (id, trace->types) {
        const struct event_type *type = &trace->types.at[id];
        struct coverage coverage = covered.at[id];
        if (!coverage.outermost && type->stated.total == UNKNOWN)
            continue;
        struct tally time = {
            .count = type->is_split ? 1 : amount_max(type->stated.count, coverage.outermost),
            .total = exceeds_total(type, coverage) ? coverage.time : type->stated.total,
            .min = UNKNOWN,
            .max = UNKNOWN,
        };
        if (input)
            builder_trace_total(
                builder,
                (struct trace_total){.input = input, .item = type->item, .count = time.count, .time = time.total});
        else
            builder_cost(builder, builder_node(builder, (struct node){.item = type->item}), METRIC_TIME, time);
    }
}
