#include "model/fact_table.h"

struct fact_rows *facts_own_rows(const struct facts *facts, const struct fact_table *table)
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
    const struct fact_rows *rows = facts_own_rows(facts, table);
    return rows ? *rows : (struct fact_rows){.table = table};
}

uint32_t facts_find_row(const struct facts *facts, const struct fact_table *table, const void *row)
{
    const struct fact_rows *rows = facts_own_rows(facts, table);
    return rows ? set_lookup(&rows->index, rows->at, table->row_size, row, table->key_words * sizeof(uint32_t)) : 0;
}
