/* Folded stacks, for flame graph tools: "main;parse;read 1200", a line for each stack that has a cost of its own. */
#include "export/export.h"

#include <inttypes.h>

/* The format has no escapes. A ';' would split the name, and flame graph tools take a number after its last blank for
 * the first count of a comparison. */
static void add_name(struct text *stack, struct span name)
{
    size_t start = stack->len;
    name = span_trim(name);
    text_printable(stack, name.len ? name : span_of("[unknown]"));
    for (size_t at = start; at < stack->len; at++)
        if (stack->at[at] == ';')
            stack->at[at] = ',';
    size_t number = stack->len;
    while (number > start && (is_digit(stack->at[number - 1]) || stack->at[number - 1] == '.'))
        number--;
    if (number > start && number < stack->len && is_digit(stack->at[number]) && stack->at[number - 1] == ' ')
        stack->at[number - 1] = '_';
    if (!start && span_starts(text_span(stack), "# ")) /* or it would be a comment */
        stack->at[1] = '_';
}

static void add_count(struct text *out, const struct flow *flow, int64_t amount)
{
    if (strcmp(export_unit(flow), "billionths") == 0)
        text_printf(out, "%" PRId64 ".%09" PRId64, amount / SECOND, amount % SECOND);
    else
        text_integer(out, flow_raw(flow, amount));
}

static pk_error *write_stacks(const struct flow *flow, struct sink *sink)
{
    AUTO(text_free) struct text stack = {0};
    AUTO(vec_free) VEC(size_t) ends = {0}; /* by depth */
    for (size_t i = 0; i < flow->frames.len && sink_drain(sink); i++) {
        const struct frame *frame = &flow->frames.at[i];
        TRY_ALLOC(vec_extend(&ends, (size_t)frame->depth + 1));
        stack.len = frame->depth ? ends.at[frame->depth - 1] : 0;
        text_separate(&stack, ";");
        add_name(&stack, flow_name(flow, frame->node));
        ends.at[frame->depth] = stack.len;
        TRY_ALLOC(!stack.failed);
        if (!frame->self)
            continue;
        text_add(&sink->out, text_span(&stack));
        text_char(&sink->out, ' ');
        add_count(&sink->out, flow, frame->self);
        text_char(&sink->out, '\n');
    }
    return NULL;
}

pk_error *export_folded(const struct export *export)
{
    AUTO(flow_free) struct flow flow = {.nodes = NODE_FOR_EACH_ITEM, .wanted = FLOW_FRAMES};
    TRY(flow_load(export->profile, export->options, &flow));
    if (flow.metrics.len > 1 && !export->options->metric)
        note(export->options, "of the profile's %zu events only %s is exported; --metric picks another",
             flow.metrics.len, flow_text(&flow, flow.basis.metric).at);
    TRY(flow_stacks(&flow, export->options, LEAST_BRANCH));
    return write_stacks(&flow, export->sink);
}
