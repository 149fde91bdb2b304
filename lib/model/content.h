/* What an input can hold, and what a command asks of a load. */
#pragma once

/* A kind of data. Formats with the same content feed the same views, and one input may have several. The values are
 * stored. */
enum content {
    CONTENT_PROFILE = 1 << 0, /* the costs of a running program's functions */
    CONTENT_PHASES = 1 << 1,
    CONTENT_PASSES = 1 << 2,
    CONTENT_TASKS = 1 << 3,
    CONTENT_DEFECTS = 1 << 4,
    CONTENT_SIZE = 1 << 5,
    CONTENT_TIMELINE = 1 << 6, /* when tasks started; such an input has CONTENT_TASKS too */
    CONTENT_HEAP = 1 << 7,     /* the size of a heap over time */
    CONTENT_BUILD = CONTENT_PHASES | CONTENT_PASSES | CONTENT_TASKS,
    CONTENT_ANY = (1 << 30) - 1,
};

/* Facts that cost time or memory to keep, and that readers skip unless a view wants them. */
enum detail {
    DETAIL_LINES = 1 << 0,  /* the cost of each source line */
    DETAIL_EVENTS = 1 << 1, /* a trace's headers, templates and functions */
    DETAIL_NAMES = 1 << 2,  /* the names of a gmon.out's functions, for which it needs its binary */
    DETAIL_FILES = 1 << 3,  /* the passes of each compiled file, apart from those of the others */
    DETAIL_ALL = (1 << 30) - 1,
};
