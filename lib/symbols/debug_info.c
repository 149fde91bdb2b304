#include "symbols/debug_info.h"

static int by_extent(const void *a, const void *b)
{
    const struct entry_range *left = a, *right = b;
    if (left->start != right->start)
        return ORDER(left->start, right->start);
    return left->end != right->end ? ORDER(left->end, right->end) : ORDER(right->entry, left->entry);
}

void entry_ranges_index(entry_ranges *ranges, const struct binary *binary)
{
    size_t kept = 0;
    for (size_t i = 0; i < ranges->len; i++)
        if (ranges->at[i].start < ranges->at[i].end && binary_code_at(binary, ranges->at[i].start))
            ranges->at[kept++] = ranges->at[i];
    ranges->len = kept;
    array_sort(ranges->at, ranges->len, sizeof *ranges->at, by_extent);
}

const struct entry_range *entry_range_at(const entry_ranges *index, uint64_t address)
{
    size_t after = 0;
    for (size_t count = index->len; count; count /= 2)
        after += index->at[after + count / 2].start <= address ? count - count / 2 : 0;
    return after && address < index->at[after - 1].end ? &index->at[after - 1] : NULL;
}

bool tag_may_hold_code(unsigned tag)
{
    enum { ARRAY = 0x01, SUBROUTINE_TYPE = 0x15, CALL_SITE = 0x48, GNU_CALL_SITE = 0x4109 };
    return tag != ARRAY && tag != SUBROUTINE_TYPE && tag != CALL_SITE && tag != GNU_CALL_SITE;
}

#if !defined(HAVE_LIBDW) && !defined(HAVE_LIBDWARF)

/* With neither library no binary has DWARF, so only the first two of these are ever called. */
pk_error *debug_info_open(struct binary *binary __attribute__((unused)), struct debug_info **info)
{
    *info = NULL;
    return NULL;
}

void debug_info_close(struct debug_info **info)
{
    *info = NULL;
}

#define UNUSED __attribute__((unused))

pk_error *debug_info_units(UNUSED struct debug_info *info, UNUSED entry_ranges *ranges)
{
    return NULL;
}

pk_error *debug_info_rows(UNUSED struct debug_info *info, UNUSED uint64_t unit, UNUSED line_ranges *rows)
{
    return NULL;
}

pk_error *debug_info_functions(UNUSED struct debug_info *info, UNUSED uint64_t unit, UNUSED entry_ranges *ranges)
{
    return NULL;
}

pk_error *debug_info_describe(UNUSED struct debug_info *info, UNUSED uint64_t entry,
                              UNUSED struct function_entry *function)
{
    return NULL;
}

#endif
