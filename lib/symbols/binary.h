/* An ELF executable or shared library, of any word size, byte order and machine. */
#pragma once

#include "base/intern.h"
#include "io/source.h"

#include <gelf.h>

struct symbol {
    uint64_t start, end;
    const char *name; /* mangled */
    text_id file;     /* in the binary's `files`, after binary_read_lines() */
    uint32_t line;
    uint32_t rank; /* of aliases, the lowest gives the name */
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

struct binary {
    char *path;
    struct whole_file file;
    Elf *elf;
    unsigned word_size, machine;
    bool big_endian, relocatable; /* it may be loaded anywhere */
    Elf_Scn *symbol_table, *dynamic_symbols;
    bool has_lines;
    struct span build_id, debug_link;
    uint32_t debug_link_crc;
    VEC(struct code_range) code;
    struct code_range descriptors; /* ppc64's .opd */

    struct binary *debug; /* owned: a separate file with what was stripped from this one */

    VEC(struct symbol) symbols; /* after binary_read_symbols(): by address, and none overlap */
    uint64_t text_end;          /* glibc's `etext`, or 0 */
    VEC(struct line_range) lines;
    struct strings files;
};

static inline bool is_elf(struct span head)
{
    return span_starts(head, "\177ELF");
}

pk_error *binary_open(struct source *source, struct binary **binary);

/* For a search: gives NULL, and no error, if the path is no readable executable or library. */
pk_error *binary_try(const char *path, const pk_options *options, struct binary **binary);

void binary_close(struct binary **binary);

/* Looks for the file that holds a binary's symbols or lines: by debug link, by build id, and in Android's build
 * folders. Only a file of the same build is taken. */
pk_error *binary_find_debug(struct binary *binary, const pk_options *options);

static inline bool binary_is_stripped(const struct binary *binary)
{
    return !binary->symbol_table && !(binary->debug && binary->debug->symbol_table);
}

/* Reads the functions. Of a stripped binary it reads those that it exports. */
pk_error *binary_read_symbols(struct binary *binary);

/* The position of the first symbol that ends after the address; the number of symbols if there is none. */
size_t binary_symbol_from(const struct binary *binary, uint64_t address);

/* Gives each symbol its file and line and, if `ranges`, fills `lines` by address. Without libdw it does nothing. */
pk_error *binary_read_lines(struct binary *binary, bool ranges);

/* False if the code before the address is known not to be a call. */
bool binary_may_return_to(const struct binary *binary, uint64_t address);
