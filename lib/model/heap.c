#include "model/heap.h"

#include "model/core_tables.h"

static const struct fact_column columns[] = {
    FACT_ID(snapshot, input, input_table), FACT_STRING(snapshot, time_unit), FACT_NUMBER(snapshot, is_peak),
    FACT_AMOUNT(snapshot, time),           FACT_AMOUNT(snapshot, heap),      FACT_AMOUNT(snapshot, extra),
    FACT_AMOUNT(snapshot, stacks),
};

static bool is_sound(const void *row)
{
    const struct snapshot *snapshot = row;
    return snapshot->input && snapshot->is_peak <= 1 && snapshot->time >= 0 && snapshot->heap >= 0 &&
           snapshot->extra >= 0 && snapshot->stacks >= 0;
}

const struct fact_table snapshot_table = {
    .name = "heap_snapshot", .since = 2, FACT_ROW(snapshot, columns), .is_sound = is_sound};

void builder_snapshot(struct builder *builder, struct snapshot snapshot)
{
    builder_row(builder, &snapshot_table, &snapshot);
}

struct snapshots facts_snapshots(const struct facts *facts)
{
    struct fact_rows rows = facts_rows(facts, &snapshot_table);
    return (struct snapshots){.at = rows.at, .len = rows.len};
}
