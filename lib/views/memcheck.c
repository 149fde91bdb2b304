/* A row for each of Memcheck's records, or for each function, kind or process. */
#include "views/memcheck.h"

/* clang-format off */
static const struct column columns[] = {
    {"kind", "r.kind", UNIT_TEXT, .help = "as the XML spells it"},
    {"message", "r.message", UNIT_TEXT, .flags = COLUMN_VERBATIM, .help = "the record's headline"},
    {"function", "r.function", UNIT_TEXT, .flags = COLUMN_NAME, .help = "the first frame in the user's code"},
    {"file", "r.file", UNIT_TEXT, .help = "its source file"},
    {"line", "r.line", UNIT_ID, .help = "its line"},
    {"occurrences", "r.occurrences", UNIT_COUNT, "times", .help = "times it happened; a text log says so only under -s"},
    {"bytes", "r.bytes", UNIT_BYTES, .flags = COLUMN_ADDS, .help = "a leak's direct bytes"},
    {"blocks", "r.blocks", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "a leak's blocks"},
    {"pid", "r.pid", UNIT_ID, .help = "the process"},
    {"records", "r.records", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "printed records that the row stands for"},
    {"object", "r.object", UNIT_TEXT, .help = "the frame's executable or library, where it has no file"},
    {"stack", "r.stack", UNIT_TEXT, .help = "the main stack on one line, innermost first"},
    {"stacks", "r.stacks", UNIT_TEXT, .flags = COLUMN_VERBATIM, .help = "every stack and note, as Valgrind prints them"},
    {"errors", "r.errors", UNIT_COUNT, .help = "under --by process, as are the rest: errors, with their repeats"},
    {"contexts", "r.contexts", UNIT_COUNT, .help = "distinct errors"},
    {"in_use", "r.in_use", UNIT_BYTES, "in use", .help = "bytes in use at exit"},
    {"allocs", "r.allocs", UNIT_COUNT, .help = "allocations"},
    {"frees", "r.frees", UNIT_COUNT, .help = "frees"},
    {"allocated", "r.allocated", UNIT_BYTES, .help = "bytes allocated in all"},
    {"definite", "r.definite", UNIT_BYTES, .help = "bytes definitely lost"},
    {"indirect", "r.indirect", UNIT_BYTES, .help = "bytes indirectly lost"},
    {"possible", "r.possible", UNIT_BYTES, .help = "bytes possibly lost"},
    {"reachable", "r.reachable", UNIT_BYTES, .help = "bytes still reachable"},
    {"command", "r.command", UNIT_TEXT, .flags = COLUMN_NAME | COLUMN_VERBATIM, .help = "its command line"},
    {"id", "r.id", UNIT_ID, .flags = COLUMN_PRIVATE},
    {"rank", "r.rank", UNIT_ID, .flags = COLUMN_PRIVATE},
    {"amount", "coalesce(r.bytes, r.occurrences, r.records)", UNIT_COUNT, .flags = COLUMN_PRIVATE},
    {"name", "r.kind", UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_NAME},
    {"where", NULL, UNIT_TEXT, .flags = COLUMN_PRIVATE},
};

/* A sum of occurrences is known only if each record's is. */
#define GROUPED_BY(key)                                                                                                \
    "(SELECT run, min(id) id, " key ", min(rank) rank, sum(records) records, sum(bytes) bytes, sum(blocks) blocks, "   \
    "CASE WHEN NOT max(records AND occurrences IS NULL) THEN sum(occurrences) END occurrences FROM record "            \
    "GROUP BY run, " key ") r"

#define WORST_FIRST "rank:asc,bytes,occurrences"

static const struct grouping groupings[] = {
    {NULL, "record r", .shown = "kind message function file line occurrences bytes blocks pid",
     .extra = "records object stack stacks id rank amount where", .screen = "occurrences bytes blocks kind where",
     .sort = WORST_FIRST, .diff_name = "kind function file", .diff_value = "amount", .sql_view = "memcheck"},
    {"function", GROUPED_BY("function, file"), .shown = "function file records occurrences bytes blocks",
     .extra = "rank amount", .screen = "records occurrences bytes blocks file function",
     .sort = WORST_FIRST ",function", .diff_name = "function file", .diff_value = "amount"},
    {"kind", GROUPED_BY("kind"), .shown = "kind records occurrences bytes blocks", .extra = "rank amount name",
     .screen = "records occurrences bytes blocks kind", .sort = WORST_FIRST ",kind",
     .diff_name = "kind", .diff_value = "amount"},
    {"process", "process r", PART_PROCESSES,
     .shown = "pid errors contexts in_use allocs frees allocated definite indirect possible reachable",
     .extra = "command", .screen = "pid errors definite indirect possible reachable allocs frees command",
     .sort = "errors,definite", .diff_name = "command", .diff_value = "contexts", .sql_view = "processes"},
};
/* clang-format on */

static unsigned column_parts(struct span column)
{
    return span_among(column, "stack stacks") ? PART_STACK_TEXT : 0U;
}

const struct view memcheck_view = {"memcheck",
                                   PART_RECORDS,
                                   ALL_OF(columns),
                                   ALL_OF(groupings),
                                   memcheck_head,
                                   .screen_needs = "message file line object pid id",
                                   .may_be_empty = true,
                                   .column_parts = column_parts,
                                   .finish = memcheck_check_gate,
                                   .lay_out = memcheck_lay_out};
