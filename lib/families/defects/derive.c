/* Memcheck's tables: each record at its place in the user's code, the processes, and the tree of leaked bytes. */
#include "base/pattern.h"
#include "families/defects/defects.h"
#include "model/tree.h"

#include <inttypes.h>

/* Whose code a frame is. A later one makes the better place for a record. */
enum frame_owner { OWNER_UNSEEN, OWNER_VALGRIND, OWNER_HIDDEN, OWNER_LIBRARY, OWNER_USER };

struct placer {
    const struct deriving *deriving;
    struct pattern hide;
    VEC(uint8_t) owners; /* by item */
    struct text text;
};

static pk_error *placer_start(struct placer *placer)
{
    TRY_ALLOC(vec_extend(&placer->owners, placer->deriving->facts->items.len));
    return pattern_compile(&placer->hide, "--hide", placer->deriving->options->hide);
}

static void placer_free(struct placer *placer)
{
    pattern_free(&placer->hide);
    vec_free(&placer->owners);
    text_free(&placer->text);
}

static enum frame_owner owner_of(struct placer *placer, uint32_t id)
{
    const struct facts *facts = placer->deriving->facts;
    const struct item *item = &facts->items.at[id];
    if (placer->owners.at[id] == OWNER_UNSEEN)
        placer->owners.at[id] = item->flags & ITEM_OVERHEAD                                        ? OWNER_VALGRIND
                                : pattern_matches(&placer->hide, facts_text(facts, item->name).at) ? OWNER_HIDDEN
                                : item->flags & ITEM_LIBRARY                                       ? OWNER_LIBRARY
                                                                                                   : OWNER_USER;
    return placer->owners.at[id];
}

/* The innermost frame of the best owner, but for those that only look like the user's: what getaddrinfo() calls is
 * the library's, unless a signal came between. */
static const struct stack *place(struct placer *placer, uint32_t node)
{
    const struct facts *facts = placer->deriving->facts;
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

/* A line for each frame, as Valgrind prints it, or only the user's line numbers on one line. */
static void add_frames(struct placer *placer, uint32_t id, bool in_full)
{
    const struct facts *facts = placer->deriving->facts;
    for (bool first = true; id; id = facts->stacks.at[id].parent, first = false) {
        const struct stack *frame = &facts->stacks.at[id];
        const struct item *item = &facts->items.at[frame->item];
        text_separate(&placer->text, in_full ? "\n" : " < ");
        text_put(&placer->text, !in_full ? "" : first ? "  at " : "  by ");
        text_add(&placer->text, facts_text(facts, item->name));
        if (in_full && item->file)
            text_printf(&placer->text, " (%s:%" PRIu32 ")", facts_text(facts, item->file).at, frame->line);
        else if (in_full && item->object)
            text_printf(&placer->text, " (in %s)", facts_text(facts, item->object).at);
        else if (frame->line && !(item->flags & (ITEM_OVERHEAD | ITEM_LIBRARY)))
            text_printf(&placer->text, ":%" PRIu32, frame->line);
    }
}

static int64_t stack_text(struct placer *placer, uint32_t node, bool in_full)
{
    const struct facts *facts = placer->deriving->facts;
    if (!(placer->deriving->parts & PART_STACK_TEXT))
        return UNKNOWN;
    const struct node_stack *use;
    for (uint32_t position = 0; (in_full || !position) && (use = facts_node_stack(facts, node, position))->node;
         position++) {
        if (use->caption) {
            text_separate(&placer->text, "\n");
            text_add(&placer->text, facts_text(facts, use->caption));
        }
        add_frames(placer, use->stack, in_full);
    }
    return placer->text.len ? derived_text(placer->deriving, &placer->text) : UNKNOWN;
}

/* Worst first: what corrupts memory, other errors, and then leaks by how surely they are lost. */
static int64_t rank_of(struct span kind)
{
    enum { CORRUPTS, READS, OTHER_ERROR, FIRST_LEAK };
    enum leak_kind leak = kind_of_leak(kind);
    if (leak != NOT_A_LEAK)
        return FIRST_LEAK + (int64_t)leak;
    if (span_among(kind, "InvalidWrite InvalidFree InvalidJump"))
        return CORRUPTS;
    return span_is(kind, "InvalidRead") ? READS : OTHER_ERROR;
}

static pk_error *write_processes(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, process);
    FOR_IDS (id, facts->nodes)
        if (node_item(facts, id)->kind == ITEM_PROCESS)
            INSERT(&rows, process, .id = id, .pid = or_null(facts->nodes.at[id].instance),
                   .command = or_null(node_item(facts, id)->name), .errors = facts_cost(facts, id, METRIC_ERRORS).total,
                   .contexts = facts_cost(facts, id, METRIC_CONTEXTS).total,
                   .in_use = facts_cost(facts, id, METRIC_IN_USE).total,
                   .allocs = facts_cost(facts, id, METRIC_ALLOCS).total,
                   .frees = facts_cost(facts, id, METRIC_FREES).total,
                   .allocated = facts_cost(facts, id, METRIC_ALLOCATED).total,
                   .definite = facts_cost(facts, id, METRIC_DEFINITE).total,
                   .indirect = facts_cost(facts, id, METRIC_INDIRECT).total,
                   .possible = facts_cost(facts, id, METRIC_POSSIBLE).total,
                   .reachable = facts_cost(facts, id, METRIC_REACHABLE).total);
    return inserter_finish(&rows);
}

/* A record's node has its number of printed records as the count of METRIC_CONTEXTS. */
pk_error *derive_records(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(placer_free) struct placer placer = {.deriving = deriving};
    TRY(placer_start(&placer));
    struct inserter rows = INSERTER(deriving, record);
    int64_t total = 0;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        if (item->kind != ITEM_RECORD)
            continue;
        const struct stack *frame = place(&placer, id);
        const struct item *function = &facts->items.at[frame->item];
        int64_t records = amount_or_zero(facts_cost(facts, id, METRIC_CONTEXTS).total);
        builder_fits(deriving->builder, amount_add(&total, records));
        INSERT(&rows, record, .id = id, .rank = rank_of(facts_text(facts, item->category)), .kind = item->category,
               .message = item->name, .function = or_null(function->name), .file = or_null(function->file),
               .line = or_null(frame->line), .object = or_null(function->object),
               .pid = or_null(facts->nodes.at[facts->nodes.at[id].parent].instance), .records = records,
               .occurrences = facts_cost(facts, id, METRIC_OCCURRENCES).total,
               .bytes = facts_cost(facts, id, METRIC_BYTES).total, .blocks = facts_cost(facts, id, METRIC_BLOCKS).total,
               .leak = (item->flags & ITEM_LEAK) != 0, .stack = stack_text(&placer, id, false),
               .stacks = stack_text(&placer, id, true));
    }
    TRY(inserter_finish(&rows));
    if (deriving->parts & PART_PROCESSES)
        TRY(write_processes(deriving));
    text_id unit = builder_string(deriving->builder, "records");
    return write_basis(deriving, PART_RECORDS, count_basis(total, unit));
}

/* Reachable blocks that Valgrind was not asked to show are no leak, and often outweigh all that are. */
static bool is_unasked_for(const struct facts *facts, uint32_t node)
{
    return !facts_node_stack(facts, node, 0)->stack &&
           kind_of_leak(facts_text(facts, node_item(facts, node)->category)) == LEAK_REACHABLE;
}

pk_error *derive_leak_tree(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct builder *builder = deriving->builder;
    AUTO(placer_free) struct placer placer = {.deriving = deriving};
    AUTO(set_free) tree branches = {0};
    AUTO(vec_free) id_vec frames = {0};
    TRY(placer_start(&placer));
    TRY_ALLOC(vec_extend(&branches, 1));
    text_id kind = builder_string(builder, "frame"), bytes = facts->metrics.at[METRIC_BYTES].name;
    FOR_IDS (node, facts->nodes) {
        int64_t leaked = facts_cost(facts, node, METRIC_BYTES).total,
                blocks = facts_cost(facts, node, METRIC_BLOCKS).total;
        if (node_item(facts, node)->kind != ITEM_RECORD || leaked <= 0 || is_unasked_for(facts, node))
            continue;
        for (uint32_t id = facts_node_stack(facts, node, 0)->stack; id; id = facts->stacks.at[id].parent)
            TRY_ALLOC(owner_of(&placer, facts->stacks.at[id].item) == OWNER_HIDDEN ||
                      vec_push(&frames, facts->stacks.at[id].item));
        TRY_ALLOC(frames.len || vec_push(&frames, 0));
        for (uint32_t at = 0; frames.len;) {
            uint32_t item = frames.at[--frames.len];
            text_id name = item ? facts->items.at[item].name : builder_string(builder, NO_STACK);
            at = tree_branch(deriving, &branches, (struct branch){at, kind, name, .item = item});
            builder_fits(builder, amount_add(&branches.at[at].total, leaked) &&
                                      amount_add(&branches.at[at].count, amount_or_zero(blocks)));
        }
    }
    int64_t whole;
    TRY(tree_write(deriving, &branches, PART_LEAK_TREE, 0, &whole));
    return write_basis(deriving, PART_LEAK_TREE, count_basis(whole, bytes));
}
