#include "families/size/size.h"

/* A row for each file, and one with no file for each klib, which holds what belongs to none of them. */
static pk_error *derive_code(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct builder *builder = deriving->builder;
    struct inserter rows = INSERTER(deriving, code);
    int64_t lines = 0;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        if (item->kind != ITEM_FILE && item->kind != ITEM_KLIB)
            continue;
        bool is_file = item->kind == ITEM_FILE;
        uint32_t group_id = is_file ? facts->nodes.at[id].parent : id;
        const struct item *group = node_item(facts, group_id);
        int64_t own_lines = facts_cost(facts, id, METRIC_LINES).total;
        builder_fits(builder, amount_add(&lines, amount_or_zero(own_lines)));
        INSERT(&rows, code, .id = group_id, .input = group->name, .input_key = group->key ? group->key : group->name,
               .kind = builder_string(builder, group->kind == ITEM_KLIB ? "klib" : "source"),
               .file = is_file ? item->name : UNKNOWN, .file_key = or_null(is_file ? item->key : 0),
               .files = is_file ? 1 : UNKNOWN, .lines = own_lines, .code = facts_cost(facts, id, METRIC_CODE).total,
               .comment = facts_cost(facts, id, METRIC_COMMENT).total,
               .blank = facts_cost(facts, id, METRIC_BLANK).total,
               .ir_bytes = facts_cost(facts, id, METRIC_IR_BYTES).total);
    }
    TRY(inserter_finish(&rows));
    text_id unit = facts->metrics.at[METRIC_LINES].name;
    return write_basis(deriving, PART_CODE, count_basis(lines, unit));
}

static const char *choose_view(unsigned contents)
{
    (void)contents;
    return size_view.name;
}

const struct family size_family = {
    .contents = CONTENT_SIZE,
    .if_absent = "no Kotlin source or klib; give .kt files, .klib files or a directory of them",
    .derived_tables = (const struct derived_table *const[]){&code_derived, NULL},
    .derivations = (const struct derivation[]){{.parts = PART_CODE, .write = derive_code}, {0}},
    .stored_parts = PART_CODE,
    .views = (const struct view *const[]){&size_view, NULL},
    .natural_view = choose_view,
    .precedence = -1,
    .add_to_page = size_add_to_page,
};
