#include "query/account.h"

void table_add_gap(pk_table *table, const char *source, struct span path, uint32_t gaps)
{
    if (gaps)
        table->arena.failed |=
            !vec_push(&table->account,
                      (struct table_gap){.path = table_printf(table, "%s%.*s", source, (int)path.len, path.at).text,
                                         .gaps = gaps});
}

void table_add_gaps(pk_table *table, const struct facts *facts, unsigned contents, const char *source)
{
    struct fact_rows unread = facts_rows(facts, &unread_file_table);
    const struct unread_file *files = unread.at;
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & contents)
            table_add_gap(table, source, facts_text(facts, facts->inputs.at[id].path), facts->inputs.at[id].gaps);
    FOR_IDS (id, unread)
        table_add_gap(table, source, facts_text(facts, files[id].path), files[id].gaps);
}

static void add_warning(pk_table *table, struct span warning)
{
    table->arena.failed |= !vec_push(&table->warnings, table_text(table, warning).text);
}

void table_add_inputs(pk_table *table, const struct facts *facts, unsigned contents)
{
    struct fact_rows unread = facts_rows(facts, &unread_file_table);
    const struct unread_file *files = unread.at;
    FOR_IDS (id, facts->inputs) {
        const struct input *input = &facts->inputs.at[id];
        if (input->contents & contents)
            table->arena.failed |= !vec_push(
                &table->inputs, (struct table_input){.path = table_text(table, facts_text(facts, input->path)).text,
                                                     .format = table_text(table, facts_text(facts, input->format)).text,
                                                     .complete = !(input->gaps & GAPS_OF_DAMAGE)});
    }
    for (size_t i = 0; i < facts->diagnostics.len; i++)
        if (facts->inputs.at[facts->diagnostics.at[i].input].contents & contents)
            add_warning(table, facts_text(facts, facts->diagnostics.at[i].text));
    FOR_IDS (id, unread)
        if (files[id].warning)
            add_warning(table, facts_text(facts, files[id].warning));
    table_add_gaps(table, facts, contents, "");
}

void table_mark_baseline(pk_table *table)
{
    for (size_t i = 0; i < table->account.len; i++)
        table->account.at[i].is_baseline = true;
}

const char *table_find_gap(const pk_table *table, enum gap gap)
{
    for (const struct table_gap *at = table->account.at; at != table->account.at + table->account.len; at++)
        if ((at->gaps & gap) && !(gap == GAP_STOPPED && at->is_baseline))
            return at->path;
    return NULL;
}
