/* Suggestions for mistyped names. */
#include "base/span.h"
#include "profkit/core.h"

enum { LONGEST = 40 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, in which two swapped neighbours count as one slip and case does not count. */
static size_t slips(struct span a, struct span b)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a.len; i++)
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = cost[i - 1][j - 1] + (to_lower(a.at[i - 1]) != to_lower(b.at[j - 1]));
            cost[i][j] = smaller(changed, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a.len][b.len];
}

const char *pk_nearest(const char *word, const char *choices, char *nearest, size_t size)
{
    struct span typed = span_of(word), rest = span_of(choices), choice;
    size_t best = typed.len / 3 + 2;
    const char *found = NULL;
    while (typed.len <= LONGEST && (choice = span_word(&rest)).len) {
        if (choice.len > LONGEST || choice.len >= size)
            continue;
        size_t distance = typed.len >= 3 && span_starts(choice, word) ? 1 : slips(typed, choice);
        if (distance < best && distance < typed.len) {
            best = distance;
            memcpy(nearest, choice.at, choice.len);
            nearest[choice.len] = '\0';
            found = nearest;
        }
    }
    return found;
}
