#include "formats/callgrind/producers.h"

#include "base/error.h"

/* Takes the last number off a line, whatever separates them. */
static bool take_last_zero(struct span *line)
{
    int64_t number;
    while (line->len && !is_digit(line->at[line->len - 1]))
        line->len--;
    return span_take_last_number(line, &number) && number == 0;
}

/* With --statistic, pprofile measures no time, so every cost line ends in two zeros. */
static bool has_no_times(struct span head)
{
    enum { TIME_COLUMNS = 2 };
    for (struct span line = span_until(&head, '\n'); head.len; line = span_until(&head, '\n'))
        for (int i = 0; i < TIME_COLUMNS && line.len && is_digit(*line.at); i++)
            if (!take_last_zero(&line))
                return false;
    return true;
}

static const char after_fork[] =
    "the script forked, and its processes wrote into one file; so work before the fork may "
    "count twice, and names may be mixed up; profile it without pcntl_fork()";

const struct producer unknown_producer = {.has_tree_marks = true}; /* Go's pprof, for one, has no sign */

const struct producer cachegrind_producer = {
    .closing_line = CLOSED_BY_SUMMARY, .summary = SUMMARY_IS_EXACT_SUM, .splits_by_file = true};

/* The first that fits is taken. */
/* clang-format off */
static const struct producer producers[] = {
    {.key = "creator", .value = "callgrind", .closing_line = CLOSED_BY_TOTALS, .summary = SUMMARY_IS_UNRELATED,
     .has_contexts = true, .has_addresses = true, .defines_no_empty_name = true, .counts_every_call = true,
     .calls_keep_position = true},

    {.key = "creator", .value = "xtree", .closing_line = CLOSED_BY_TOTALS},

    {.key = "creator", .value = "profkit", .closing_line = CLOSED_BY_TOTALS, .long_names_have_units = true},

    /* It times each call by the clock, also across a switch to another fiber. */
    {.key = "creator", .value = "xdebug 3", .closing_line = CLOSED_BY_SUMMARY, .summary = SUMMARY_IS_RUN_TIME,
     .is_imitated = true, .why_appended = after_fork,
     .waiting_functions = "php::Fiber->start php::Fiber->resume php::Fiber->throw php::Fiber::suspend"},

    {.key = "creator", .value = "xdebug", .summary = SUMMARY_IS_RUN_TIME, .why_appended = after_fork},

    /* Xdebug before 2.1 */
    {.key = "version", .value = "0.9.6", .summary = SUMMARY_IS_UNRELATED},

    /* It calls its event "Instructions". */
    {.key = "creator", .value = "stackprof", .closing_line = CLOSED_BY_TOTALS, .calls_are_samples = true,
     .calls_lack_lines = true, .unit = "samples", .root_without_lines = "(garbage collection)"},

    /* It counts a call whenever a frame differs from that of the sample before. */
    {.key = "creator", .value = "rbspy", .calls_are_samples = true, .calls_lack_lines = true},

    {.key = "creator", .value = "pprofile", .also_needs = has_no_times, .calls_are_samples = true, .unit = "samples",
     .ratio_event = "usphit"},

    /* On a call's line, "hits" is the number of calls. */
    {.key = "creator", .value = "pprofile", .ratio_event = "usphit", .first_event_not_in_calls = true},

    /* gperftools */
    {.key = "events", .value = "Hits", .has_tree_marks = true, .calls_are_samples = true},

    /* pyprof2calltree, whose summary is the largest inclusive cost */
    {.key = "events", .value = "ns", .summary = SUMMARY_IS_UNRELATED},
};
/* clang-format on */

const struct producer *find_producer(struct span key, struct span value, struct span head)
{
    for (const struct producer *producer = producers; producer != producers + COUNT_OF(producers); producer++)
        if (span_is(key, producer->key) &&
            (span_is(key, "creator") ? span_starts(value, producer->value) : span_is(value, producer->value)) &&
            (!producer->also_needs || producer->also_needs(head)))
            return producer;
    return NULL;
}
