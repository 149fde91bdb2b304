#include "families/builds/trace_tree.h"

#include "families/builds/trace_sums.h"

/* Each row has the path to it, so a recursive template would cost the square of its depth. */
enum { MOST_LEVELS = 64, LEVELS_ALWAYS_KEPT = 2, MOST_ROWS_OF_A_LEVEL = 10000 };

struct merged_event {
    uint32_t parent, item;
    uint32_t depth;
    uint32_t branch; /* once it has one */
    int64_t count, total;
    int64_t in_children;
    struct apportioner children; /* its time, for children that have more */
};

typedef SET(struct merged_event, 2) merged_events;

int64_t trace_tree_least(const struct facts *facts)
{
    struct traces traces = facts_traces(facts);
    int64_t total = 0;
    FOR_IDS (id, traces)
        total = amount_capped_sum(total, traces.at[id].length);
    return total / MOST_ROWS_OF_A_LEVEL;
}

static void merge(const struct deriving *deriving, const struct trace *trace, merged_events *merged)
{
    struct trace_event_rows events = facts_trace_events(deriving->facts);
    AUTO(vec_free) id_vec ids = {0}; /* by event, from the root on; 0 for one that lies too deep */
    FOR_TRACE_EVENTS (id, events, trace) {
        struct merged_event key = {.item = events.at[id].item};
        uint32_t found = 0;
        if (ids.len) {
            key.parent = ids.at[events.at[id].parent - trace->root];
            key.depth = key.parent ? merged->at[key.parent].depth + 1 : MOST_LEVELS;
        }
        if (!builder_allocated(deriving->builder,
                               (key.depth == MOST_LEVELS || (found = set_add(merged, &key))) && vec_push(&ids, found)))
            return;
        if (found) {
            merged->at[found].count++;
            builder_fits(deriving->builder, amount_add(&merged->at[found].total, events.at[id].duration));
        }
    }
}

/* The threads that a stage waits for have more time than the stage. They share its time, so that the tree adds up.
 * Says whether any had to. */
static bool fit_children(merged_events *merged)
{
    bool shared = false;
    for (size_t id = merged->len; id-- > 1;) {
        struct merged_event *parent = &merged->at[merged->at[id].parent];
        parent->in_children = amount_capped_sum(parent->in_children, merged->at[id].total);
    }
    FOR_IDS (id, *merged) {
        struct merged_event *event = &merged->at[id];
        int64_t measured = event->total;
        if (event->parent)
            event->total = apportion(&merged->at[event->parent].children, measured);
        event->children =
            (struct apportioner){.amount = event->total, .weight = amount_max(measured, event->in_children)};
        shared |= event->in_children - measured > MILLISECOND;
    }
    return shared;
}

static text_id kind_of(const struct deriving *deriving, const struct item *item)
{
    static const char *const kinds[] = {
        [SUBJECT_NONE] = "pass",         [SUBJECT_HEADER] = "header", [SUBJECT_INSTANCE] = "template",
        [SUBJECT_TEMPLATE] = "template", [SUBJECT_CLASS] = "class",   [SUBJECT_FUNCTION] = "function"};
    return builder_string(deriving->builder, kinds[subject_of(deriving->facts, item)]);
}

void trace_tree_add(const struct deriving *deriving, tree *branches, uint32_t parent, const uint32_t *traces,
                    size_t count, int64_t least)
{
    AUTO(set_free) merged_events merged = {0};
    for (size_t i = 0; i < count; i++)
        merge(deriving, &facts_traces(deriving->facts).at[traces[i]], &merged);
    if (fit_children(&merged))
        note(deriving->options, "where threads ran side by side, the tree shares the time by the clock among them; "
                                "profkit passes shows their own times");
    FOR_IDS (id, merged) {
        struct merged_event *event = &merged.at[id];
        const struct item *item = &deriving->facts->items.at[event->item];
        if (event->depth >= LEVELS_ALWAYS_KEPT && (event->total < least || !merged.at[event->parent].branch))
            continue;
        event->branch = tree_branch(deriving, branches,
                                    (struct branch){.parent = event->parent ? merged.at[event->parent].branch : parent,
                                                    .kind = kind_of(deriving, item),
                                                    .name = item->name,
                                                    .item = event->item});
        struct branch *branch = &branches->at[event->branch];
        builder_fits(deriving->builder,
                     amount_add(&branch->count, event->count) && amount_add(&branch->total, event->total));
    }
}
