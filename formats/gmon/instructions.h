/* Call instructions, read backwards from the address that they return to. */
#pragma once

#include "symbols/binary.h"

struct call_instruction {
    enum {
        CALL_NONE,       /* the code there is no call */
        CALL_UNREADABLE, /* the file lacks the code, or its machine is not known here */
        CALL_INDIRECT,
        CALL_DIRECT,
    } kind;
    uint64_t target; /* of a direct call */
};

/* Instructions of varying length cannot be told apart from behind, so a call may be seen where there is none. */
struct call_instruction call_before(const struct binary *binary, uint64_t return_address);
