#include "symbols/line_table.h"

#include "io/files.h"
#include "symbols/line_header.h"

enum opcode {
    OP_EXTENDED = 0,
    OP_COPY = 1,
    OP_ADVANCE_ADDRESS = 2,
    OP_ADVANCE_LINE = 3,
    OP_SET_FILE = 4,
    OP_ADVANCE_ADDRESS_BY_CONSTANT = 8,
    OP_ADVANCE_ADDRESS_BY_BYTES = 9,
};

enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS = 2 };

/* The registers of DWARF's state machine that say where code comes from. */
struct registers {
    uint64_t address, file, line;
    bool ends_sequence;
};

static const struct registers sequence_start = {.file = 1, .line = 1};

/* The NDK on Windows writes paths such as C:/src/game.cpp. */
static bool is_absolute(struct span path)
{
    return span_starts(path, "/") || (path.len > 2 && is_letter(path.at[0]) && path.at[1] == ':');
}

/* A listed directory may itself be relative to that of the compilation. */
static pk_error *add_file(struct binary *binary, const char *compiled_in, struct listed_file *file)
{
    AUTO(text_free) struct text listed = {0};
    AUTO(text_free) struct text path = {0};
    if (file->directory.len && !is_absolute(file->name)) {
        text_add(&listed, file->directory);
        text_char(&listed, '/');
    }
    text_add(&listed, file->name);
    struct span name = text_span(&listed);
    bool is_relative = !is_absolute(name) && compiled_in && !span_starts(name, compiled_in);
    path_join(&path, span_of(is_relative ? compiled_in : "."), name);
    TRY_ALLOC(!listed.failed && !path.failed && (file->id = strings_add(&binary->files, text_span(&path))));
    return NULL;
}

static inline pk_error *find_file(struct binary *binary, struct line_table_place place, const listed_files *files,
                                  uint64_t number, text_id *id)
{
    struct listed_file *file = number < files->len ? &files->at[number] : NULL;
    if (file && !file->id && file->name.len)
        TRY(add_file(binary, place.directory, file));
    *id = file ? file->id : 0;
    return NULL;
}

/* These two say whether the instruction makes a row. */
static bool run_extended(struct cursor *program, struct registers *registers)
{
    struct cursor instruction = cursor_part(program, cursor_leb128(program, false), 1);
    uint64_t opcode = cursor_uint(&instruction, 1);
    if (opcode == EXTENDED_SET_ADDRESS && cursor_left(&instruction) <= sizeof registers->address)
        registers->address = cursor_uint(&instruction, (unsigned)cursor_left(&instruction));
    return registers->ends_sequence = opcode == EXTENDED_END_SEQUENCE;
}

static inline bool run_instruction(struct line_header *header, struct registers *registers)
{
    struct cursor *program = &header->program;
    unsigned opcode = (unsigned)cursor_uint(program, 1);
    if (opcode >= header->opcode_base) { /* a special opcode, which steps both the address and the line */
        unsigned step = opcode - header->opcode_base;
        registers->address += step / header->line_range * header->instruction_size;
        registers->line += (uint64_t)(header->line_base + (int64_t)(step % header->line_range));
        return true;
    }
    switch (opcode) {
    case OP_EXTENDED:
        return run_extended(program, registers);
    case OP_COPY:
        return true;
    case OP_ADVANCE_ADDRESS:
        registers->address += cursor_leb128(program, false) * header->instruction_size;
        break;
    case OP_ADVANCE_LINE:
        registers->line += cursor_leb128(program, true);
        break;
    case OP_SET_FILE:
        registers->file = cursor_leb128(program, false);
        break;
    case OP_ADVANCE_ADDRESS_BY_CONSTANT:
        registers->address += (UINT8_MAX - header->opcode_base) / header->line_range * header->instruction_size;
        break;
    case OP_ADVANCE_ADDRESS_BY_BYTES:
        registers->address += cursor_uint(program, 2);
        break;
    default:
        for (unsigned left = (unsigned char)header->operand_counts.at[opcode - 1]; left; left--)
            cursor_leb128(program, false);
    }
    return false;
}

pk_error *line_table_rows(struct line_tables *tables, struct line_table_place place, line_ranges *rows)
{
    AUTO(line_header_free) struct line_header header;
    TRY(line_header_read(tables, place, &header));
    struct registers now = sequence_start, before = {.ends_sequence = true};
    bool is_discarded = false;
    while (cursor_left(&header.program) && !header.program.ran_out) {
        if (!run_instruction(&header, &now))
            continue;
        if (before.ends_sequence) {
            /* A linker that discards a function leaves its rows, which then start outside the code. */
            is_discarded = !binary_code_at(tables->binary, now.address);
        } else if (!is_discarded) {
            struct line_range row = {.start = before.address,
                                     .end = now.address,
                                     .line = before.line <= INT32_MAX ? (uint32_t)before.line : 0};
            TRY(find_file(tables->binary, place, &header.files, before.file, &row.file));
            TRY_ALLOC(vec_push(rows, row));
        }
        before = now;
        if (now.ends_sequence)
            now = sequence_start;
    }
    return NULL;
}

pk_error *line_table_file(struct line_tables *tables, struct line_table_place place, uint64_t number, text_id *file)
{
    struct known_files known = {.offset = place.offset};
    uint32_t id = set_find(&tables->known, &known);
    if (!id) {
        AUTO(line_header_free) struct line_header header;
        TRY(line_header_read(tables, place, &header));
        known.files = header.files;
        TRY_ALLOC(id = set_add(&tables->known, &known));
        header.files = (listed_files){0};
    }
    return find_file(tables->binary, place, &tables->known.at[id].files, number, file);
}

void line_tables_free(struct line_tables *tables)
{
    for (size_t i = 0; i < tables->known.len; i++)
        vec_free(&tables->known.at[i].files);
    set_free(&tables->known);
    debug_section_free(&tables->lines);
    debug_section_free(&tables->line_strings);
    debug_section_free(&tables->strings);
}
