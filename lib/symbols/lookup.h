/* From an address in a binary to functions and source lines. Symbols are read at the first lookup, and debug
 * information one compilation unit at a time. A lookup takes microseconds, so a caller keeps the result for each
 * distinct address. */
#pragma once

#include "symbols/binary.h"

/* The texts live as long as the binary, and are empty where they are not known. */
struct source_frame {
    struct span function; /* demangled; a stub is "NAME@plt" */
    struct span file;     /* of the address or, in an outer frame, of the call that was inlined */
    uint32_t line;
    struct span function_file; /* where the function is defined: the same for all its addresses and inlined copies */
    uint32_t function_line;
    bool inlined; /* into the next frame */
};

typedef VEC(struct source_frame) source_frames;

enum lookup_detail {
    LOOKUP_LINE,    /* one frame: inlined code is charged to the line of its container that called it */
    LOOKUP_INLINED, /* a frame for each inlined function too */
};

/* The address, as the binary's symbols have it, of a place in its file: ip - start + pgoff of a mapping. False if no
 * segment holds it. */
bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address);

/* Replaces `frames` with those at the address, innermost first; with none if no function holds it. For a return
 * address, pass the address less one. */
pk_error *binary_lookup(struct binary *binary, uint64_t address, enum lookup_detail detail, source_frames *frames);
