/* The events of one trace of LLVM's time profiler, between the files that read it. trace_parse.c parses them,
 * trace_subjects.c says what each is about, and trace_figures.c and trace_nesting.c make facts of them. */
#pragma once

#include "formats/reader.h"
#include "model/traces.h"

enum event_role {
    ROLE_PASS,       /* it is known by its name */
    ROLE_WRAPPER,    /* it only runs others, as a pass manager does, so it has no place in the nesting */
    ROLE_NAMED_PASS, /* its detail is the name of a pass */
    ROLE_DETAIL,     /* its detail is a class, a template or a function */
    ROLE_INCLUDE,    /* its detail is a header */
};

/* What the events of one name have in common. */
struct event_type {
    text_id name; /* in the facts, as is the item; trace_add_subjects() sets both */
    uint32_t item;
    enum event_role role;
    bool runs_on_function; /* its detail is a function, even if the name is not mangled */
    bool is_split;         /* one run of it is written as several events */
    struct tally stated;   /* by the trace's "Total" event, over all threads */
};

struct event {
    int64_t start, end;
    uint32_t thread, type;
    union {
        text_id detail;   /* among the trace's own, or 0; until trace_add_subjects() */
        uint32_t subject; /* from then on: the item that the detail names, or 0 */
    };
    uint32_t order; /* in the file, where an event comes after those inside it */
};

/* Demangling a name or tidying a path costs more than parsing its event, and the files of one build share most of their
 * functions and headers. */
struct known_names {
    struct strings written;
    id_vec plain; /* by the id of the name as it is written */
};

struct trace_events {
    bool keeps_details, has_totals;
    struct strings type_names, details;
    VEC(struct event_type) types; /* by the id of the name */
    VEC(struct event) events;
    text_id process, module; /* among the details */
    int64_t beginning;
    struct trace measured;
    const char *fault; /* why the JSON ended early, or NULL */
    uint64_t fault_offset;

    /* The rest is set once the trace is parsed. */
    struct builder *builder;
    text_id report;
    struct known_names *known;
    struct text scratch;
};

/* The brace that opens a trace, after any prose or prefix; or NULL. */
const char *trace_find_start(struct span head);

/* A reader's `parse` and `free_parsed`, for a struct trace_events whose events are sorted and measured. */
pk_error *trace_parse(const struct reading *reading, void **parsed);
void trace_free(void *parsed);

/* Finds or adds the type of this name; 0 means out of memory. */
uint32_t trace_event_type(struct trace_events *trace, struct span name);

/* Adds to the facts the item of each type, and of each header, template, function or pass that a detail names. */
void trace_add_subjects(struct trace_events *trace);

/* Sorts the events by thread, and in each with parents first. If one event spans the whole trace, it comes first and
 * its thread is 0. Gives the trace's length, its threads and their time. */
struct trace trace_measure(struct trace_events *trace);

/* Adds the time of each type, from the sorted events: as that of `input` or, if that is 0, to that of all traces. */
void trace_add_totals(struct trace_events *trace, uint32_t input);

/* Adds the sorted events to the facts as one tree, and gives its root. If no event spans the trace, the root is named
 * for the process. Without details, the tree has only the first few levels. */
uint32_t trace_add_nesting(struct trace_events *trace, int64_t length, text_id process);
