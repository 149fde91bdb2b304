/* How much code went in: a row for each named source, directory of sources and klib, or for each file. */
#include "families/size/size.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the input; under --by file, the file"},
    {.name = "kind", .sql = "r.kind", .unit = UNIT_TEXT, .help = "source or klib"},
    {.name = "files", .sql = "r.files", .unit = UNIT_COUNT, .flags = COLUMN_ADDS, .help = "source files"},
    {.name = "lines", .sql = "r.lines", .unit = UNIT_COUNT, .flags = COLUMN_ADDS, .help = "physical lines"},
    {.name = "code", .sql = "r.code", .unit = UNIT_COUNT, .flags = COLUMN_ADDS,
     .help = "lines with code; a klib cannot tell"},
    {.name = "comment", .sql = "r.comment", .unit = UNIT_COUNT, .flags = COLUMN_ADDS,
     .help = "lines with only a comment"},
    {.name = "blank", .sql = "r.blank", .unit = UNIT_COUNT, .flags = COLUMN_ADDS, .help = "lines with nothing"},
    {.name = "ir_bytes", .sql = "r.ir_bytes", .unit = UNIT_BYTES, .label = "IR", .flags = COLUMN_ADDS,
     .help = "a klib's unpacked IR"},
    {.name = "file", .sql = "r.name", .unit = UNIT_TEXT, .help = "under --by file, the file"},
    {.name = "input", .sql = "r.input", .unit = UNIT_TEXT, .help = "under --by file, what it is in"},
    {.name = "key", .sql = "r.key", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE},
    {.name = "amount", .sql = "coalesce(r.ir_bytes, r.lines)", .unit = UNIT_COUNT, .flags = COLUMN_PRIVATE},
    {.name = "bytes", .sql = "r.ir_bytes", .unit = UNIT_BYTES, .flags = COLUMN_PRIVATE},
};

#define FIGURES "files lines code comment blank ir_bytes"

/* A comparison pairs klibs by their unique names and files by their paths within, never by directory. */
static const struct grouping groupings[] = {
    {.from = "(SELECT run, id, input name, input_key key, kind, sum(files) files, sum(lines) lines, sum(code) code, "
           "sum(comment) comment, sum(blank) blank, sum(ir_bytes) ir_bytes FROM code GROUP BY run, id) r",
     .shown = "name kind " FIGURES, .extra = "key amount bytes", .screen = FIGURES " kind name",
     .sort = "lines,ir_bytes,name", .rule.name = "key", .rule.value = "amount", .sql_view = "size"},
    {.key = "file", .from = "(SELECT *, file name, file_key key FROM code WHERE file NOT NULL) r",
     .shown = "name kind " FIGURES " file",
     .extra = "input key amount bytes", .screen = "lines code comment blank ir_bytes name",
     .sort = "lines,ir_bytes,name", .rule.name = "key", .rule.value = "amount",
     .if_empty = "the klib has no IR, as one from cinterop or of metadata has none, so it names no file; "
                 "leave out --by"},
};
/* clang-format on */

static pk_error *head(struct query *query)
{
    struct text *heading = query_heading(query);
    int64_t files, code;
    TRY(db_value(query->profile->db, &files, "SELECT total(files) FROM code"));
    TRY(db_value(query->profile->db, &code, "SELECT CASE count(code) WHEN count(lines) THEN sum(code) END FROM code"));
    if (!files) {
        text_put(heading, "no IR, so no lines are known");
        return NULL;
    }
    figure_counted(heading, query->basis.total, "line in ", "lines in ");
    figure_counted(heading, files, "file", "files");
    if (code == UNKNOWN) {
        text_put(&query->table->footer, "a klib records where its lines start, but not which of them are code\n");
        return NULL;
    }
    text_put(heading, ", ");
    figure_count(heading, code);
    text_put(heading, " of them code");
    return NULL;
}

/* A size is compared in bytes of IR where there are any, and otherwise in lines. */
static struct span unit_of(const pk_table *table, const struct row *row)
{
    return span_of(table_get(table, row, "bytes").type != PK_UNKNOWN ? "bytes" : "lines");
}

static void total_of(const pk_table *table, struct total *total)
{
    struct cell bytes = {0};
    FOR_ROWS (row, table)
        bytes = cell_sum(bytes, table_get(table, row, "bytes"));
    if (bytes.type != PK_UNKNOWN)
        *total = (struct total){.value = cell_number(bytes), .unit = span_of("bytes")};
}

const struct view size_view = {
    .name = "size",
    .summary = "lines of Kotlin in sources and klibs",
    .examples = "size src/ libs/\n"
                "size shared.klib --by file",
    .options = "",
    .part = PART_CODE,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "no Kotlin source or klib",
    .comparison = {.subjects = SUBJECT_ITSELF, .reads = "bytes", .unit = unit_of, .total = total_of},
    .may_total_zero = true,
};
