/* The options of every layer. docs/commands.md says what each means. A string that was not given is NULL. */
#pragma once

#include "base/arena.h"
#include "base/text.h"

enum { NOT_GIVEN = -1 };

struct pk_options {
    /* Loading. */
    const char *format, *db, *label, *during;
    const char *debug_dirs, *source_dirs; /* one to a line */
    int64_t jobs;
    bool force, strict;

    /* Choosing stored runs. `label` chooses none, as a host gives the same options for saving and for listing. */
    const char *only_label;
    const char *tags; /* KEY=VALUE, one to a line */
    int64_t last, keep;

    /* Deriving. */
    const char *metric, *task, *input;
    const char *hide, *hide_object, *hide_file;
    const char *thread, *focus, *ignore; /* the last two also prune a graph */
    int64_t rate, pid;
    bool keep_contexts, no_overhead, no_inline;

    /* Choosing rows and columns. */
    const char *view, *by, *columns, *sort, *match, *exclude, *where, *fail_if;
    const char *also;
    const char *names, *files; /* one to a line */
    int64_t top, context;
    bool all, inclusive, invert;
    bool screen;          /* lay the rows out for a person, not for a program */
    bool confine_sources; /* set by the report, which is passed on to others */

    /* Graphs. */
    double min_node, min_edge;
    int64_t depth;
    bool flame;

    /* Writing. A width means that the output goes to a terminal. */
    int64_t width;
    bool color, full_names;
    bool trend; /* a report follows the store's runs, of which `label` names the one that it shows */

    pk_message_fn *on_message;
    pk_progress_fn *on_progress;
    void *message_context, *progress_context;
    struct arena values;
};

const pk_options *options_or_defaults(const pk_options *options);

/* A shallow copy that keeps how figures are derived, and has no say on which rows or columns are shown. */
pk_options options_unfiltered(const pk_options *options);

/* Adds bytes that differ if, and only if, an option differs on which the derived tables depend. */
void options_describe_deriving(const pk_options *options, struct text *text);

/* Whether the option of this name changes what is derived, and is not at its default. */
bool options_change_deriving(const pk_options *options, struct span name);

/* Whether any does. */
bool options_derive_otherwise(const pk_options *options);

/* Sends a note to the host. */
void note(const pk_options *options, const char *format, ...) PRINTF_LIKE(2);

/* Tells the host how far a load is, and gives an error if it cancels. */
pk_error *progress(const pk_options *options, const char *path, uint64_t done, uint64_t size);
