#include "model/fact_table.h"

static struct fact_rows *find_rows(const struct facts *facts, const struct fact_table *table)
{
    for (size_t i = 0; i < facts->further.len; i++)
        if (facts->further.at[i].table == table)
            return &facts->further.at[i];
    return NULL;
}

struct fact_rows facts_rows(const struct facts *facts, const struct fact_table *table)
{
    if (table->member) {
        VEC(char) member;
        memcpy(&member, (const char *)facts + table->member - 1, sizeof member);
        return (struct fact_rows){.at = member.at, .len = member.len, .table = table};
    }
    const struct fact_rows *rows = find_rows(facts, table);
    return rows ? *rows : (struct fact_rows){.table = table};
}

uint32_t facts_find_row(const struct facts *facts, const struct fact_table *table, const void *row)
{
    const struct fact_rows *rows = find_rows(facts, table);
    return rows ? set_lookup(&rows->index, rows->at, table->row_size, row, table->key_words * sizeof(uint32_t)) : 0;
}

struct fact_rows *builder_rows(struct builder *builder, const struct fact_table *table)
{
    struct facts *facts = &builder->facts;
    struct fact_rows *rows = find_rows(facts, table);
    if (rows)
        return rows;
    struct fact_rows first = {.table = table};
    if (!builder_allocated(builder, vec_reserve(&facts->further, facts->further.len + 1) &&
                                        vec_pad(&first.at, &first.len, &first.cap, 1, table->row_size)))
        return NULL;
    facts->further.at[facts->further.len] = first;
    return &facts->further.at[facts->further.len++];
}

static uint32_t append_row(struct fact_rows *rows, const void *row)
{
    size_t size = rows->table->row_size;
    if (rows->len == UINT32_MAX || (rows->len == rows->cap && !vec_grow(&rows->at, &rows->cap, rows->len + 1, size)))
        return 0;
    memcpy((char *)rows->at + rows->len * size, row, size);
    return (uint32_t)rows->len++;
}

uint32_t builder_row(struct builder *builder, const struct fact_table *table, const void *row)
{
    struct fact_rows *rows = builder_rows(builder, table);
    if (!rows)
        return 0;
    uint32_t id = table->key_words ? set_insert(&rows->index, &rows->at, &rows->len, &rows->cap, table->row_size, row,
                                                table->key_words * sizeof(uint32_t))
                                   : append_row(rows, row);
    builder_allocated(builder, id != 0);
    return id;
}

struct id_list builder_id_list(struct builder *builder, struct id_list ids)
{
    uint32_t *copy = ids.len ? arena_array(&builder->facts.lists, ids.len, uint32_t) : NULL;
    if (!builder_allocated(builder, copy || !ids.len) || !copy)
        return (struct id_list){0};
    memcpy(copy, ids.at, ids.len * sizeof *copy);
    return (struct id_list){.at = copy, .len = ids.len};
}
