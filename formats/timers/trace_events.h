/* The events of one trace of LLVM's time profiler, between the files that read it. trace.c parses them,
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
    text_id name;
    uint32_t item;
    enum event_role role;
    bool runs_on_function; /* its detail is a function, even if the name is not mangled */
    bool is_split;         /* one run of it is written as several events */
    struct tally stated;   /* by the trace's "Total" event, over all threads */
};

struct event {
    int64_t start, end;
    uint32_t thread, type;
    uint32_t subject; /* the item that its detail names, or 0 */
    uint32_t order;   /* in the file, where an event comes after those inside it */
};

/* Demangling a name costs more than parsing its event, and the files of one build share most of their functions. */
struct demangled_names {
    struct strings mangled;
    id_vec plain; /* by the id of the mangled name */
};

struct trace_events {
    struct builder *builder;
    text_id report;
    bool keeps_details;
    struct strings type_names;
    VEC(struct event_type) types; /* by the id of the name */
    VEC(struct event) events;
    struct demangled_names *demangled;
    struct text scratch;
};

/* Finds or adds the type of this name. A failure goes to the builder, and gives 0. */
uint32_t trace_event_type(struct trace_events *trace, struct span name);

/* The item of the header, template, function or pass that an event's detail names, or 0. */
uint32_t trace_event_subject(struct trace_events *trace, const struct event_type *type, struct span detail);

/* Sorts the events by thread, and in each with parents first. If one event spans the whole trace, it comes first and
 * its thread is 0. Gives the trace's length, its threads and their time. */
struct trace trace_measure(struct trace_events *trace);

/* Adds the time of each type, from the sorted events: as that of `input` or, if that is 0, to that of all traces. */
void trace_add_totals(struct trace_events *trace, uint32_t input);

/* Adds the sorted events to the facts as one tree, and gives its root. If no event spans the trace, the root is named
 * for the process. Without details, the tree has only the first few levels. */
uint32_t trace_add_nesting(struct trace_events *trace, int64_t length, text_id process);
