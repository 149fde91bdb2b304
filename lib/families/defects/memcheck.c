/* A row for each defect, or for each function, kind or process. */
#include "families/defects/defects.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "kind", .sql = "r.kind", .unit = UNIT_TEXT, .help = "the tool's word for it; for Valgrind, as the XML spells it"},
    {.name = "message", .sql = "r.message", .unit = UNIT_TEXT, .flags = COLUMN_VERBATIM,
     .help = "the record's headline"},
    {.name = "function", .sql = "r.function", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the first frame in the user's code"},
    {.name = "file", .sql = "r.file", .unit = UNIT_TEXT, .flags = COLUMN_MOVABLE, .help = "its source file"},
    {.name = "line", .sql = "r.line", .unit = UNIT_ID, .help = "its line"},
    {.name = "occurrences", .sql = "r.occurrences", .unit = UNIT_COUNT, .label = "times",
     .help = "times it happened; Valgrind's text says so only under -s"},
    {.name = "bytes", .sql = "r.bytes", .unit = UNIT_BYTES, .flags = COLUMN_ADDS, .help = "a leak's direct bytes"},
    {.name = "blocks", .sql = "r.blocks", .unit = UNIT_COUNT, .flags = COLUMN_ADDS, .help = "a leak's blocks"},
    {.name = "pid", .sql = "r.pid", .unit = UNIT_ID, .help = "the process"},
    {.name = "records", .sql = "r.records", .unit = UNIT_COUNT, .flags = COLUMN_ADDS,
     .help = "printed records that the row stands for"},
    {.name = "object", .sql = "r.object", .unit = UNIT_TEXT,
     .help = "the frame's executable or library, where it has no file"},
    {.name = "tool", .sql = "r.tool", .unit = UNIT_TEXT, .otherwise = "memcheck",
     .help = "memcheck, helgrind, drd, asan, hwasan, lsan, msan, tsan or ubsan"},
    {.name = "indirect_bytes", .sql = "r.indirect_bytes", .unit = UNIT_BYTES, .label = "indirect", .flags = COLUMN_ADDS,
     .help = "bytes that only a leak's blocks point to, where Memcheck finds any"},
    {.name = "stack", .sql = "r.stack", .unit = UNIT_TEXT, .help = "the main stack on one line, innermost first"},
    {.name = "stacks", .sql = "r.stacks", .unit = UNIT_TEXT, .flags = COLUMN_VERBATIM,
     .help = "every stack and note, as Valgrind prints them"},
    {.name = "errors", .sql = "r.errors", .unit = UNIT_COUNT,
     .help = "under --by process, as are the rest: errors, with their repeats"},
    {.name = "contexts", .sql = "r.contexts", .unit = UNIT_COUNT, .help = "distinct errors"},
    {.name = "in_use", .sql = "r.in_use", .unit = UNIT_BYTES, .label = "in use", .help = "bytes in use at exit"},
    {.name = "allocs", .sql = "r.allocs", .unit = UNIT_COUNT, .help = "allocations"},
    {.name = "frees", .sql = "r.frees", .unit = UNIT_COUNT, .help = "frees"},
    {.name = "allocated", .sql = "r.allocated", .unit = UNIT_BYTES, .help = "bytes allocated in all"},
    {.name = "definite", .sql = "r.definite", .unit = UNIT_BYTES, .help = "bytes definitely lost"},
    {.name = "indirect", .sql = "r.indirect", .unit = UNIT_BYTES, .help = "bytes indirectly lost"},
    {.name = "possible", .sql = "r.possible", .unit = UNIT_BYTES, .help = "bytes possibly lost"},
    {.name = "reachable", .sql = "r.reachable", .unit = UNIT_BYTES, .help = "bytes still reachable"},
    {.name = "command", .sql = "r.command", .unit = UNIT_TEXT, .flags = COLUMN_NAME | COLUMN_VERBATIM,
     .help = "its command line"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "rank", .sql = "r.rank", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "amount", .sql = "coalesce(r.bytes + ifnull(r.rowless_bytes, 0), r.occurrences, r.records)",
     .unit = UNIT_COUNT, .flags = COLUMN_PRIVATE},
    {.name = "lost", .sql = "r.bytes + ifnull(r.indirect_bytes, 0)", .unit = UNIT_BYTES, .flags = COLUMN_PRIVATE},
    {.name = "name", .sql = "r.kind", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_NAME},
    {.name = "where", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE},
};

/* A sum of occurrences is known only if each record's is. */
#define GROUPED_BY(key)                                                                                                \
    "(SELECT run, min(id) id, " key ", min(rank) rank, sum(records) records, sum(bytes) bytes, sum(blocks) blocks, "   \
    "CASE WHEN NOT max(records AND occurrences IS NULL) THEN sum(occurrences) END occurrences, "                       \
    "sum(indirect_bytes) indirect_bytes, sum(rowless_bytes) rowless_bytes FROM " RECORDS " GROUP BY run, " key ") r"

#define WORST_FIRST "rank:asc,lost,occurrences"

static const struct grouping groupings[] = {
    {.from = RECORDS " r", .shown = "kind message function file line occurrences bytes blocks pid",
     .extra = "records object tool indirect_bytes stack stacks id rank lost amount where",
     .screen = "occurrences bytes indirect_bytes blocks kind where",
     .sort = WORST_FIRST, .rule.name = "kind function file", .rule.value = "amount", .sql_view = "memcheck"},
    {.key = "function", .from = GROUPED_BY("function, file"), .shown = "function file records occurrences bytes blocks",
     .extra = "indirect_bytes rank lost amount", .screen = "records occurrences bytes indirect_bytes blocks file function",
     .sort = WORST_FIRST ",function", .rule.name = "function file", .rule.value = "amount"},
    {.key = "kind", .from = GROUPED_BY("kind"), .shown = "kind records occurrences bytes blocks",
     .extra = "indirect_bytes rank lost amount name",
     .screen = "records occurrences bytes blocks kind", .sort = WORST_FIRST ",kind",
     .rule.name = "kind", .rule.value = "amount"},
    {.key = "process", .from = "process r", .parts = PART_PROCESSES,
     .shown = "pid errors contexts in_use allocs frees allocated definite indirect possible reachable",
     .extra = "command", .screen = "pid errors definite indirect possible reachable allocs frees command",
     .sort = "errors,definite", .rule.name = "command", .rule.value = "contexts", .sql_view = "processes"},
};
/* clang-format on */

static unsigned column_parts(struct span column)
{
    return span_among(column, "stack stacks") ? PART_STACK_TEXT : 0U;
}

static struct span unit_of(const pk_table *table, const struct row *row)
{
    return span_of(table_get(table, row, "bytes").type != PK_UNKNOWN ? "bytes" : "occurrences");
}

const struct view memcheck_view = {
    .name = "memcheck",
    .alias = "defects",
    .summary = "errors, leaks and races, at the lines to fix",
    .examples = "memcheck memcheck.log\n"
                "defects logcat.txt --debug-dir app/build\n"
                "memcheck memcheck.xml --hide '^xmalloc$'\n"
                "memcheck memcheck.log --fail-if 'bytes > 0'",
    .options = "hide hide-object hide-file",
    .part = PART_RECORDS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = memcheck_head,
    .comparison = {.reads = "bytes", .tells_other_totals = true, .unit = unit_of},
    .screen_needs = "message file line object pid id",
    .may_be_empty = true,
    .column_parts = column_parts,
    .gap_matters = defects_gap_matters,
    .lay_out = memcheck_lay_out,
};
