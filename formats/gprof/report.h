/* Pairing the two halves of a report, and giving them to the builder. */
#pragma once

#include "formats/gprof/tables.h"
#include "formats/log/log.h"

/* Gives the report to the builder, and empties it. */
void gprof_report_finish(struct log *log, struct gprof_report *report);

void gprof_report_free(struct gprof_report *report);
