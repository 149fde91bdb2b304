/* The numbers in Valgrind's words, which its text and its XML share. */
#pragma once

#include "model/leaks.h"

struct leak {
    enum leak_kind kind;
    int64_t bytes, blocks;  /* direct ones only */
    int64_t indirect;       /* the bytes that only those blocks point to */
    int64_t number, out_of; /* of its loss record, and of all; or UNKNOWN */
};

/* Takes a count such as "1,228,800", and any "(+1,500)" after it. */
bool take_count(struct span *s, int64_t *count);

/* The PID that the text starts with, or 0. */
uint32_t pid_in(struct span text);

/* Its kind is NOT_A_LEAK if the headline is not that of a loss record. */
struct leak parse_leak(struct span headline);
