/* The phrases of the sanitizers' reports. A line can have any prefix, and can follow the program's own output in
 * mid-line, so each phrase is searched for. */
#pragma once

#include "formats/defects/record.h"

/* What a line can mean wherever it stands, inside a report or not. */
enum marker_kind {
    MARKER_NONE,
    MARKER_ERROR,      /* ==7==ERROR: AddressSanitizer: TEXT, with which a process usually ends */
    MARKER_LEAK_CHECK, /* ==7==ERROR: LeakSanitizer: detected memory leaks */
    MARKER_WARNING,    /* WARNING: ThreadSanitizer: TEXT (pid=7) */
    MARKER_UNDEFINED,  /* PLACE: runtime error: TEXT */
    MARKER_MINIMAL,    /* ubsan: TEXT, which is all that UBSan's minimal runtime prints */
    MARKER_SUMMARY,    /* SUMMARY: AddressSanitizer: TEXT */
    MARKER_COUNT,      /* ThreadSanitizer: reported TEXT */
    MARKER_SIGNAL,     /* AddressSanitizer:DEADLYSIGNAL, which an error's report should follow */
    MARKER_ABORTING,   /* ==7==ABORTING */
    MARKER_CRASH_DUMP, /* Android's Abort message: '..., with no headline after it on the line */
    MARKER_FAILURE,    /* the tool could not do its work; TEXT is what it said */
};

struct marker {
    enum marker_kind kind;
    enum tool tool;
    uint32_t pid; /* 0 if the line has none */
    struct span text, place;
    bool in_crash_dump;
};

struct marker find_marker(struct span line);

/* The part of a line that explains a report, such as "freed by thread T0 here:"; empty for any other line. */
struct span find_explanation(struct span line);

/* Whether the line is sixteen shadow bytes or tags under their address, as a third of ASan's lines are. */
bool is_shadow_row(struct span line);

/* "Direct leak of 300 byte(s) in 3 object(s) allocated from:" */
struct leak_headline {
    struct span text;
    enum leak_kind kind;
    int64_t bytes, blocks;
};

bool find_leak_headline(struct span line, struct leak_headline *leak);

/* "2452 byte(s) leaked in 12 allocation(s).", the text of a leak check's summary. */
bool parse_leak_total(struct span text, int64_t *bytes, int64_t *blocks);

/* An error's headline without the registers at its end. */
struct span brief_headline(struct span text);

/* Adds the kind that the text of a headline or of a summary stands for. */
void add_kind(struct text *kind, const struct marker *marker);
