#include "formats/stacks/functions.h"

#include "formats/recording.h"
#include "symbols/demangle.h"

uint32_t function_name(struct function_table *table, struct span name)
{
    if (!name.len)
        return 0;
    uint32_t id = strings_find(&table->names, name);
    id = id ? id : strings_add(&table->names, name);
    builder_allocated(table->builder, id);
    return id;
}

text_id function_object(struct function_table *table, struct span path)
{
    if (!path.len)
        return 0;
    if (!span_equal(path, facts_text(builder_facts(table->builder), table->last_object)))
        table->last_object = builder_text(table->builder, path);
    return table->last_object;
}

static text_id shown_name(struct function_table *table, uint32_t name, text_id object)
{
    struct span shown;
    table->scratch.len = 0;
    if (name) {
        shown = demangle(strings_get(&table->names, name), &table->scratch);
    } else {
        recording_name_unnamed(&table->scratch, facts_text(builder_facts(table->builder), object));
        shown = text_span(&table->scratch);
    }
    return builder_allocated(table->builder, !table->scratch.failed) ? builder_text(table->builder, shown) : 0;
}

struct known_function function_find(struct function_table *table, uint32_t name, text_id object)
{
    struct builder *builder = table->builder;
    if (!builder_allocated(builder, vec_extend(&table->known, (size_t)name + 1)))
        return (struct known_function){0};
    struct known_function *known = &table->known.at[name];
    if (known->item && known->object == object)
        return *known;
    text_id shown = name && known->name ? known->name : shown_name(table, name, object);
    uint32_t item = builder_item(
        builder, (struct item){.kind = ITEM_FUNCTION, .name = shown, .object = object, .flags = ITEM_DEFINED});
    *known = (struct known_function){
        .name = shown,
        .object = object,
        .item = item,
        .location = builder_location(builder, (struct location){.function = item}),
    };
    return *known;
}

uint32_t function_location(struct function_table *table, struct span name, text_id object)
{
    return function_find(table, function_name(table, name), object).location;
}

void function_table_free(struct function_table *table)
{
    strings_free(&table->names);
    vec_free(&table->known);
    text_free(&table->scratch);
}
