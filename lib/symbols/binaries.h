/* The binaries of one load: those that the user named, and those that were found for a recording. Each is searched for
 * and opened once, and lives until binaries_free(). A zeroed set is empty. */
#pragma once

#include "symbols/binary.h"
#include "symbols/binary_index.h"
#include "symbols/build_id.h"

/* What a recording says of a binary. */
struct binary_request {
    struct span path;     /* as recorded, perhaps on another machine, or APK!/ENTRY */
    struct span build_id; /* bytes, not hex, perhaps padded with zeros; empty if the recording has none */
    const char *profile;  /* the recording's own path, since binaries are looked for beside it */
};

enum binary_outcome {
    BINARY_FOUND,
    BINARY_FOUND_BY_NAME, /* the recording has no build id, so this may be a later build */
    BINARY_ABSENT,
    BINARY_REPLACED,    /* only another build was found */
    BINARY_NAMED_WRONG, /* the user gave another build of it, by name or in a --debug-dir */
};

struct binary_match {
    struct binary *binary; /* NULL unless it was found */
    enum binary_outcome outcome;
    const char *other_build; /* the path of a file that was turned down, or NULL */
    struct span build_id;    /* the one that was asked for, without its padding */
};

struct binaries {
    VEC(struct binary *) named; /* in the user's order */

    /* The rest is private. */
    struct strings paths;        /* of the files that have been tried */
    VEC(struct binary *) opened; /* by path; NULL for what is no binary */
    struct strings requests;
    VEC(struct binary_match) matches; /* by request */
    struct binary_index index;
};

/* Opens an ELF file that the user named. */
pk_error *binaries_add(struct binaries *binaries, struct source *source);

/* Finds the binary, with its debug file if there is one. A file with another build id is never given. A search costs
 * some dozens of system calls, so ask only for binaries in which an address lies. */
pk_error *binaries_find(struct binaries *binaries, const pk_options *options, const struct binary_request *request,
                        struct binary_match *match);

void binaries_free(struct binaries *binaries);
