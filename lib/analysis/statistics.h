/* Summaries of samples, and the test that tells a change from noise. */
#pragma once

#include <stddef.h>

/* Sorts the values, of which there is at least one. */
void sort_values(double *values, size_t count);

/* Of sorted values; between two of them it interpolates, so that 0.5 gives the median. */
double quantile(const double *sorted, size_t count, double share);

/* The sum of the squared distances from the mean, which is returned through `mean`. */
double squared_deviations(const double *values, size_t count, double *mean);

/* Student's two-sided test with pooled variance. `tick`, the resolution of the figures, is added to the standard error
 * in quadrature, so that runs which all round to one value do not look infinitely precise. Each side needs two
 * values. */
double t_test(const double *a, size_t a_count, const double *b, size_t b_count, double tick);
