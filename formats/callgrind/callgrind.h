/* The Callgrind format, as Valgrind's tools, Xdebug, pprof and the Python and Ruby profilers write it. callgrind.c
 * reads the body, costs.c its cost lines, names.c resolves names, and header.c follows the parts and their totals. */
#pragma once

#include "base/bounds.h"
#include "formats/callgrind/known_lines.h"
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

enum producer { PRODUCER_OTHER, PRODUCER_CALLGRIND, PRODUCER_XTREE, PRODUCER_XDEBUG_3, PRODUCER_PROFKIT };

/* An event that is a sum of others, and has no column. */
struct term {
    uint32_t derived, source;
    int64_t factor;
};

struct callgrind {
    struct reading *reading;
    struct builder *builder;
    struct lines lines;
    uint32_t input;
    enum producer producer;
    text_id unknown; /* "???" */
    struct text scratch;

    /* The present part. */
    bool in_part, part_closed; /* it has had `events:`; and its `totals:` or final `summary:` */
    bool part_has_body;
    unsigned positions;               /* columns before the costs */
    int line_column;                  /* which of them is the line, or -1 */
    size_t event_count, column_count; /* derived events follow the columns */
    uint32_t metrics[LIMIT_EVENTS];
    int64_t sums[LIMIT_EVENTS];
    int64_t summary; /* of the first event, or UNKNOWN */
    VEC(struct term) terms;
    struct text event_lines; /* the file's `event:` lines so far */

    /* The whole file. */
    struct names names[NAME_SPACES];
    bool has_headers, has_creator, has_calls, has_counts, has_ids;
    bool starts_as_cachegrind; /* with `desc:` or `cmd:` */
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
    enum { NEXT_SELF, NEXT_CALL, NEXT_LOST_CALL } next; /* what the next cost line is */
    int64_t costs[LIMIT_EVENTS];
    bool keeps_lines;
    struct known_line *known_lines; /* KNOWN_LINES of them */
    uint64_t known_layout;          /* the position columns that they were read with */
    struct source_line last_line;
    uint32_t last_line_id;
};

/* These three run along a block of lines, whose line ends are their only guard. */
static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline const char *line_end(const char *at, const char *block_end)
{
    return memchr(at, '\n', (size_t)(block_end - at));
}

static inline bool starts_cost_line(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* Returns the line's end, or NULL if it is no cost line. */
const char *callgrind_cost_line(struct callgrind *reader, const char *at);

/* Takes a run of a function's short cost lines and jumps, and returns the first line that is neither. */
const char *callgrind_known_lines(struct callgrind *reader, const char *at, const char *block_end);

/* Reads the value of a `key=` line. `*slot` is the name's entry if it has a number, valid until the next call for that
 * space. Unknown, which is ??? or nothing, gives 0. */
text_id callgrind_name(struct callgrind *reader, enum name_space space, struct span value, struct numbered_name **slot);

uint32_t callgrind_function(struct callgrind *reader, struct item function, struct numbered_name *slot);

void callgrind_forget_names(struct callgrind *reader);

/* Takes a decimal or 0x number, which may be negative. */
bool callgrind_number(struct span *s, int64_t *value);

/* Returns false for a key that the format does not have. */
bool callgrind_header(struct callgrind *reader, struct span key, struct span value);

/* Whether the producer ends each part with its totals, so that a cut shows. */
bool callgrind_states_totals(const struct callgrind *reader);

/* Checks the last part, and sets what could only be known at the end. */
void callgrind_end(struct callgrind *reader);
