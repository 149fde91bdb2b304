/* The facts that readers give: unfolded, with repeated records added up. Only samples grow with the size of the input.
 * Every id starts at 1, and 0 means "none". A row refers only to rows that came before it. The values of the enums
 * are stored, so they never change. */
#pragma once

#include "base/amount.h"
#include "base/intern.h"
#include "base/text.h"
#include "model/content.h"

/* Flags have the bits 1 to 15 of a stored column, and gaps the others. */
enum input_flag {
    INPUT_ARCS_WITHOUT_COST = 1 << 1, /* its arcs have only calls, and a function's calls leave out self recursion */
    INPUT_UNCOUNTED = 1 << 2,         /* its arcs have no true number of calls */
    INPUT_ESTIMATED = 1 << 3,         /* its arcs' costs are estimates */
    INPUT_CONTEXTS = 1 << 4,          /* its names may have contexts, such as f'2 */
    INPUT_HISTOGRAM = 1 << 5,         /* its time is a count of ticks in one binary, which is its subject */
    INPUT_NAMES_OUTPUTS = 1 << 13,    /* each task is named by the file that it makes, relative to the input */
    INPUT_LAST_RESORT = 1 << 15,      /* a search found it beside others, which decide the natural view */
};

/* The account of what was measured: each way in which an input tells less than all. Gates ask nothing else. These share
 * a stored column with the flags above. */
enum gap {
    GAP_UNREAD = 1 << 0,         /* it is cut short or damaged, which a warning says */
    GAP_CONTRADICTION = 1 << 16, /* its rows disagree with a total that it states, which a warning says */
    GAP_FAILED = 1 << 17,        /* what it measures failed, and so did only part of its work */
    GAP_STOPPED = 1 << 18,       /* its producer stopped at the first error, and looked for no more */
    GAP_NO_LEAK_CHECK = 1 << 19,
    GAP_NO_OCCURRENCES = 1 << 20, /* it does not say how often each error happened */
    GAP_EMPTY = 1 << 21,
    GAP_UNNAMED_PLACES = 1 << 25,    /* a defect lies in a function that it does not name */
    GAP_NO_UNINITIALISED = 1 << 26,  /* uses of uninitialised values were not checked */
    GAP_NO_POSSIBLE_LEAKS = 1 << 27, /* leaks were checked, but this kind and the next are in no record or summary */
    GAP_NO_REACHABLE_BLOCKS = 1 << 28,
    GAP_UNPLACED_LEAKS = 1 << 29, /* some are only in a summary */
    GAP_THREADS_ONLY = 1 << 30,   /* no tool checked memory */

    /* These come with a tool's defaults, so they count only where a view finds that the gate is aimed at them. */
    GAPS_BY_DEFAULT = GAP_UNNAMED_PLACES | GAP_NO_REACHABLE_BLOCKS | GAP_UNPLACED_LEAKS | GAP_THREADS_ONLY,
    GAPS_OF_DAMAGE = GAP_UNREAD | GAP_CONTRADICTION,
    GAPS_ALL = GAP_UNREAD | 0x7FFF0000,
};

/* What `info` and a comparison call an input's `elapsed`. */
#define ELAPSED "elapsed"

/* One format in one file. A log with phases and pass tables is two inputs. */
struct input {
    text_id path, format, producer;
    text_id subject; /* what was measured: a command line, a binary, a source file, the tasks asked for */
    uint32_t contents, flags, gaps;
    int64_t tick;    /* the resolution of its figures */
    int64_t elapsed; /* a build's time by the clock, or UNKNOWN */

    /* Where a run is written in several files: the process, and which of its threads or dumps this file holds. Files
     * that differ only in `piece` are never taken for repetitions. Neither is stored, as a stored run is whole. */
    uint32_t pid;
    uint32_t parent_pid; /* a process that did the same work as its parent is a forked piece of it */
    uint64_t piece;
};

struct diagnostic {
    uint32_t input;
    text_id text;
};

/* The metrics that every load has. A Callgrind event, a timer report or a row of Gradle's summary adds one more. */
enum metric_id {
    METRIC_TIME = 1,
    METRIC_USER,
    METRIC_SYSTEM,
    METRIC_STATED_CALLS, /* gprof's text states these two, where other formats leave them to be derived */
    METRIC_STATED_CHILDREN,
    METRIC_BYTES,
    METRIC_BLOCKS,
    METRIC_OCCURRENCES,
    METRIC_ERRORS,
    METRIC_CONTEXTS,
    METRIC_IN_USE,
    METRIC_ALLOCS,
    METRIC_FREES,
    METRIC_ALLOCATED,
    METRIC_DEFINITE,
    METRIC_INDIRECT,
    METRIC_POSSIBLE,
    METRIC_REACHABLE,
    METRIC_LINES,
    METRIC_CODE,
    METRIC_COMMENT,
    METRIC_BLANK,
    METRIC_IR_BYTES,
    FIXED_METRICS
};

struct metric {
    text_id name;
    uint32_t content; /* 0 for the fixed ones */
    text_id unit;
    int64_t scale; /* amounts to one unit */
};

/* An input's total, which is not always the sum of its rows. */
struct whole {
    uint32_t input, metric;
    int64_t total;
};

enum item_kind {
    ITEM_FUNCTION = 1,
    ITEM_PHASE = 2,
    ITEM_PASS = 3,
    ITEM_DETAIL = 4, /* a header, template or function in a trace */
    ITEM_TASK = 5,
    ITEM_PROCESS = 6, /* `name` is its command */
    ITEM_RECORD = 7,  /* `name` is its message */
    ITEM_FRAME = 8,
    ITEM_SOURCES = 9, /* a named file or directory of Kotlin */
    ITEM_KLIB = 10,
    ITEM_FILE = 11,   /* in one of the last two */
    ITEM_REPORT = 12, /* the total of a table of timers; `name` is its title */
};

enum item_flag {
    ITEM_DEFINED = 1 << 0,      /* a function with costs of its own, not just a name that a call gave */
    ITEM_RECURSIVE = 1 << 1,    /* a context below the outermost activation, such as f'2 */
    ITEM_BY_NAME = 1 << 2,      /* one function with the others of its name, which differ by the inlined file */
    ITEM_OVERHEAD = 1 << 3,     /* the profiler's or Valgrind's own code */
    ITEM_STATED = 1 << 4,       /* it has METRIC_STATED_CHILDREN */
    ITEM_NO_INCLUSIVE = 1 << 5, /* its input says nothing of its callees */
    ITEM_LIBRARY = 1 << 6,      /* a frame in the C or C++ runtime */
    ITEM_ROOT = 1 << 7,         /* the phase that stands for a whole compilation */
    ITEM_WRAPPER = 1 << 8,      /* a pass that contains others of its report, so is in no total */
    ITEM_MAIN = 1 << 9,         /* a pass of the report that comes first */
    ITEM_IN_TREE = 1 << 10,     /* a pass that overlaps none but its ancestors and descendants */
    ITEM_NESTED = 1 << 11,      /* a pass of a report whose rows contain each other */
    ITEM_LEAK = 1 << 12,
    ITEM_SEALED = 1 << 13,  /* a frame in the runtime whose callees are the runtime's too, up to a gateway */
    ITEM_GATEWAY = 1 << 14, /* one that can enter the user's code from anywhere, as for a signal */
    ITEM_STEP = 1 << 15,    /* a task that is one step of Ninja's or Make's, and stands for the file that it makes */
    ITEM_BY_BASE_NAME = 1 << 21, /* a frame whose tool shows its file without the directory */
    ITEM_STAGE = 1 << 27,        /* a phase from a build report or -Xreport-perf, which are coarser than a log's */
    ITEM_BACK_END = 1 << 28,     /* the stage within which the phases of a log run */
};

/* A name is not a key: two static functions can share all their strings, and then differ in `serial`. A kind of item
 * has at most two of the strings after its name; core_tables.c says which, as it has two columns to store them in. */
struct item {
    uint32_t kind;
    text_id name;
    text_id file, object; /* of code: its source file, and its executable or library */
    text_id group;        /* what it is listed under: the report of a pass or a detail, the project of a task */
    text_id category;     /* what sort of thing it is: a record's kind, a detail's event */
    text_id key;          /* what it is known by wherever it lies: a klib's unique name, a file's path within */
    uint32_t serial;
    uint32_t flags, line;
    uint32_t base; /* what it folds into: f for f'2; the pass for an LLVM pass that was printed as a phase */
};

/* An item at a place in a tree. Without DETAIL_FILES passes have no input, so that a thousand traces cost no more than
 * one. */
struct node {
    uint32_t input, parent, item;
    uint32_t instance; /* a pass's #N, a process's PID; otherwise it tells twins apart */
};

/* Some occurrences of a cost. `min` and `max` may be UNKNOWN. */
struct tally {
    int64_t count, total, min, max;
};

struct cost {
    uint32_t node, metric;
    struct tally tally;
    uint32_t sibling;
};

enum attribute_key {
    ATTRIBUTE_OUTCOME = 1,
    ATTRIBUTE_PARENT,          /* a process's parent's PID; empty if its file shows it as a forked copy of some other */
    ATTRIBUTE_TOOL = 10,       /* that checked a process or found a defect, unless it is Memcheck */
    ATTRIBUTE_UNRECORDED = 11, /* how many distinct errors a process counts, of which its file has no record */
};

struct attribute {
    uint32_t node, key;
    text_id value;
};

/* A stretch of a phase's times, in whole milliseconds as varints. The stretches of one item are in the log's order. */
struct series {
    uint32_t item, input, task;
    struct text packed;
};

struct arc {
    uint32_t caller, callee;
    int64_t calls;
    uint32_t sibling; /* the builder's own: the arc that the caller had before */
};

struct source_line {
    uint32_t item;
    text_id file;
    uint32_t line;
};

/* A frame under its callers, so stacks share their outer frames. */
struct stack {
    uint32_t parent, item, line;
};

/* A node's stacks, in order. The first has no caption, and says where the thing happened. */
struct node_stack {
    uint32_t node, position;
    text_id caption;
    uint32_t stack;
};

/* Amounts for functions, arcs and lines are dense: at[metric].at[id], and zero past either end. */
typedef VEC(amount_vec) amounts;

void amounts_free(amounts *table);

/* The rows of a table that has no member below. Row 0 is zero, as in a SET. */
struct fact_rows {
    void *at;
    size_t len, cap;
    struct hash_index index;
    const struct fact_table *table;
};

struct facts {
    struct strings strings;
    VEC(struct input) inputs;
    VEC(struct diagnostic) diagnostics; /* these alone start at 0 */
    SET(struct metric, 2) metrics;
    SET(struct whole, 2) wholes;
    SET(struct item, 8) items;
    SET(struct node, 4) nodes;
    VEC(struct cost) costs;
    id_vec last_costs; /* by node: its few costs are a list, which is quicker than hashing */
    SET(struct attribute, 2) attributes;
    VEC(struct series) series;
    VEC(struct arc) arcs;
    SET(struct source_line, 3) lines;
    SET(struct stack, 3) stacks; /* only builder_stack() can find them all */
    VEC(struct node_stack) node_stacks;
    id_vec first_stacks; /* by node: its stacks are a run of those */
    amounts self, arc_costs, line_costs;
    VEC(struct fact_rows) further; /* the other tables that have rows; see fact_table.h */
    struct arena lists;            /* what their rows point to */
    unsigned contents;             /* of all the inputs */
    unsigned details;              /* those that were kept */
    bool partial;                  /* some contents or details were left out of the load */
};

#define FOR_IDS(id, rows) for (uint32_t id = 1; (id) < (rows).len; (id)++)

static inline struct span facts_text(const struct facts *facts, text_id id)
{
    return strings_get(&facts->strings, id);
}

static inline int64_t amount_at(const amounts *table, uint32_t metric, uint32_t id)
{
    return metric < table->len && id < table->at[metric].len ? table->at[metric].at[id] : 0;
}

static inline const struct item *node_item(const struct facts *facts, uint32_t node)
{
    return &facts->items.at[facts->nodes.at[node].item];
}

/* The id of a node's cost, or 0. */
uint32_t facts_find_cost(const struct facts *facts, uint32_t node, uint32_t metric);

/* A node's cost; all but the count are UNKNOWN if it has none. */
struct tally facts_cost(const struct facts *facts, uint32_t node, uint32_t metric);

/* One of a node's stacks, or past the last the blank row. */
const struct node_stack *facts_node_stack(const struct facts *facts, uint32_t node, uint32_t position);

/* The flags, and the gaps, that any input with these contents has. */
uint32_t facts_input_flags(const struct facts *facts, unsigned contents);
uint32_t facts_gaps(const struct facts *facts, unsigned contents);

/* The ids of the metrics that the inputs with these contents have totals of, in their order. */
pk_error *facts_metrics(const struct facts *facts, unsigned contents, id_vec *metrics);

/* The contents that decide the natural view. */
unsigned facts_leading_contents(const struct facts *facts);

/* The first input with these contents, or the blank one. */
const struct input *facts_first_input(const struct facts *facts, unsigned contents);

/* Adds "a.log", "a.log + b.html" or "12 inputs". */
void facts_name_inputs(const struct facts *facts, unsigned contents, struct text *text);

/* Says whether the sum fits. */
bool tally_add(struct tally *sum, struct tally more);

void facts_free(struct facts *facts);
