/* What the readers of compilers' timers share. A report is a table's title; reports are never added together. */
#pragma once

#include "formats/log/log.h"

#define PASS_REPORT "Pass execution timing report"

/* Whether each file's passes are to be kept apart. Otherwise a thousand files cost no more memory than one. */
static inline bool timers_keep_files(const struct reading *reading)
{
    return (reading->details & DETAIL_FILES) || reading->options->input;
}

/* Adds to an input's whole for a report. */
void timers_whole(struct builder *builder, uint32_t input, text_id report, int64_t wall);

/* The same for a table in a log, whose total is also that of the present step. */
void timers_total(struct log *log, uint32_t input, text_id report, struct times total);

/* The flags of a row of LLVM's pass report. */
uint32_t timers_pass_flags(struct span name);
