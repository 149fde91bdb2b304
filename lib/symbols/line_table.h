/* DWARF's line tables, in versions 2 to 5. They are read here because neither library gives them soundly: libdw sorts
 * the rows of discarded code in among the others, and libdwarf takes the start of an epilogue for the end of a
 * sequence. libdw also spends a third of a large gmon.out's time on that sort. What is damaged reads as absent. */
#pragma once

#include "symbols/debug_section.h"

/* What a compilation unit says of its table. */
struct line_table_place {
    uint64_t offset;       /* in .debug_line */
    const char *directory; /* that of the compilation, or NULL */
};

struct listed_file {
    struct span directory, name;
    text_id id; /* in the binary's `files`, once it has been asked for */
};

typedef VEC(struct listed_file) listed_files;

struct known_files {
    uint64_t offset;
    listed_files files;
};

/* The tables of one binary. Set `binary`; the rest starts as zero. */
struct line_tables {
    struct binary *binary;
    struct debug_section lines, line_strings, strings;
    SET(struct known_files, 2) known;
};

/* Adds a table's rows in its own order, the empty ones too, except those of code that the linker discarded. */
pk_error *line_table_rows(struct line_tables *tables, struct line_table_place place, line_ranges *rows);

/* The file that an entry of the unit means by this number, or 0. */
pk_error *line_table_file(struct line_tables *tables, struct line_table_place place, uint64_t number, text_id *file);

void line_tables_free(struct line_tables *tables);
