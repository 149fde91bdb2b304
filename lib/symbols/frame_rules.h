/* One step of unwinding: from a frame's registers to its caller's, by the rules that libdw finds for an address. */
#pragma once

#include "symbols/unwind.h"

enum { MOST_REGISTERS = 33 };

/* Registers go by DWARF's numbers. */
struct frame_state {
    uint64_t values[MOST_REGISTERS];
    uint64_t known; /* a bit for each */
    uint64_t ip;
    bool interrupted; /* `ip` is the next instruction to run, and not a return address */
};

struct stack_memory {
    struct span bytes;
    uint64_t start;
    unsigned word_size;
    unsigned stack_pointer;
    uint64_t preserved; /* a bit for each register that a call leaves as it was */
};

/* Replaces `frame`, which is at this address of the binary, with its caller's, and sets `*stepped`. If there is none,
 * `*end` says why. */
pk_error *frame_step(struct binary *binary, uint64_t address, const struct stack_memory *memory,
                     struct frame_state *frame, bool *stepped, enum unwind_end *end);
