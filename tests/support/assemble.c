/* Inputs that would be long to spell out in a test. */
#include "support.h"

char *timer_table(const char *title, const char *passes)
{
    char *rule = format("===%s===\n", repeat("-", 73)), *body = format("%s", "");
    double total = 0;
    for (const char *sign = passes; (sign = strchr(sign, '=')); sign++)
        total += strtod(sign + 1, NULL);
    for (char *rest = format("%s,Total=%f", passes, total), *name; (name = strsep(&rest, "="));) {
        double wall = strtod(strsep(&rest, ","), NULL);
        body = format("%s  %7.4f (%5.1f%%)  %s\n", body, wall, 100 * wall / total, name);
    }
    return format("%s%*s\n%s  Total Execution Time: 0.0000 seconds (%.4f wall clock)\n\n"
                  "   ---Wall Time---  --- Name ---\n%s\n",
                  rule, 40 + (int)strlen(title) / 2, title, rule, total, body);
}
