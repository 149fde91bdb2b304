/* What the readers of compilers' timers share. A report is a table's title; reports are never added together. */
#pragma once

#include "model/builder.h"

#define PASS_REPORT "Pass execution timing report"

struct times {
    int64_t wall, user, system; /* each may be UNKNOWN */
};

/* Adds to an input's whole for a report. */
void timers_whole(struct builder *builder, uint32_t input, text_id report, int64_t wall);

/* Adds one row of a report that lies in no phase. */
void timers_row(struct builder *builder, uint32_t item, struct times times);

/* The flags of a row of LLVM's pass report. */
uint32_t timers_pass_flags(struct span name);
