#include "symbols/demangle.h"

#include <stdlib.h>

/* The C++ runtime's. NOLINTNEXTLINE(bugprone-reserved-identifier) */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

struct span demangle(struct span name, struct text *scratch)
{
    if (!span_starts(name, "_Z")) /* or a C function f would become "float" */
        return name;
    struct span version = name, mangled = span_until(&version, '@');
    scratch->len = 0;
    text_add(scratch, mangled);
    int status;
    char *plain = __cxa_demangle(text_string(scratch), NULL, NULL, &status);
    scratch->failed |= status == -1;
    if (!plain)
        return name;
    scratch->len = 0;
    text_put(scratch, plain);
    text_add(scratch, span_from(name, mangled.len));
    free(plain);
    return text_span(scratch);
}
