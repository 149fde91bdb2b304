/* The account of what was measured: for each input, the ways in which it tells less than all (enum gap). Readers and
 * families record it, the store keeps it, and every gate asks it. This adds the files that were meant as inputs and
 * gave nothing, which have no other trace in the facts. */
#pragma once

#include "model/builder.h"

struct unread_file {
    text_id path;
    uint32_t gaps;   /* GAP_EMPTY or GAP_UNREAD */
    text_id warning; /* for the latter */
};

extern const struct fact_table unread_file_table;

/* A sentence about an input with this one gap, to follow its path: what is missing, and what to do. */
const char *gap_reason(enum gap gap);

/* Whether nothing is cut short or damaged. */
bool facts_are_complete(const struct facts *facts);
