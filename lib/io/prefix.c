#include "io/prefix.h"

/* Takes text of the given shape, in which 9 stands for any digit. */
static bool take_shape(struct span *s, const char *shape)
{
    size_t i = 0;
    for (; shape[i]; i++)
        if (i == s->len || (shape[i] == '9' ? !is_digit(s->at[i]) : s->at[i] != shape[i]))
            return false;
    *s = span_from(*s, i);
    return true;
}

static bool take_digits(struct span *s)
{
    size_t before = s->len;
    while (s->len && is_digit(*s->at))
        *s = span_from(*s, 1);
    return s->len < before;
}

/* An editor may have taken the space off an empty line. */
static bool take_gap(struct span *s)
{
    return !s->len || span_take(s, " ");
}

/* [DATE]hh:mm:ss[.FRACTION][ZONE] */
static bool take_time(struct span *s)
{
    if (!take_shape(s, "9999-99-99T"))
        take_shape(s, "9999-99-99 ");
    if (!take_shape(s, "99:99:99"))
        return false;
    if (take_shape(s, ".9") || take_shape(s, ",9"))
        take_digits(s);
    if (!span_take(s, "Z") && (take_shape(s, "+99") || take_shape(s, "-99")) && !take_shape(s, ":99"))
        take_shape(s, "99");
    return true;
}

static bool take_bracketed(struct span *s)
{
    const char *end = span_starts(*s, "[") ? span_find(*s, "]") : NULL;
    if (end)
        *s = span_between(end + 1, span_end(*s));
    return end && take_gap(s);
}

/* "[QUIET] [system.out] ", after the time under Gradle's --debug. */
static bool take_gradle_logger(struct span *s)
{
    static const char *const levels[] = {"[QUIET] ", "[LIFECYCLE] ", "[INFO] ", "[DEBUG] ", "[WARN] ", "[ERROR] "};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        if (span_take(s, levels[i]))
            return take_bracketed(s);
    return false;
}

/* GitLab's stream mark, such as "01O ", after the time. */
static bool take_gitlab_stream(struct span *s)
{
    return (take_shape(s, "99O") || take_shape(s, "99E")) && (span_take(s, "+") || take_gap(s));
}

/* " [Step 2/3] ", after TeamCity's time. */
static bool take_teamcity_step(struct span *s)
{
    return span_starts(*s, " [") && take_gap(s) && take_bracketed(s);
}

static bool attempt(struct span *s, bool (*take)(struct span *))
{
    struct span rest = *s;
    if (!take(&rest))
        return false;
    *s = rest;
    return true;
}

/* GitHub Actions, Azure, GitLab, Gradle's --debug, and Jenkins, which puts two spaces after a time without a date. */
static bool take_bare_stamp(struct span *s)
{
    bool dated = s->len > 4 && s->at[4] == '-';
    if (!take_time(s) || !take_gap(s))
        return false;
    if (!dated)
        span_take(s, " ");
    else if (!attempt(s, take_gradle_logger))
        attempt(s, take_gitlab_stream);
    return true;
}

/* Jenkins's "[TIME] ", and TeamCity's "[TIME]W:" with tabs that are not depth. */
static bool take_bracketed_stamp(struct span *s)
{
    if (!span_take(s, "[") || !take_time(s) || !span_take(s, "]"))
        return false;
    if (s->len < 2 || s->at[1] != ':' || !memchr(" WiEF", s->at[0], 5) || (s->len > 2 && !is_blank(s->at[2])))
        return take_gap(s);
    for (*s = span_from(*s, 2); span_take(s, "\t");)
        ;
    if (!attempt(s, take_teamcity_step))
        take_gap(s);
    return true;
}

/* Docker's "#12 3.456 ". */
static bool take_docker_step(struct span *s)
{
    return span_take(s, "#") && take_digits(s) && span_take(s, " ") && take_digits(s) && span_take(s, ".") &&
           take_digits(s) && take_gap(s);
}

static bool take_mail_quote(struct span *s)
{
    return !span_starts(*s, "> Task ") && span_take(s, ">") && (span_starts(*s, ">") || take_gap(s));
}

struct span prefix_strip_all(struct span line)
{
    while (attempt(&line, take_bare_stamp) || attempt(&line, take_bracketed_stamp) ||
           attempt(&line, take_docker_step) || attempt(&line, take_mail_quote))
        ;
    return line;
}
