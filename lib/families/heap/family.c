#include "families/heap/heap.h"

struct heap_run highest_run(const struct facts *facts)
{
    struct snapshots snapshots = facts_snapshots(facts);
    struct heap_run run = {0};
    FOR_IDS (id, snapshots)
        if (snapshots.at[id].is_peak && (!run.peak || snapshots.at[id].heap > run.peak->heap))
            run.peak = &snapshots.at[id];
    FOR_IDS (id, snapshots)
        if (run.peak && snapshots.at[id].input == run.peak->input) {
            run.last = &snapshots.at[id];
            run.first = run.first ? run.first : run.last;
        }
    return run;
}

static pk_error *derive_levels(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct snapshots snapshots = facts_snapshots(facts);
    struct inserter rows = INSERTER(deriving, heap_level);
    FOR_IDS (id, snapshots) {
        const struct snapshot *snapshot = &snapshots.at[id];
        INSERT(&rows, heap_level, .id = id, .input = facts->inputs.at[snapshot->input].path, .time = snapshot->time,
               .unit = snapshot->time_unit, .heap = snapshot->heap, .extra = snapshot->extra,
               .stacks = snapshot->stacks, .peak = snapshot->is_peak);
    }
    TRY(inserter_finish(&rows));
    const struct snapshot *peak = highest_run(facts).peak;
    struct basis basis = count_basis(peak ? peak->heap : 0, builder_string(deriving->builder, "bytes"));
    basis.metric = builder_string(deriving->builder, PEAK_METRIC);
    return write_basis(deriving, PART_HEAP, basis);
}

static const char *choose_view(unsigned contents)
{
    (void)contents;
    return heap_view.name;
}

const struct family heap_family = {
    .contents = CONTENT_HEAP,
    .details = DETAIL_LINES | DETAIL_NAMES,
    .if_absent = "no heap over time; record one with valgrind --tool=massif (for DHAT's output, use flat or tree)",
    .fact_tables = (const struct fact_table *const[]){&snapshot_table, NULL},
    .derived_tables = (const struct derived_table *const[]){&heap_level_derived, NULL},
    .derivations = (const struct derivation[]){{.parts = PART_HEAP, .write = derive_levels}, {0}},
    .stored_parts = PART_HEAP,
    .views = (const struct view *const[]){&heap_view, NULL},
    .rules = heap_rules,
    .natural_view = choose_view,
    .precedence = 1,
    .rows_do_not_pair = true,
    .add_to_page = heap_add_to_page,
};
