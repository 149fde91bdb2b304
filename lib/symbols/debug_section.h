/* The bytes of a section of DWARF, which the linker may have compressed. */
#pragma once

#include "symbols/binary.h"

struct debug_section {
    struct span bytes; /* empty if the section is missing or damaged */
    char *unpacked;
    bool is_read;
};

/* Reads .debug_NAME of the binary or its debug file, unless that has been done. */
pk_error *debug_section_read(struct debug_section *section, const struct binary *binary, const char *name);

void debug_section_free(struct debug_section *section);
