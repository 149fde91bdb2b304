#include "analysis/weighted_stacks.h"

/* The position of the innermost frame that is not stepped over. */
static uint32_t first_shown(const struct weighted_stack *stack, struct frame_keys keys)
{
    uint32_t at = 0;
    while (!frame_is_shown(keys.of[stack->frames[at]]))
        at++;
    return at;
}

static void add_stack(const struct weighted_stack *stack, uint32_t number, struct frame_keys keys,
                      struct stack_sum *sums)
{
    const int64_t cost = stack->cost;
    uint32_t at = first_shown(stack, keys);
    struct stack_sum *innermost = &sums[keys.of[stack->frames[at]]];
    innermost->self += cost;
    innermost->samples += stack->samples;
    innermost->inclusive += cost;
    innermost->last_stack = number;
    while (++at < stack->depth) {
        uint32_t key = keys.of[stack->frames[at]];
        if (!frame_is_shown(key))
            continue;
        struct stack_sum *sum = &sums[key];
        sum->inclusive += sum->last_stack == number ? 0 : cost;
        sum->callees += sum->last_calling_stack == number ? 0 : cost;
        sum->last_stack = sum->last_calling_stack = number;
    }
}

void stack_sums(const stack_vec *stacks, struct frame_keys keys, struct stack_sum *sums)
{
    for (uint32_t i = 0; i < stacks->len; i++)
        add_stack(&stacks->at[i], i + 1, keys, sums);
}

struct arc_finder {
    struct frame_keys callers, callees;
    stack_arc_set *arcs;
    uint32_t *latest; /* by caller: the arc that it took last, which spares most of the hashing */
};

static struct stack_arc *find_arc(struct arc_finder *finder, uint32_t caller, uint32_t callee)
{
    uint32_t *latest = &finder->latest[caller];
    if (!*latest || finder->arcs->at[*latest].callee != callee) {
        struct stack_arc key = {.caller = caller, .callee = callee};
        *latest = set_add(finder->arcs, &key);
    }
    return *latest ? &finder->arcs->at[*latest] : NULL;
}

static pk_error *add_arcs(struct arc_finder *finder, const struct weighted_stack *stack, uint32_t number)
{
    uint32_t at = first_shown(stack, finder->callees), callee = finder->callees.of[stack->frames[at]];
    bool direct = true;
    while (++at < stack->depth) {
        uint32_t caller = finder->callers.of[stack->frames[at]];
        if (!frame_is_shown(caller)) {
            direct &= caller != FRAME_HIDDEN;
            continue;
        }
        struct stack_arc *arc = find_arc(finder, caller, callee);
        TRY_ALLOC(arc);
        arc->cost += arc->last_stack == number ? 0 : stack->cost;
        arc->last_stack = number;
        arc->direct |= direct;
        callee = finder->callees.of[stack->frames[at]];
        direct = true;
    }
    return NULL;
}

pk_error *stack_arcs(const stack_vec *stacks, struct frame_keys callers, struct frame_keys callees, stack_arc_set *arcs)
{
    AUTO(arena_free) struct arena arena = {0};
    struct arc_finder finder = {.callers = callers, .callees = callees, .arcs = arcs};
    TRY_ALLOC(finder.latest = arena_array(&arena, callers.count, uint32_t));
    for (uint32_t i = 0; i < stacks->len; i++)
        TRY(add_arcs(&finder, &stacks->at[i], i + 1));
    return NULL;
}
