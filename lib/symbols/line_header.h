/* The header of a line table: how its program is encoded, and the files that it names. */
#pragma once

#include "io/cursor.h"
#include "symbols/line_table.h"

struct line_header {
    struct cursor program; /* empty if the header is damaged */
    uint64_t instruction_size;
    int line_base;
    unsigned line_range, opcode_base;
    struct span operand_counts; /* of the standard opcodes, from 1 */
    listed_files files;         /* by their numbers */
};

pk_error *line_header_read(struct line_tables *tables, struct line_table_place place, struct line_header *header);

static inline void line_header_free(struct line_header *header)
{
    vec_free(&header->files);
}
