/* Unwinding a copy of a thread's stack, as `perf record --call-graph dwarf` and `simpleperf record --no-unwind` take
 * one. It keeps no state for a process: the rules belong to each binary, and are cached there. */
#pragma once

#include "symbols/binary.h"

struct stack_copy {
    uint64_t register_mask;    /* perf's sample_regs_user */
    const uint64_t *registers; /* one for each bit of the mask, lowest first */
    struct span bytes;         /* the valid ones, from the stack pointer up */
    unsigned machine;          /* the process's: EM_X86_64, EM_386, EM_AARCH64 or EM_ARM */
};

/* Gives the binary that is mapped at `ip`, or NULL, and the address in it (see binary_address_of_offset()). */
typedef pk_error *locate_fn(void *context, uint64_t ip, struct binary **binary, uint64_t *address);

enum unwind_end {
    UNWIND_COMPLETE,  /* it reached the thread's first function */
    UNWIND_COPY_ENDS, /* the stack is deeper than the copy */
    UNWIND_BROKEN,    /* a binary, or its rules for an address, are missing */
};

struct unwound_stack {
    VEC(uint64_t) ips; /* innermost first, from the sampled one; return addresses are already moved into their calls */
    enum unwind_end end;
};

/* NULL if stacks of this machine can be unwound; or else why not, and what to do, as the end of a sentence. */
const char *unwind_obstacle(unsigned machine);

/* Replaces `stack`. Where there is an obstacle, it holds the sampled address alone, and is broken. */
pk_error *unwind(const struct stack_copy *copy, locate_fn *locate, void *context, struct unwound_stack *stack);
