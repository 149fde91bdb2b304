/* What profkit refuses to go past. docs/bad-input.md states each of these. */
#pragma once

enum {
    LIMIT_LINE = 16 << 20,        /* bytes in a line of text, a JSON string or a Memcheck XML element */
    LIMIT_NAME = 1 << 20,         /* bytes in a name */
    LIMIT_NESTING = 200,          /* levels of phases, JSON values, Kotlin templates and directories */
    LIMIT_FRAMES = 10000,         /* frames in one Memcheck record */
    LIMIT_EVENTS = 256,           /* events in the Callgrind files of one load */
    LIMIT_ITEMS = 5000000,        /* distinct functions, phases, passes, tasks, records and files */
    LIMIT_GRAPH = 50000000,       /* files, or arrows, in the dependencies of a build */
    LIMIT_KLIB_ENTRY = 256 << 20, /* unpacked bytes in a klib's table */
    LIMIT_WHOLE_FILE = 1 << 30,   /* bytes in a piped or compressed input that has to be held whole */
};
