#include "symbols/debug_section.h"

#include "io/cursor.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

/* The libelf that macOS can have knows nothing of compressed sections. */
enum { IS_COMPRESSED = 1 << 11, METHOD_ZLIB = 1, METHOD_ZSTD = 2 };

/* zlib cannot pack tighter, and no real section comes near it, so a larger size is damage. */
enum { MOST_COMPRESSION = 1032 };

static pk_error *unpack(struct debug_section *section, uint64_t method, uint64_t size, struct cursor packed)
{
    struct span bytes = cursor_bytes(&packed, cursor_left(&packed));
    section->bytes = span_of("");
    if (!size || size / MOST_COMPRESSION > bytes.len)
        return NULL;
    TRY_ALLOC(section->unpacked = malloc(size));
    uLongf got = 0;
    if (method == METHOD_ZSTD) {
        got = ZSTD_decompress(section->unpacked, size, bytes.at, bytes.len);
    } else if (method == METHOD_ZLIB) {
        got = size;
        int status = uncompress((Bytef *)section->unpacked, &got, (const Bytef *)bytes.at, bytes.len);
        TRY_ALLOC(status != Z_MEM_ERROR);
        got = status == Z_OK ? got : 0;
    }
    section->bytes = (struct span){.at = section->unpacked, .len = got == size ? size : 0};
    return NULL;
}

static pk_error *take_bytes(struct debug_section *section, const struct binary *holder, const Elf_Data *data,
                            const GElf_Shdr *header, bool has_z_name)
{
    section->bytes = (struct span){.at = data->d_buf, .len = data->d_size};
    struct cursor cursor = {.bytes = section->bytes, .big_endian = holder->big_endian};
    if (header->sh_flags & IS_COMPRESSED) {
        uint64_t method = cursor_uint(&cursor, 4);
        cursor_bytes(&cursor, holder->word_size - 4);
        uint64_t size = cursor_uint(&cursor, holder->word_size);
        cursor_bytes(&cursor, holder->word_size); /* the alignment */
        return unpack(section, method, size, cursor);
    }
    if (!has_z_name || !span_take(&cursor.bytes, "ZLIB")) /* GNU's older form, in .zdebug_NAME */
        return NULL;
    cursor.big_endian = true;
    uint64_t size = cursor_uint(&cursor, 8);
    return unpack(section, METHOD_ZLIB, size, cursor);
}

pk_error *debug_section_read(struct debug_section *section, const struct binary *binary, const char *name)
{
    const struct binary *holder = binary_dwarf_holder(binary);
    if (section->is_read)
        return NULL;
    *section = (struct debug_section){.bytes = span_of(""), .is_read = true};
    for (Elf_Scn *candidate = NULL; (candidate = elf_nextscn(holder->elf, candidate));) {
        GElf_Shdr header;
        struct span its_name, in_file;
        if (!binary_section(holder, candidate, &header, &its_name, &in_file))
            continue;
        bool has_z_name = span_take(&its_name, ".zdebug_");
        if (!(has_z_name || span_take(&its_name, ".debug_")) || !span_is(its_name, name))
            continue;
        /* If libdw has unpacked the section, then libelf has the result. */
        const Elf_Data *data = elf_rawdata(candidate, NULL);
        return data && data->d_buf ? take_bytes(section, holder, data, &header, has_z_name) : NULL;
    }
    return NULL;
}

void debug_section_free(struct debug_section *section)
{
    free(section->unpacked);
    *section = (struct debug_section){0};
}
