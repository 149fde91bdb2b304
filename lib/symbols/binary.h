/* An ELF executable or shared library, of any word size, byte order and machine. */
#pragma once

#include "base/intern.h"
#include "io/source.h"

#include <gelf.h>

#ifndef EM_AARCH64 /* the libelf that macOS can have is older */
#define EM_AARCH64 183
#endif

struct symbol {
    uint64_t start, end;
    const char *name; /* mangled */
    text_id file;     /* in the binary's `files`, after binary_read_lines() */
    uint32_t line;
    uint32_t rank;    /* of aliases, the lowest gives the name */
    uint32_t assumed; /* the bytes before `end` that its stated size does not cover */
};

struct code_range {
    uint64_t start, end;
    struct span bytes; /* empty in a file that holds only debug information */
};

struct line_range {
    uint64_t start, end;
    text_id file;
    uint32_t line;
};

typedef VEC(struct line_range) line_ranges;

/* Where a part of the file is loaded. */
struct segment {
    uint64_t offset, address, size;
};

/* What another module has worked out about a binary, and keeps until that is closed. */
struct binary_cache {
    void *state;
    void (*free)(void *state);
};

struct binary {
    char *path;
    struct whole_file file;
    Elf *elf;
    unsigned word_size, machine;
    bool big_endian, relocatable; /* it may be loaded anywhere */
    Elf_Scn *symbol_table, *dynamic_symbols;
    size_t section_names;
    bool has_lines;
    struct span build_id, debug_link;
    uint32_t debug_link_crc;
    VEC(struct code_range) code;
    struct code_range descriptors; /* ppc64's .opd */
    VEC(struct segment) segments;
    uint64_t entry_point;
    struct span packed_symbols; /* .gnu_debugdata: an ELF file in xz, with the functions that are not exported */

    struct binary *debug; /* a separate file with what was stripped from this one */
    bool borrows_debug;
    struct binary *unpacked_symbols;

    VEC(struct symbol) symbols; /* after binary_read_symbols(): by address, and none overlap */
    bool symbols_read;
    uint64_t text_end; /* glibc's `etext`, or 0 */
    line_ranges lines;
    struct strings files;
    struct binary_cache lookups, unwinding;
};

static inline bool is_elf(struct span head)
{
    return span_starts(head, "\177ELF");
}

pk_error *binary_open(struct source *source, struct binary **binary);

/* For a search: gives NULL, and no error, if the path is no readable executable or library. */
pk_error *binary_try(const char *path, const pk_options *options, struct binary **binary);

void binary_close(struct binary **binary);

/* The section's name and bytes, if it has a header. */
bool binary_section(const struct binary *binary, Elf_Scn *section, GElf_Shdr *header, struct span *name,
                    struct span *bytes);

/* The section of code that holds the address, or NULL. */
const struct code_range *binary_code_at(const struct binary *binary, uint64_t address);

/* False for a file that holds only debug information. */
static inline bool binary_has_code(const struct binary *binary)
{
    return binary->code.len && binary->code.at[0].bytes.len;
}

/* The binary or its debug file, whichever has the DWARF. */
static inline const struct binary *binary_dwarf_holder(const struct binary *binary)
{
    return binary->has_lines || !binary->debug ? binary : binary->debug;
}

/* Looks for the file that holds a binary's symbols or lines: by debug link, by build id, and in Android's build
 * folders. Only a file of the same build is taken. */
pk_error *binary_find_debug(struct binary *binary, const pk_options *options);

static inline bool binary_is_stripped(const struct binary *binary)
{
    return !binary->symbol_table && !(binary->debug && binary->debug->symbol_table);
}

/* Reads the functions, once. Of a stripped binary it reads those that it exports, and those in .gnu_debugdata. */
pk_error *binary_read_symbols(struct binary *binary);

/* The position of the first symbol that ends after the address; the number of symbols if there is none. */
size_t binary_symbol_from(const struct binary *binary, uint64_t address);

/* Gives each symbol its file and line and, if `ranges`, fills `lines` by address. Without a DWARF library it does
 * nothing. */
pk_error *binary_read_lines(struct binary *binary, bool ranges);
