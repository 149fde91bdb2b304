/* A POSIX extended regular expression from an option. A zeroed one was not given, and matches nothing. */
#pragma once

#include "base/text.h"

#include <regex.h>

struct pattern {
    regex_t compiled;
    bool given;
};

/* `source` may be NULL. `option` names it in the error. */
pk_error *pattern_compile(struct pattern *pattern, const char *option, const char *source);

bool pattern_matches(const struct pattern *pattern, const char *text);
void pattern_free(struct pattern *pattern);

/* Adds an expression that matches `literal`, and that can stand between a shell's single quotes. */
void pattern_add_literal(struct text *expression, struct span literal);
