/* Which of the measured stacks count: those of the event, in the threads and with the frames that the options ask for.
 */
#include "families/functions/select_stacks.h"

enum stack_verdict { UNSEEN, KEPT, DROPPED };
enum { COUNTED_IN_WHOLE = 1 << 0, COUNTED_IN_TOTAL = 1 << 1 };
enum { IN_FOCUS = 1 << 0, IGNORED = 1 << 1 };

struct selector {
    struct solved *solved;
    const struct measured_stacks *measured;
    struct matcher thread, focus, ignore;
    uint32_t only_input; /* the one that counts, or 0 for all */
    bool *keeps_thread;  /* by thread */
    uint8_t *thread_use; /* by thread: COUNTED_IN_... */
    uint8_t *marks;      /* by location */
    uint8_t *verdicts;   /* by stack */
    uint32_t *listed_at; /* by stack: its position in the selection, plus 1 */
    int64_t magnitude;   /* of all the costs, which bounds every sum of them */
};

bool stacks_are_filtered(const pk_options *options)
{
    return options->thread || options->pid != NOT_GIVEN || options->focus || options->ignore;
}

bool metric_is_measured(const struct facts *facts, uint32_t metric)
{
    struct measured_stacks measured = facts_measured_stacks(facts);
    FOR_IDS (id, measured.costs)
        if (measured.costs.at[id].metric == metric)
            return true;
    return false;
}

static pk_error *error_for_miss(const struct selector *selector, const struct matcher *matcher, const char *what,
                                const char *listing)
{
    AUTO(text_free) struct text message = {0};
    facts_name_inputs(selector->solved->facts, CONTENT_PROFILE, &message);
    text_put(&message, ": ");
    matcher_explain_miss(matcher, what, &message);
    const char *text = text_string(&message);
    TRY_ALLOC(!message.failed);
    return errorf(PK_ERROR_INPUT, "%s (profkit %s lists them)", text, listing);
}

static bool is_thread_id(const char *text, uint32_t tid)
{
    struct span rest = span_of(text);
    int64_t number;
    return span_take_number(&rest, &number) && !rest.len && tid != NO_THREAD_ID && number == tid;
}

static pk_error *choose_threads(struct selector *selector)
{
    const pk_options *options = selector->solved->options;
    bool any_named = false, any_in_process = false;
    FOR_IDS (id, selector->measured->threads) {
        const struct thread *thread = &selector->measured->threads.at[id];
        bool named = !options->thread || matcher_matches(&selector->thread, thread->name) ||
                     is_thread_id(options->thread, thread->tid);
        bool in_process = options->pid == NOT_GIVEN || (thread->pid != NO_THREAD_ID && options->pid == thread->pid);
        selector->keeps_thread[id] = named && in_process;
        any_named |= named;
        any_in_process |= in_process;
    }
    if (!any_in_process)
        return errorf(PK_ERROR_INPUT, "no process has the PID %lld; profkit flat --by process lists them",
                      (long long)options->pid);
    return any_named ? NULL : error_for_miss(selector, &selector->thread, "thread", "flat --by thread");
}

static pk_error *mark_locations(struct selector *selector)
{
    FOR_IDS (id, selector->measured->locations) {
        text_id name = selector->solved->facts->items.at[selector->measured->locations.at[id].function].name;
        selector->marks[id] = (uint8_t)((matcher_matches(&selector->focus, name) ? IN_FOCUS : 0) |
                                        (matcher_matches(&selector->ignore, name) ? IGNORED : 0));
    }
    if (selector->focus.source && !selector->focus.matched)
        return error_for_miss(selector, &selector->focus, "function", "flat --all");
    return matcher_note_miss(&selector->ignore, "function", selector->solved->options);
}

static bool keeps_stack(struct selector *selector, uint32_t id)
{
    if (!selector->focus.source && !selector->ignore.source)
        return true;
    if (selector->verdicts[id] == UNSEEN) {
        struct id_list frames = selector->measured->stacks.at[id].frames;
        unsigned marks = selector->focus.source ? 0 : IN_FOCUS;
        for (size_t i = 0; i < frames.len; i++)
            marks |= selector->marks[frames.at[i]];
        selector->verdicts[id] = marks == IN_FOCUS ? KEPT : DROPPED;
    }
    return selector->verdicts[id] == KEPT;
}

static pk_error *add_to_whole(struct selector *selector, const struct stack_cost *cost)
{
    struct selection *selection = &selector->solved->selection;
    if (!amount_add(&selector->magnitude, cost->total < 0 ? -cost->total : cost->total) ||
        !amount_add(&selector->magnitude, amount_max(cost->samples, 0)))
        return error_overflow();
    selection->whole += cost->total;
    selection->whole_threads += !(selector->thread_use[cost->thread] & COUNTED_IN_WHOLE);
    selector->thread_use[cost->thread] |= COUNTED_IN_WHOLE;
    if (selection->whole_samples != UNKNOWN)
        selection->whole_samples = cost->samples < 0 ? UNKNOWN : selection->whole_samples + cost->samples;
    return NULL;
}

static pk_error *keep_cost(struct selector *selector, uint32_t id)
{
    const struct stack_cost *cost = &selector->measured->costs.at[id];
    struct selection *selection = &selector->solved->selection;
    if (!selector->listed_at[cost->stack]) {
        const struct call_stack *stack = &selector->measured->stacks.at[cost->stack];
        struct weighted_stack listed = {.frames = stack->frames.at, .depth = (uint32_t)stack->frames.len};
        TRY_ALLOC(vec_push(&selection->stacks, listed));
        selector->listed_at[cost->stack] = (uint32_t)selection->stacks.len;
        selection->has_callers |= stack->extent != STACK_NO_CALLERS;
        selection->lacks_callers |= stack->extent != STACK_WHOLE;
    }
    struct weighted_stack *listed = &selection->stacks.at[selector->listed_at[cost->stack] - 1];
    listed->cost += cost->total;
    listed->samples += amount_max(cost->samples, 0);
    selection->total += cost->total;
    selection->threads += !(selector->thread_use[cost->thread] & COUNTED_IN_TOTAL);
    selector->thread_use[cost->thread] |= COUNTED_IN_TOTAL;
    selection->samples += amount_max(cost->samples, 0);
    TRY_ALLOC(vec_push(&selection->costs, id));
    return NULL;
}

static pk_error *keep_costs(struct selector *selector)
{
    const struct measured_stacks *measured = selector->measured;
    uint32_t metric = event_metric(&selector->solved->event);
    FOR_IDS (id, measured->costs) {
        const struct stack_cost *cost = &measured->costs.at[id];
        if (cost->metric != metric || (!cost->total && cost->samples <= 0) ||
            (selector->only_input && measured->threads.at[cost->thread].input != selector->only_input))
            continue;
        TRY(add_to_whole(selector, cost));
        if (selector->keeps_thread[cost->thread] && keeps_stack(selector, cost->stack))
            TRY(keep_cost(selector, id));
    }
    return NULL;
}

/* Where the events are gone through one by one, as for a page or an export, one of them may well have nothing left. */
static pk_error *explain_empty_selection(const struct solved *solved)
{
#define NOTHING_LEFT "no stack of %s is left by --thread, --pid, --focus and --ignore; loosen them"
    if (!solved->options->metric)
        return errorf(PK_ERROR_INPUT, NOTHING_LEFT, solved->event.name);
    note(solved->options, NOTHING_LEFT, solved->event.name);
    return NULL;
}

static void selector_free(struct selector *selector)
{
    matcher_free(&selector->thread);
    matcher_free(&selector->focus);
    matcher_free(&selector->ignore);
}

pk_error *select_stacks(struct solved *solved)
{
    solved->measured = facts_measured_stacks(solved->facts);
    const struct measured_stacks *measured = &solved->measured;
    const pk_options *options = solved->options;
    AUTO(arena_free) struct arena arena = {0};
    AUTO(selector_free) struct selector selector = {.solved = solved, .measured = measured};
    selector.only_input = facts_largest_input(solved->facts, event_metric(&solved->event));
    selector.keeps_thread = arena_array(&arena, measured->threads.len, bool);
    selector.thread_use = arena_array(&arena, measured->threads.len, uint8_t);
    selector.marks = arena_array(&arena, measured->locations.len, uint8_t);
    selector.verdicts = arena_array(&arena, measured->stacks.len, uint8_t);
    selector.listed_at = arena_array(&arena, measured->stacks.len, uint32_t);
    TRY_ALLOC(selector.keeps_thread && selector.thread_use && selector.marks && selector.verdicts &&
              selector.listed_at);
    TRY(matcher_start(&selector.thread, solved->facts, "--thread", options->thread));
    TRY(matcher_start(&selector.focus, solved->facts, "--focus", options->focus));
    TRY(matcher_start(&selector.ignore, solved->facts, "--ignore", options->ignore));
    TRY(choose_threads(&selector));
    TRY(mark_locations(&selector));
    TRY(keep_costs(&selector));
    return solved->selection.stacks.len || !selector.magnitude ? NULL : explain_empty_selection(solved);
}
