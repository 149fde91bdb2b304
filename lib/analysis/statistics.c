#include "analysis/statistics.h"

#include "base/vec.h"

#include <math.h>

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const double *)a, *(const double *)b);
}

void sort_values(double *values, size_t count)
{
    array_sort(values, count, sizeof *values, by_value);
}

double quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position;
    double beyond = position - (double)below;
    return beyond > 0 ? sorted[below] + beyond * (sorted[below + 1] - sorted[below]) : sorted[below];
}

double squared_deviations(const double *values, size_t count, double *mean)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    *mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - *mean) * (values[i] - *mean);
    return squares;
}

/* P(|T| > t). For whole degrees of freedom the distribution is a finite series in the angle atan(t / sqrt(degrees)). */
static double two_tails(double t, size_t degrees)
{
    double angle = atan(t / sqrt((double)degrees)), cosine = cos(angle), sum = 0;
    size_t odd = degrees % 2;
    double term = odd ? cosine : 1;
    for (size_t power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double inside = odd ? (angle + sin(angle) * sum) * 2 / M_PI : sin(angle) * sum;
    return fmax(1 - inside, 0);
}

double t_test(const double *a, size_t a_count, const double *b, size_t b_count, double tick)
{
    double a_mean, b_mean;
    size_t degrees = a_count + b_count - 2;
    double squares = squared_deviations(a, a_count, &a_mean) + squared_deviations(b, b_count, &b_mean);
    double error = sqrt(squares / (double)degrees * (1 / (double)a_count + 1 / (double)b_count) + tick * tick);
    return a_mean == b_mean ? 1 : two_tails(fabs(a_mean - b_mean) / error, degrees);
}
