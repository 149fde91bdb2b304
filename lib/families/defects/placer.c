#include "families/defects/placer.h"

/* Whose code a frame is. A later one makes the better place for a record. */
enum frame_owner { OWNER_UNSEEN, OWNER_TOOL, OWNER_HIDDEN, OWNER_LIBRARY, OWNER_USER };

pk_error *placer_start(struct placer *placer, const struct deriving *deriving)
{
    placer->facts = deriving->facts;
    TRY_ALLOC(vec_extend(&placer->owners, placer->facts->items.len));
    return pattern_compile(&placer->hide, "--hide", deriving->options->hide);
}

void placer_free(struct placer *placer)
{
    pattern_free(&placer->hide);
    vec_free(&placer->owners);
}

static enum frame_owner owner_of(struct placer *placer, uint32_t id)
{
    const struct facts *facts = placer->facts;
    const struct item *item = &facts->items.at[id];
    if (placer->owners.at[id] == OWNER_UNSEEN)
        placer->owners.at[id] = item->flags & ITEM_OVERHEAD                                        ? OWNER_TOOL
                                : pattern_matches(&placer->hide, facts_text(facts, item->name).at) ? OWNER_HIDDEN
                                : item->flags & ITEM_LIBRARY                                       ? OWNER_LIBRARY
                                                                                                   : OWNER_USER;
    return placer->owners.at[id];
}

/* The innermost frame of the best owner, but for those that only look like the user's: what getaddrinfo() calls is
 * the library's, unless a signal came between. */
const struct stack *placer_place(struct placer *placer, uint32_t node)
{
    const struct facts *facts = placer->facts;
    const struct stack *stacks = facts->stacks.at;
    uint32_t best = facts_node_stack(facts, node, 0)->stack;
    for (uint32_t id = best; id; id = stacks[id].parent) {
        uint32_t flags = facts->items.at[stacks[id].item].flags;
        enum frame_owner so_far = owner_of(placer, stacks[best].item);
        if (so_far == OWNER_USER && (flags & ITEM_GATEWAY))
            break;
        if (so_far == OWNER_USER ? (flags & ITEM_SEALED) != 0 : owner_of(placer, stacks[id].item) > so_far)
            best = id;
    }
    return &stacks[best];
}

bool placer_hides(struct placer *placer, uint32_t item)
{
    return owner_of(placer, item) == OWNER_HIDDEN;
}
