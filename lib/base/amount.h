/* Costs are 64-bit integers until they are printed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An amount that is not known. SQLite holds it as NULL. */
#define UNKNOWN INT64_MIN

/* Times are in nanoseconds. */
enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

/* Adds to `*sum`, and says whether the result fits. If not, `*sum` stays as it was. */
static inline bool amount_add(int64_t *sum, int64_t more)
{
    int64_t result;
    if (__builtin_add_overflow(*sum, more, &result) || result == UNKNOWN)
        return false;
    *sum = result;
    return true;
}

/* A sum that stops at the ends of the range. It is for figures that are capped or only compared afterwards. */
static inline int64_t amount_capped_sum(int64_t a, int64_t b)
{
    return amount_add(&a, b) ? a : b > 0 ? INT64_MAX : -INT64_MAX;
}

/* amount * part / whole, rounded, for 0 <= part <= whole; 0 if the whole is 0. */
static inline int64_t amount_share(int64_t amount, int64_t part, int64_t whole)
{
    if (whole <= 0)
        return 0;
    int64_t small; /* fast path: dividing 128 bits is a library call */
    if (amount >= 0 && !__builtin_mul_overflow(amount, part, &small) &&
        !__builtin_add_overflow(small, whole / 2, &small) && small >= 0)
        return small / whole;
    __int128_t product = (__int128_t)amount * part;
    return (int64_t)((product + (product < 0 ? -whole : whole) / 2) / whole);
}

static inline int64_t amount_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t amount_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t amount_or_zero(int64_t amount)
{
    return amount == UNKNOWN ? 0 : amount;
}

/* As amount_add(), where either may be UNKNOWN. The sum is that only if both are. */
static inline bool amount_add_known(int64_t *sum, int64_t more)
{
    if (more == UNKNOWN)
        return true;
    *sum = amount_or_zero(*sum);
    return amount_add(sum, more);
}

/* Shares an amount out by weight, so that the shares add up to it exactly. */
struct apportioner {
    int64_t amount, weight; /* what is left of each */
};

static inline int64_t apportion(struct apportioner *apportioner, int64_t weight)
{
    weight = amount_min(weight, apportioner->weight);
    int64_t share = amount_share(apportioner->amount, weight, apportioner->weight);
    apportioner->amount -= share;
    apportioner->weight -= weight;
    return share;
}
