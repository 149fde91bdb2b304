#include "families/defects/placer.h"

/* Whose code a frame is. A later one makes the better place for a record. */
enum frame_owner { OWNER_UNSEEN, OWNER_TOOL, OWNER_HIDDEN, OWNER_LIBRARY, OWNER_USER };

pk_error *placer_start(struct placer *placer, const struct deriving *deriving)
{
    placer->facts = deriving->facts;
    TRY_ALLOC(vec_extend(&placer->owners, placer->facts->items.len));
    return hiding_start(&placer->hiding, deriving->facts, deriving->options);
}

void placer_free(struct placer *placer)
{
    hiding_free(&placer->hiding);
    vec_free(&placer->owners);
}

/* A sanitizer's frame without a symbol has its offset after its object, which a pattern should not have to allow for.
 */
static bool is_hidden(struct placer *placer, struct item frame)
{
    struct span object = facts_text(placer->facts, frame.object);
    const char *offset = frame.file ? NULL : span_find_last(object, "+0x");
    text_id bare = offset ? strings_find(&placer->facts->strings, span_between(object.at, offset)) : 0;
    frame.object = bare ? bare : frame.object;
    if (hiding_hides(&placer->hiding, &frame))
        return true;
    /* A pattern that suits the text of a run suits its XML too. */
    struct span name = span_base_name(facts_text(placer->facts, frame.file));
    return (frame.flags & ITEM_BY_BASE_NAME) && placer->hiding.files.source &&
           hiding_hides(&placer->hiding, &(struct item){.file = strings_find(&placer->facts->strings, name)});
}

static enum frame_owner owner_of(struct placer *placer, uint32_t id)
{
    const struct item *item = &placer->facts->items.at[id];
    if (placer->owners.at[id] == OWNER_UNSEEN) {
        bool hidden = is_hidden(placer, *item);
        placer->owners.at[id] = item->flags & ITEM_OVERHEAD  ? OWNER_TOOL
                                : hidden                     ? OWNER_HIDDEN
                                : item->flags & ITEM_LIBRARY ? OWNER_LIBRARY
                                                             : OWNER_USER;
    }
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

pk_error *placer_note_misses(struct placer *placer, const pk_options *options)
{
    bool has_frames = false;
    if (!hiding_is_asked(options))
        return NULL;
    FOR_IDS (id, placer->facts->items)
        if (placer->facts->items.at[id].kind == ITEM_FRAME)
            has_frames = owner_of(placer, id) != OWNER_UNSEEN;
    return has_frames ? hiding_note_misses(&placer->hiding, options) : NULL;
}
