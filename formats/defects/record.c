#include "formats/defects/record.h"

void defect_keep_stacks(struct builder *builder, struct defect *defect, const struct draft *draft, stack_list *stacks)
{
    const struct step *steps = draft->steps.at;
    struct span words = text_span(&draft->words);
    span_until(&words, '\n');
    defect->first_stack = (uint32_t)stacks->len;
    for (size_t start = 0, end; start <= draft->steps.len; start = end + 1) {
        struct node_stack use = {.position = defect->stack_count,
                                 .caption = start ? builder_text(builder, span_until(&words, '\n')) : 0};
        for (end = start; end < draft->steps.len && steps[end].item;)
            end++;
        for (size_t i = end; i-- > start;)
            use.stack = builder_stack(
                builder, (struct stack){.parent = use.stack, .item = steps[i].item, .line = steps[i].line});
        defect->stack_count += builder_allocated(builder, vec_push(stacks, use));
    }
}

static void name_tool(struct builder *builder, uint32_t node, enum tool tool)
{
    if (tool != TOOL_MEMCHECK)
        builder_attribute(builder, (struct attribute){.node = node,
                                                      .key = ATTRIBUTE_TOOL,
                                                      .value = builder_string(builder, tool_names[tool])});
}

uint32_t add_process_node(struct builder *builder, uint32_t input, uint32_t serial, uint32_t pid, text_id command,
                          enum tool tool)
{
    uint32_t item = builder_item(builder, (struct item){.kind = ITEM_PROCESS, .name = command, .serial = serial});
    uint32_t node = builder_node(builder, (struct node){.input = input, .item = item, .instance = pid});
    name_tool(builder, node, tool);
    return node;
}

void add_defect_node(struct builder *builder, uint32_t process, uint32_t serial, const struct defect *defect,
                     const stack_list *stacks)
{
    struct item item = {.kind = ITEM_RECORD,
                        .name = defect->message,
                        .category = defect->kind,
                        .flags = defect->leak == NOT_A_LEAK ? 0U : ITEM_LEAK};
    uint32_t node = builder_node(builder, (struct node){.input = builder_facts(builder)->nodes.at[process].input,
                                                        .parent = process,
                                                        .item = builder_item(builder, item),
                                                        .instance = serial});
    name_tool(builder, node, defect->tool);
    builder_amount(builder, node, METRIC_CONTEXTS, defect->printed);
    builder_amount(builder, node, METRIC_OCCURRENCES, defect->occurrences);
    if (defect->leak != NOT_A_LEAK) {
        builder_amount(builder, node, METRIC_BYTES, defect->bytes);
        builder_amount(builder, node, METRIC_BLOCKS, defect->blocks);
    }
    if (defect->indirect)
        builder_amount(builder, node, METRIC_INDIRECT, defect->indirect);
    for (uint32_t i = 0; i < defect->stack_count; i++) {
        struct node_stack use = stacks->at[defect->first_stack + i];
        use.node = node;
        builder_node_stack(builder, use);
    }
}

struct defect unlisted_leak(struct builder *builder, enum leak_kind kind, int64_t bytes, int64_t blocks)
{
    return (struct defect){.kind = builder_string(builder, leak_kinds[kind]),
                           .message = builder_string(builder, "in the leak summary only"),
                           .leak = kind,
                           .occurrences = UNKNOWN,
                           .bytes = bytes,
                           .blocks = blocks};
}

static void add_total(struct builder *builder, uint32_t input, const char *name, const char *unit, int64_t total)
{
    struct metric metric = {.name = builder_string(builder, name),
                            .content = CONTENT_DEFECTS,
                            .unit = builder_string(builder, unit),
                            .scale = 1};
    builder_whole(builder, input, builder_metric(builder, metric), total);
}

void add_record_total(struct builder *builder, uint32_t input, int64_t records)
{
    add_total(builder, input, "records", "records", records);
}

void add_leak_total(struct builder *builder, uint32_t input, enum leak_kind kind, int64_t bytes)
{
    add_total(builder, input, leak_phrases[kind], "bytes", bytes);
}
