/* Folded stacks, for flame graph tools: "main;parse;read 1200", a line for each stack that has a cost of its own. */
#include "export/export.h"

pk_error *export_folded(struct flow *flow, const pk_options *options, struct sink *sink)
{
    AUTO(text_free) struct text stack = {0};
    AUTO(vec_free) VEC(size_t) ends = {0}; /* by depth */
    TRY(flow_stacks(flow, options, LEAST_BRANCH));
    for (size_t i = 0; i < flow->frames.len && sink_drain(sink); i++) {
        const struct frame *frame = &flow->frames.at[i];
        TRY_ALLOC(vec_extend(&ends, (size_t)frame->depth + 1));
        stack.len = frame->depth ? ends.at[frame->depth - 1] : 0;
        text_separate(&stack, ";");
        size_t start = stack.len;
        text_printable(&stack, flow_text(flow, flow->labels.at[frame->node].name));
        for (size_t at = start; at < stack.len; at++)
            if (stack.at[at] == ';')
                stack.at[at] = ',';
        ends.at[frame->depth] = stack.len;
        TRY_ALLOC(!stack.failed);
        if (!frame->self)
            continue;
        text_add(&sink->out, text_span(&stack));
        text_char(&sink->out, ' ');
        text_integer(&sink->out, flow_raw(flow, frame->self));
        text_char(&sink->out, '\n');
    }
    return NULL;
}
