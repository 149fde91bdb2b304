#include "base/pattern.h"

pk_error *pattern_compile(struct pattern *pattern, const char *option, const char *source)
{
    if (!source)
        return NULL;
    int status = regcomp(&pattern->compiled, source, REG_EXTENDED | REG_NOSUB);
    TRY_ALLOC(status != REG_ESPACE);
    if (status != 0) {
        char reason[128];
        regerror(status, &pattern->compiled, reason, sizeof reason);
        return errorf(PK_ERROR_USAGE,
                      "%s '%.200s' is no regular expression (%s); put \\ before ( [ * + or ? to match them", option,
                      source, reason);
    }
    pattern->given = true;
    return NULL;
}

bool pattern_matches(const struct pattern *pattern, const char *text)
{
    return pattern->given && regexec(&pattern->compiled, text, 0, NULL, 0) == 0;
}

void pattern_free(struct pattern *pattern)
{
    if (pattern->given)
        regfree(&pattern->compiled);
    pattern->given = false;
}

void pattern_add_literal(struct text *expression, struct span literal)
{
    static const char special[] = "\\^$.|?*+()[{";
    for (size_t i = 0; i < literal.len; i++) {
        if (memchr(special, literal.at[i], strlen(special)))
            text_char(expression, '\\');
        text_char(expression, (char)(literal.at[i] == '\'' ? '.' : literal.at[i]));
    }
}
