#include "formats/stacks/metric.h"

uint32_t stack_metric(struct builder *builder, struct span name, struct span unit, int64_t scale)
{
    struct metric wanted = {
        .name = builder_text(builder, name),
        .content = CONTENT_PROFILE,
        .unit = builder_text(builder, unit),
        .scale = scale,
    };
    uint32_t id = builder_metric(builder, wanted);
    const struct metric *found = &builder_facts(builder)->metrics.at[id];
    if (id && (found->unit != wanted.unit || found->scale != scale))
        builder_fail(builder, errorf(PK_ERROR_INPUT,
                                     "it measures %.*s in another unit than the input before it, so they cannot be "
                                     "added up; give one at a time",
                                     SPAN_SHOWN(name)));
    return id;
}
