/* Many programs write Callgrind's format, and they mean different things by it. This is what is known of each. */
#pragma once

#include "base/span.h"

/* The line that ends each part. Without one, a cut cannot be seen. */
enum closing_line { CLOSED_BY_NOTHING, CLOSED_BY_TOTALS, CLOSED_BY_SUMMARY };

/* What the first figure of `summary:` says of the sum of the self costs. */
enum summary_meaning {
    SUMMARY_IS_ROUGH_SUM, /* as the format intends */
    SUMMARY_IS_EXACT_SUM,
    SUMMARY_IS_RUN_TIME, /* which the costs cannot exceed */
    SUMMARY_IS_UNRELATED,
};

struct producer {
    /* The header line that it is known by. A creator is matched by its start, and any other value whole. */
    const char *key, *value;
    bool (*also_needs)(struct span head); /* a further test of the file's start, or NULL */

    enum closing_line closing_line;
    enum summary_meaning summary;
    bool is_imitated; /* hand-written files have its header, and may lack their last line end */

    bool has_contexts;   /* f'2 and f'caller */
    bool has_addresses;  /* a function without a symbol is named by its address in its object */
    bool has_tree_marks; /* a callee's name may end in " [1/2]" */
    bool defines_no_empty_name;
    bool splits_by_file; /* inlined code is a function of the same name in its own file */

    bool counts_every_call;   /* so a count of 0 means 0, even where all are */
    bool calls_are_samples;   /* `calls=` is no number of calls */
    bool calls_keep_position; /* the specification lets a call's line move the base position */
    bool calls_lack_lines;    /* the line after `calls=` is not the one that made the call */

    const char *unit;              /* of its first event, where the name misleads; or NULL */
    bool long_names_have_units;    /* as in "event: cpu_clock : cpu-clock (nanoseconds)" */
    const char *ratio_event;       /* a last event that cannot be added up, and is left out; or NULL */
    bool first_event_not_in_calls; /* a call's first cost is not what the callee spent */

    /* It writes no self cost for a function that has no source lines. That is then what the function's callers paid
     * less what it passed on, and what is still missing belongs to the root with this name. */
    const char *root_without_lines;

    const char *waiting_functions; /* separated by spaces: their self cost is work that others did meanwhile */
    const char *why_appended;      /* what makes records follow its closing line; or NULL */
};

extern const struct producer unknown_producer;

/* Cachegrind names itself nowhere, and is known by what its files lack. */
extern const struct producer cachegrind_producer;

/* The producer that a header line shows, or NULL. `head` is the start of the file. */
const struct producer *find_producer(struct span key, struct span value, struct span head);
