/* How things that ran at the same time share the clock. */
#pragma once

#include "base/arena.h"

struct interval {
    int64_t start, duration; /* neither is negative, and their sum fits */
    int64_t weighted;        /* the sum of its shares of each moment, which those that ran in it share equally */
    uint32_t lane;           /* from 1; the intervals of one lane do not overlap */
};

struct overlap {
    int64_t busy;   /* the time in which anything ran */
    uint32_t lanes; /* the most that ran at once */
};

/* Sets `weighted` and `lane` of each interval. False means out of memory. */
bool overlap_measure(struct interval *intervals, size_t count, struct overlap *overlap);
