/* What the reader of Callgrind's format knows as it goes along a file. */
#pragma once

#include "base/bounds.h"
#include "formats/callgrind/addresses.h"
#include "formats/callgrind/known_lines.h"
#include "formats/callgrind/producers.h"
#include "formats/reader.h"
#include "io/lines.h"

/* Names are numbered in three spaces, each shared by several keys. */
enum name_space { OBJECTS, FILES, FUNCTIONS, NAME_SPACES };

struct numbered_name {
    uint64_t number;
    text_id text;
    uint32_t item; /* for a function: the item that the name last stood for */
};

struct names {
    VEC(struct numbered_name) dense; /* by number, as Valgrind's are; `text` is 0 where there is none */
    SET(struct numbered_name, 2) sparse;
    size_t defined;
};

/* One summand of an event that is a sum of others, and has no column. */
struct term {
    uint32_t derived, source;
    int64_t factor;
};

/* One dump of one thread. */
struct part {
    bool is_open, is_closed; /* it has had `events:`; and the line that ends it */
    bool has_body;
    bool was_appended_to;   /* records came after its end */
    int64_t thread, number; /* 0 where the header does not say */
    text_id trigger;
    int64_t summary;      /* of the first event, or UNKNOWN */
    uint64_t totals_line; /* of a `totals:` that is still to be checked, or 0 */
};

struct callgrind {
    struct reading *reading;
    struct builder *builder;
    struct lines lines;
    uint32_t input;
    const struct producer *producer;
    text_id unknown; /* "???" */
    struct text scratch;

    /* The present part, and its columns. */
    struct part part;
    unsigned positions; /* columns before the costs */
    int line_column;    /* which of them is the line, or -1 */
    size_t column_count;
    size_t kept_columns; /* all, or all but a last that is a ratio */
    size_t event_count;  /* derived events follow the kept columns */
    uint32_t metrics[LIMIT_EVENTS];
    int64_t sums[LIMIT_EVENTS];
    VEC(struct term) terms;
    struct text event_lines; /* the file's `event:` lines so far */
    struct text totals;      /* the figures of the line at `part.totals_line` */

    /* For a producer that omits some self costs. */
    amount_vec unexplained; /* by function: what its callers paid, less its calls and its self cost */
    int64_t explained;      /* how much of `sums[0]` is in those */

    /* The whole file. */
    struct names names[NAME_SPACES];
    struct addresses addresses;
    int64_t total; /* of the first event, over the parts so far */
    int64_t pid;   /* or 0 */
    bool has_headers, has_creator, has_calls, has_counts, has_ids, has_parts, has_waiting_functions;
    bool marks_recursion, lacks_callers; /* as its `desc:` lines say */
    bool starts_as_cachegrind;           /* with `desc:` or `cmd:` */
    uint32_t first_item;
    uint64_t junk_line; /* the first line since the last record that could not be read, or 0 */
    bool warned_of_key, warned_of_id;

    /* Where the body is. */
    text_id object, function_file, file, callee_object, callee_file;
    bool has_fl, has_cfi, has_cob; /* the last two hold for one call */
    uint32_t function, callee;
    bool entered; /* the function has had a cost line */
    struct numbered_name *callee_slot;
    text_id callee_name;
    int64_t line, calls;
    enum { NEXT_SELF, NEXT_CALL, NEXT_LOST_CALL, NEXT_WAIT } next; /* what the next cost line is */
    int64_t costs[LIMIT_EVENTS];
    struct known_line *known_lines; /* KNOWN_LINES of them */
    uint64_t known_layout;          /* the position columns that they were read with */

    /* For the costs of source lines. */
    bool keeps_lines;
    struct source_line last_line;
    uint32_t last_line_id;
    uint32_t host_line; /* the latest in the function's own file, or 0 */
};

/* The producer, as far as the file has shown it. Cachegrind's files have no creator, no calls and no numbered names. */
static inline const struct producer *apparent_producer(const struct callgrind *reader)
{
    bool may_be_cachegrind =
        reader->starts_as_cachegrind && !reader->has_creator && !reader->has_calls && !reader->has_ids;
    return reader->producer == &unknown_producer && may_be_cachegrind ? &cachegrind_producer : reader->producer;
}
