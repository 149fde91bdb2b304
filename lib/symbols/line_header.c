#include "symbols/line_header.h"

enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2 };

enum form {
    FORM_DATA_2 = 0x05,
    FORM_DATA_4 = 0x06,
    FORM_DATA_8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_DATA_1 = 0x0B,
    FORM_STRING_OFFSET = 0x0E,
    FORM_UNSIGNED = 0x0F,
    FORM_DATA_16 = 0x1E,
    FORM_LINE_STRING_OFFSET = 0x1F,
};

struct header_reader {
    struct line_tables *tables;
    struct cursor cursor;
    unsigned offset_size;
    listed_files directories;
};

static void header_reader_free(struct header_reader *reader)
{
    vec_free(&reader->directories);
}

struct value {
    uint64_t number;
    struct span text;
};

static pk_error *read_string_at(struct header_reader *reader, struct debug_section *section, const char *name,
                                struct span *text)
{
    TRY(debug_section_read(section, reader->tables->binary, name));
    struct cursor strings = {.bytes = section->bytes};
    cursor_bytes(&strings, cursor_uint(&reader->cursor, reader->offset_size));
    *text = cursor_string(&strings);
    return NULL;
}

static pk_error *read_value(struct header_reader *reader, uint64_t form, struct value *value)
{
    struct cursor *cursor = &reader->cursor;
    if (form == FORM_LINE_STRING_OFFSET)
        return read_string_at(reader, &reader->tables->line_strings, "line_str", &value->text);
    if (form == FORM_STRING_OFFSET)
        return read_string_at(reader, &reader->tables->strings, "str", &value->text);
    if (form == FORM_STRING && cursor_left(cursor))
        value->text = cursor_string(cursor);
    else if (form == FORM_UNSIGNED)
        value->number = cursor_leb128(cursor, false);
    else if (form == FORM_DATA_1)
        value->number = cursor_uint(cursor, 1);
    else if (form >= FORM_DATA_2 && form <= FORM_DATA_8)
        value->number = cursor_uint(cursor, 2U << (form - FORM_DATA_2));
    else if (form == FORM_DATA_16 || form == FORM_BLOCK)
        cursor_bytes(cursor, form == FORM_BLOCK ? cursor_leb128(cursor, false) : 16);
    else
        cursor->ran_out = true;
    return NULL;
}

static struct span directory_at(const struct header_reader *reader, uint64_t number)
{
    return number < reader->directories.len ? reader->directories.at[number].name : span_of("");
}

/* From DWARF 5, each list starts with the content and the form of each field of its entries. */
static pk_error *read_described_list(struct header_reader *reader, listed_files *list)
{
    struct cursor *cursor = &reader->cursor;
    struct {
        uint64_t content, form;
    } fields[UINT8_MAX];
    size_t field_count = cursor_uint(cursor, 1);
    for (size_t i = 0; i < field_count; i++) {
        fields[i].content = cursor_leb128(cursor, false);
        fields[i].form = cursor_leb128(cursor, false);
    }
    for (uint64_t left = cursor_leb128(cursor, false); left && field_count && !cursor->ran_out; left--) {
        struct listed_file file = {.directory = directory_at(reader, 0)};
        for (size_t i = 0; i < field_count; i++) {
            struct value value = {0};
            TRY(read_value(reader, fields[i].form, &value));
            if (fields[i].content == CONTENT_PATH)
                file.name = value.text;
            else if (fields[i].content == CONTENT_DIRECTORY)
                file.directory = directory_at(reader, value.number);
        }
        TRY_ALLOC(vec_push(list, file));
    }
    return NULL;
}

/* Before DWARF 5, each list ends with an empty name and is numbered from 1. Directory 0 is that of the compilation. */
static pk_error *read_plain_lists(struct header_reader *reader, const char *directory, listed_files *files)
{
    struct cursor *cursor = &reader->cursor;
    struct listed_file entry = {.name = span_of(directory ? directory : "")};
    do
        TRY_ALLOC(vec_push(&reader->directories, entry));
    while ((entry.name = cursor_string(cursor)).len);
    TRY_ALLOC(vec_extend(files, 1));
    while ((entry.name = cursor_string(cursor)).len) {
        entry.directory = directory_at(reader, cursor_leb128(cursor, false));
        cursor_leb128(cursor, false); /* the file's time and its size */
        cursor_leb128(cursor, false);
        TRY_ALLOC(vec_push(files, entry));
    }
    return NULL;
}

static void read_encoding(struct cursor *cursor, uint64_t version, struct line_header *header)
{
    header->instruction_size = cursor_uint(cursor, 1);
    cursor_bytes(cursor, version >= 4 ? 2 : 1); /* VLIW's operations in an instruction, and is_stmt's default */
    int line_base = (int)cursor_uint(cursor, 1);
    header->line_base = line_base > INT8_MAX ? line_base - 256 : line_base;
    header->line_range = (unsigned)cursor_uint(cursor, 1);
    header->opcode_base = (unsigned)cursor_uint(cursor, 1);
    header->operand_counts = cursor_bytes(cursor, header->opcode_base - 1U);
}

pk_error *line_header_read(struct line_tables *tables, struct line_table_place place, struct line_header *header)
{
    AUTO(header_reader_free) struct header_reader reader = {.tables = tables, .offset_size = 4};
    *header = (struct line_header){0};
    TRY(debug_section_read(&tables->lines, tables->binary, "line"));
    struct cursor section = {.bytes = tables->lines.bytes, .big_endian = tables->binary->big_endian};
    cursor_bytes(&section, place.offset);
    struct cursor past_mark = section;
    if (cursor_uint(&past_mark, 4) == UINT32_MAX) { /* 64-bit DWARF */
        section = past_mark;
        reader.offset_size = 8;
    }
    struct cursor table = cursor_part(&section, cursor_uint(&section, reader.offset_size), 1);
    uint64_t version = cursor_uint(&table, 2);
    if (version < 2 || version > 5)
        return NULL;
    cursor_bytes(&table, version == 5 ? 2 : 0); /* the sizes of an address and of a segment selector */
    reader.cursor = cursor_part(&table, cursor_uint(&table, reader.offset_size), 1);
    read_encoding(&reader.cursor, version, header);
    if (version == 5) {
        TRY(read_described_list(&reader, &reader.directories));
        TRY(read_described_list(&reader, &header->files));
    } else {
        TRY(read_plain_lists(&reader, place.directory, &header->files));
    }
    if (reader.cursor.ran_out || !header->line_range)
        header->files.len = 0;
    else
        header->program = table;
    return NULL;
}
