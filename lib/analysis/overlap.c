#include "analysis/overlap.h"

#include "base/error.h"
#include "base/vec.h"

/* The order within one moment, in which a lane is freed before it is wanted. */
enum event_kind { EVENT_END, EVENT_INSTANT, EVENT_START };

struct event {
    int64_t time;
    uint32_t kind, interval;
};

struct sweep {
    struct overlap *overlap;
    int64_t now;
    uint32_t running;
    double share; /* of an interval that had run from the beginning */
    uint32_t *free_lanes, free_count;
};

static int by_time(const void *a, const void *b)
{
    const struct event *left = a, *right = b;
    if (left->time != right->time)
        return ORDER(left->time, right->time);
    return left->kind != right->kind ? ORDER(left->kind, right->kind) : ORDER(left->interval, right->interval);
}

static void take_event(struct sweep *sweep, struct event event, struct interval *interval)
{
    if (sweep->running) {
        sweep->overlap->busy += event.time - sweep->now;
        sweep->share += (double)(event.time - sweep->now) / sweep->running;
    }
    sweep->now = event.time;
    int64_t share = sweep->share < (double)sweep->overlap->busy ? (int64_t)sweep->share : sweep->overlap->busy;
    if (event.kind != EVENT_END) {
        interval->lane = sweep->free_count ? sweep->free_lanes[--sweep->free_count] : ++sweep->overlap->lanes;
        interval->weighted = -share;
        sweep->running++;
    }
    if (event.kind != EVENT_START) {
        sweep->free_lanes[sweep->free_count++] = interval->lane;
        interval->weighted += share;
        sweep->running--;
    }
}

bool overlap_measure(struct interval *intervals, size_t count, struct overlap *overlap)
{
    AUTO(arena_free) struct arena arena = {0};
    struct event *events = arena_array(&arena, 2 * count + 1, struct event);
    struct sweep sweep = {.overlap = overlap, .free_lanes = arena_array(&arena, count + 1, uint32_t)};
    if (!events || !sweep.free_lanes)
        return false;
    size_t event_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t start = intervals[i].start, duration = intervals[i].duration;
        events[event_count++] =
            (struct event){.time = start, .kind = duration ? EVENT_START : EVENT_INSTANT, .interval = i};
        if (duration)
            events[event_count++] = (struct event){.time = start + duration, .kind = EVENT_END, .interval = i};
    }
    array_sort(events, event_count, sizeof *events, by_time);
    *overlap = (struct overlap){0};
    for (size_t i = 0; i < event_count; i++)
        take_event(&sweep, events[i], &intervals[events[i].interval]);
    return true;
}
