/* The tables of the memcheck view: each defect at its place in the user's code, and the processes. */
#include "families/defects/placer.h"

#include <inttypes.h>

struct record_writer {
    const struct deriving *deriving;
    struct placer placer;
    struct inserter rows, details;
    struct text text;
    bool has_indirect_row;
};

/* As its tool shows it. The whole path is there for --hide-file. */
static struct span file_of(const struct facts *facts, const struct item *frame)
{
    struct span path = facts_text(facts, frame->file);
    return frame->flags & ITEM_BY_BASE_NAME ? span_base_name(path) : path;
}

/* A line for each frame, as Valgrind prints it, or only the user's line numbers on one line. */
static void add_frames(struct record_writer *writer, uint32_t id, bool in_full)
{
    const struct facts *facts = writer->deriving->facts;
    for (bool first = true; id; id = facts->stacks.at[id].parent, first = false) {
        const struct stack *frame = &facts->stacks.at[id];
        const struct item *item = &facts->items.at[frame->item];
        text_separate(&writer->text, in_full ? "\n" : " < ");
        text_put(&writer->text, !in_full ? "" : first ? "  at " : "  by ");
        text_add(&writer->text, item->name ? facts_text(facts, item->name) : span_of("???"));
        if (in_full && item->file)
            text_printf(&writer->text, " (%s:%" PRIu32 ")", file_of(facts, item).at, frame->line);
        else if (in_full && item->object)
            text_printf(&writer->text, " (in %s)", facts_text(facts, item->object).at);
        else if (frame->line && !(item->flags & (ITEM_OVERHEAD | ITEM_LIBRARY)))
            text_printf(&writer->text, ":%" PRIu32, frame->line);
    }
}

static int64_t stack_text(struct record_writer *writer, uint32_t node, bool in_full)
{
    const struct facts *facts = writer->deriving->facts;
    if (!(writer->deriving->parts & PART_STACK_TEXT))
        return UNKNOWN;
    const struct node_stack *use;
    for (uint32_t position = 0; (in_full || !position) && (use = facts_node_stack(facts, node, position))->node;
         position++) {
        if (use->caption) {
            text_separate(&writer->text, "\n");
            text_add(&writer->text, facts_text(facts, use->caption));
        }
        add_frames(writer, use->stack, in_full);
    }
    return writer->text.len ? derived_text(writer->deriving, &writer->text) : UNKNOWN;
}

/* Worst first: what corrupts memory, other errors, and then leaks by how surely they are lost. */
static int64_t rank_of(struct span kind, struct span message)
{
    enum { CORRUPTS, READS, OTHER_ERROR, FIRST_LEAK };
    enum leak_kind leak = kind_of_leak(kind);
    if (leak != NOT_A_LEAK)
        return FIRST_LEAK + (int64_t)leak;
    if (span_among(kind, "InvalidWrite InvalidFree InvalidJump double-free bad-free") ||
        span_find(message, "; WRITE of size"))
        return CORRUPTS;
    return span_among(kind, "InvalidRead SEGV") || span_find(message, "; READ of size") ? READS : OTHER_ERROR;
}

static pk_error *write_processes(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, process);
    FOR_IDS (id, facts->nodes)
        if (node_item(facts, id)->kind == ITEM_PROCESS)
            INSERT(&rows, process, .id = id, .pid = or_null(facts->nodes.at[id].instance),
                   .command = or_null(node_item(facts, id)->name), .errors = facts_cost(facts, id, METRIC_ERRORS).total,
                   .contexts = facts_cost(facts, id, METRIC_CONTEXTS).total,
                   .in_use = facts_cost(facts, id, METRIC_IN_USE).total,
                   .allocs = facts_cost(facts, id, METRIC_ALLOCS).total,
                   .frees = facts_cost(facts, id, METRIC_FREES).total,
                   .allocated = facts_cost(facts, id, METRIC_ALLOCATED).total,
                   .definite = facts_cost(facts, id, METRIC_DEFINITE).total,
                   .indirect = facts_cost(facts, id, METRIC_INDIRECT).total,
                   .possible = facts_cost(facts, id, METRIC_POSSIBLE).total,
                   .reachable = facts_cost(facts, id, METRIC_REACHABLE).total);
    return inserter_finish(&rows);
}

/* What one row stands for: a record of Valgrind's, or all that a sanitizer reported of one kind at one place. */
struct defect_row {
    text_id kind, tool, function, file, object;
    uint32_t line;
    uint32_t node; /* the first */
    uint32_t pid;  /* 0 unless they all have the same */
    int64_t records, occurrences, bytes, blocks;
};

typedef SET(struct defect_row, 6) defect_rows;

/* A record's node has its number of printed records as its METRIC_CONTEXTS. */
static struct defect_row row_of(struct record_writer *writer, uint32_t node)
{
    const struct facts *facts = writer->deriving->facts;
    const struct stack *frame = placer_place(&writer->placer, node);
    const struct item *function = &facts->items.at[frame->item];
    return (struct defect_row){
        .kind = node_item(facts, node)->category,
        .tool = node_attribute(facts, node, ATTRIBUTE_TOOL),
        .function = function->name,
        .file = function->file ? builder_text(writer->deriving->builder, file_of(facts, function)) : 0,
        .object = function->file ? 0 : function->object,
        .line = frame->line,
        .node = node,
        .pid = facts->nodes.at[facts->nodes.at[node].parent].instance,
        .records = amount_or_zero(facts_cost(facts, node, METRIC_CONTEXTS).total),
        .occurrences = facts_cost(facts, node, METRIC_OCCURRENCES).total,
        .bytes = facts_cost(facts, node, METRIC_BYTES).total,
        .blocks = facts_cost(facts, node, METRIC_BLOCKS).total};
}

static pk_error *merge_row(defect_rows *merged, const struct defect_row *row)
{
    uint32_t id = set_add(merged, row);
    TRY_ALLOC(id && merged->at);
    struct defect_row *sum = &merged->at[id];
    if (sum->node == row->node)
        return NULL;
    sum->pid = sum->pid == row->pid ? sum->pid : 0;
    bool fits = amount_add_known(&sum->records, row->records) &&
                amount_add_known(&sum->occurrences, row->occurrences) && amount_add_known(&sum->bytes, row->bytes) &&
                amount_add_known(&sum->blocks, row->blocks);
    return fits ? NULL : error_overflow();
}

static void write_row(struct record_writer *writer, const struct defect_row *row)
{
    const struct facts *facts = writer->deriving->facts;
    const struct item *item = node_item(facts, row->node);
    int64_t indirect = facts_cost(facts, row->node, METRIC_INDIRECT).total;
    INSERT(&writer->rows, record, .id = row->node,
           .rank = rank_of(facts_text(facts, row->kind), facts_text(facts, item->name)), .kind = row->kind,
           .message = item->name, .function = or_null(row->function), .file = or_null(row->file),
           .line = or_null(row->line), .object = or_null(row->object), .pid = or_null(row->pid),
           .records = row->records, .occurrences = row->occurrences, .bytes = row->bytes, .blocks = row->blocks,
           .leak = (item->flags & ITEM_LEAK) != 0, .stack = stack_text(writer, row->node, false),
           .stacks = stack_text(writer, row->node, true));
    if (row->tool || indirect != UNKNOWN)
        INSERT(&writer->details, record_detail, .id = row->node, .tool = or_null(row->tool), .indirect_bytes = indirect,
               .rowless_bytes = writer->has_indirect_row ? UNKNOWN : indirect);
}

static pk_error *write_records(struct record_writer *writer, int64_t *total)
{
    const struct facts *facts = writer->deriving->facts;
    AUTO(set_free) defect_rows merged = {0};
    TRY(placer_start(&writer->placer, writer->deriving));
    FOR_IDS (id, facts->nodes)
        writer->has_indirect_row = writer->has_indirect_row || record_leak(facts, id) == LEAK_INDIRECT;
    FOR_IDS (id, facts->nodes) {
        if (node_item(facts, id)->kind != ITEM_RECORD)
            continue;
        struct defect_row row = row_of(writer, id);
        builder_fits(writer->deriving->builder, amount_add(total, row.records));
        if (row.tool && tool_repeats_reports(node_tool(facts, id)))
            TRY(merge_row(&merged, &row));
        else
            write_row(writer, &row);
    }
    FOR_IDS (id, merged)
        write_row(writer, &merged.at[id]);
    return placer_note_misses(&writer->placer, writer->deriving->options);
}

static pk_error *first_error(pk_error *first, pk_error *second)
{
    if (first)
        pk_error_free(second);
    return first ? first : second;
}

pk_error *derive_records(const struct deriving *deriving)
{
    struct record_writer writer = {
        .deriving = deriving, .rows = INSERTER(deriving, record), .details = INSERTER(deriving, record_detail)};
    int64_t total = 0;
    pk_error *error = write_records(&writer, &total);
    error = first_error(error, inserter_finish(&writer.rows));
    error = first_error(error, inserter_finish(&writer.details));
    placer_free(&writer.placer);
    text_free(&writer.text);
    TRY(error);
    if (deriving->parts & PART_PROCESSES)
        TRY(write_processes(deriving));
    text_id unit = builder_string(deriving->builder, "records");
    return write_basis(deriving, PART_RECORDS, count_basis(total, unit));
}
