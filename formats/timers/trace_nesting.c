/* A trace's events as one tree. Nesting follows only from the intervals on one thread. The work of another thread is
 * put under the stage of the main thread that waited for it. */
#include "formats/timers/trace_events.h"

/* Stages lie no deeper than this, which bounds the search for one. */
enum { DEEPEST_STAGE = 6, DEEPEST_WITHOUT_DETAILS = 2, ROOT = 1 };

struct placed_event {
    uint32_t parent, item;
    int64_t start, end;
    int64_t duration; /* less than its interval, if that joins the parts of a split event */
    uint32_t depth, last_child;
    bool is_detail, in_function;
};

struct nesting {
    struct trace_events *trace;
    VEC(struct placed_event) placed;
    id_vec stages; /* the main thread's, by start */
    uint32_t open; /* the innermost event that has not ended */
    uint32_t base; /* the event that the present thread's outermost one is under */
};

static uint32_t stage_around(const struct nesting *nesting, const struct event *event)
{
    const struct placed_event *placed = nesting->placed.at;
    size_t low = 0, high = nesting->stages.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (placed[nesting->stages.at[middle]].start <= event->start)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t id = low ? nesting->stages.at[low - 1] : ROOT;
    while (id != ROOT && placed[id].end < event->end)
        id = placed[id].parent;
    return id;
}

/* The parser reads a token ahead, so an include can start just before a declaration ends. It is no part of that. */
static void close_events_before(struct nesting *nesting, const struct event *event, bool is_include)
{
    for (struct placed_event *open; nesting->open != nesting->base; nesting->open = open->parent) {
        open = &nesting->placed.at[nesting->open];
        if (open->end <= event->start)
            continue;
        if (!is_include || !open->is_detail || event->end <= open->end)
            return;
        open->duration -= open->end - event->start;
        open->end = event->start;
    }
}

static void open_event(struct nesting *nesting, const struct event *event, struct placed_event child)
{
    struct placed_event *parent = &nesting->placed.at[nesting->open];
    uint32_t id = (uint32_t)nesting->placed.len;
    child.parent = nesting->open;
    child.start = event->start;
    child.end = amount_max(amount_min(event->end, parent->end), event->start);
    child.duration = child.end - child.start;
    child.depth = parent->depth + 1;
    child.in_function |= parent->in_function;
    struct placed_event *previous = &nesting->placed.at[parent->last_child];
    if (nesting->trace->types.at[event->type].is_split && !event->thread && previous->item == child.item) {
        previous->duration += child.duration;
        previous->end = child.end;
        nesting->open = parent->last_child;
        return;
    }
    parent->last_child = id;
    bool is_stage = !event->thread && !event->subject && child.depth <= DEEPEST_STAGE;
    if (builder_allocated(nesting->trace->builder,
                          vec_push(&nesting->placed, child) && (!is_stage || vec_push(&nesting->stages, id))))
        nesting->open = id;
}

static void place_event(struct nesting *nesting, const struct event *event)
{
    const struct event_type *type = &nesting->trace->types.at[event->type];
    close_events_before(nesting, event, type->role == ROLE_INCLUDE);
    if (event->thread && nesting->open == nesting->base)
        nesting->open = nesting->base = stage_around(nesting, event);
    if (!nesting->trace->keeps_details &&
        (type->role != ROLE_PASS || nesting->placed.at[nesting->open].depth >= DEEPEST_WITHOUT_DETAILS))
        return;
    if (type->role != ROLE_PASS && type->role != ROLE_WRAPPER) {
        open_event(nesting, event,
                   (struct placed_event){.item = event->subject ? event->subject : type->item,
                                         .is_detail = type->role == ROLE_DETAIL});
        return;
    }
    if (event->subject && !nesting->placed.at[nesting->open].in_function)
        open_event(nesting, event, (struct placed_event){.item = event->subject, .in_function = true});
    if (type->role == ROLE_PASS)
        open_event(nesting, event, (struct placed_event){.item = type->item});
}

static void place_events(struct nesting *nesting, int64_t length, text_id process)
{
    struct trace_events *trace = nesting->trace;
    const struct event *events = trace->events.at;
    bool has_root = trace->events.len && !events->thread && trace->types.at[events->type].role == ROLE_PASS;
    struct item whole = {.kind = ITEM_PASS, .name = process, .group = trace->report};
    nesting->placed.at[ROOT] = (struct placed_event){
        .item = has_root ? trace->types.at[events->type].item : builder_item(trace->builder, whole),
        .end = INT64_MAX,
        .duration = length,
    };
    for (size_t i = has_root; i < trace->events.len && !builder_failed(trace->builder); i++) {
        if (i && events[i].thread != events[i - 1].thread)
            nesting->open = nesting->base = ROOT;
        place_event(nesting, &events[i]);
    }
}

uint32_t trace_add_nesting(struct trace_events *trace, int64_t length, text_id process)
{
    struct nesting nesting = {.trace = trace, .open = ROOT, .base = ROOT};
    uint32_t root = 0;
    if (builder_allocated(trace->builder, vec_extend(&nesting.placed, ROOT + 1)))
        place_events(&nesting, length, process);
    for (size_t id = ROOT; id < nesting.placed.len && !builder_failed(trace->builder); id++) {
        const struct placed_event *placed = &nesting.placed.at[id];
        struct trace_event event = {.parent = placed->parent ? root + placed->parent - ROOT : 0,
                                    .item = placed->item,
                                    .duration = placed->duration};
        uint32_t added = builder_trace_event(trace->builder, event);
        root = root ? root : added;
    }
    vec_free(&nesting.placed);
    vec_free(&nesting.stages);
    return root;
}
