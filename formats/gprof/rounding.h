/* gprof prints seconds with two decimals, which above 100 Hz loses samples. Its shares were worked out before the
 * rounding, so the times are rebuilt from those and from the total, which every printed figure helps to narrow down. */
#pragma once

#include "formats/gprof/tables.h"

/* Whether rounding the seconds to hundredths has changed the flat table's shares. */
bool gprof_loses_samples(const struct gprof_report *report);

/* The least time that a restored row can have: a sample, where the report states one. */
static inline int64_t gprof_time_step(const struct gprof_report *report)
{
    return report->tick ? report->tick : MICROSECOND;
}

/* For a report that loses samples, once its halves are paired: replaces the rounded times of its rows and entries.
 * Returns by what fraction their total may still be out; 0 if it is certain. */
double gprof_restore_times(struct gprof_report *report);
