/* How much code went in: a row for each named source, directory of sources and klib, or for each file. */
#include "table/figures.h"
#include "views/view.h"

/* clang-format off */
static const struct column columns[] = {
    {"name", "r.name", UNIT_TEXT, .flags = COLUMN_NAME, .help = "the input; under --by file, the file"},
    {"kind", "r.kind", UNIT_TEXT, .help = "source or klib"},
    {"files", "r.files", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "source files"},
    {"lines", "r.lines", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "physical lines"},
    {"code", "r.code", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "lines with code; a klib cannot tell"},
    {"comment", "r.comment", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "lines with only a comment"},
    {"blank", "r.blank", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "lines with nothing"},
    {"ir_bytes", "r.ir_bytes", UNIT_BYTES, "IR", COLUMN_ADDS, .help = "a klib's unpacked IR"},
    {"file", "r.name", UNIT_TEXT, .help = "under --by file, the file"},
    {"input", "r.input", UNIT_TEXT, .help = "under --by file, what it is in"},
    {"key", "r.key", UNIT_TEXT, .flags = COLUMN_PRIVATE},
    {"amount", "coalesce(r.ir_bytes, r.lines)", UNIT_COUNT, .flags = COLUMN_PRIVATE},
    {"bytes", "r.ir_bytes", UNIT_BYTES, .flags = COLUMN_PRIVATE},
};

#define FIGURES "files lines code comment blank ir_bytes"

/* A comparison pairs klibs by their unique names and files by their paths within, never by directory. */
static const struct grouping groupings[] = {
    {NULL, "(SELECT run, id, input name, input_key key, kind, sum(files) files, sum(lines) lines, sum(code) code, "
           "sum(comment) comment, sum(blank) blank, sum(ir_bytes) ir_bytes FROM code GROUP BY run, id) r",
     .shown = "name kind " FIGURES, .extra = "key amount bytes", .screen = FIGURES " kind name",
     .sort = "lines,ir_bytes,name", .diff_name = "key", .diff_value = "amount", .sql_view = "size"},
    {"file", "(SELECT *, file name, file_key key FROM code WHERE file NOT NULL) r", .shown = "name kind " FIGURES " file",
     .extra = "input key amount bytes", .screen = "lines code comment blank ir_bytes name",
     .sort = "lines,ir_bytes,name", .diff_name = "key", .diff_value = "amount",
     .if_empty = "the klib has no IR, as one from cinterop or of metadata has none, so it names no file; leave out --by"},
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

const struct view size_view = {
    "size", PART_CODE, ALL_OF(columns), ALL_OF(groupings), head, .if_empty = "no Kotlin source or klib"};
