/* All that profkit asks of DWARF. debug_info_libdw.c answers where there is libdw, and debug_info_libdwarf.c elsewhere,
 * as on macOS. An entry is known by its offset in .debug_info. What is damaged reads as absent, so the only error is
 * running out of memory. */
#pragma once

#include "symbols/binary.h"

struct debug_info;

/* Some of the code of a compilation unit, a function, or an inlined call. */
struct entry_range {
    uint64_t start, end;
    uint64_t entry;
    uint64_t function; /* the entry of the function that holds it, which may be itself; 0 for a unit */
};

typedef VEC(struct entry_range) entry_ranges;

/* A function or an inlined call, with what it inherits from the entries that it refers to. */
struct function_entry {
    const char *name; /* mangled if possible, or NULL; valid until the next call */
    text_id file, call_file;
    uint32_t line, call_line;
};

/* Gives NULL if neither the binary nor its debug file has DWARF. Files' names go into `binary->files`. */
pk_error *debug_info_open(struct binary *binary, struct debug_info **info);
void debug_info_close(struct debug_info **info);

/* Adds the ranges of all the units, in their order. */
pk_error *debug_info_units(struct debug_info *info, entry_ranges *ranges);

/* As line_table_rows(), for a unit's table. */
pk_error *debug_info_rows(struct debug_info *info, uint64_t unit, line_ranges *rows);

/* Adds the ranges of a unit's functions and inlined calls. An outer entry has a lower offset than an inner one. */
pk_error *debug_info_functions(struct debug_info *info, uint64_t unit, entry_ranges *ranges);

pk_error *debug_info_describe(struct debug_info *info, uint64_t entry, struct function_entry *function);

/* The rest is the same for both libraries (debug_info.c). */

/* Drops the ranges that start outside the binary's code, as discarded code does, and sorts the others by address. */
void entry_ranges_index(entry_ranges *ranges, const struct binary *binary);

/* The range of an index that holds the address, or NULL. */
const struct entry_range *entry_range_at(const entry_ranges *index, uint64_t address);

/* Whether an entry with this tag can have a function among its descendants. */
bool tag_may_hold_code(unsigned tag);
