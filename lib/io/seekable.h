/* Reading a source at any offset, for a format that keeps at its end what its start needs. A plain file and memory are
 * read where they are. What is piped or compressed is first copied to a temporary file, which has no name. */
#pragma once

#include "io/source.h"

struct seekable {
    struct source *source;
    uint64_t size;
    struct span memory; /* all of it, if `fd` is -1 */
    int fd;
    bool is_copy;
};

/* Takes a source that has not been read from, and that must outlive the result. */
pk_error *seekable_open(struct source *source, struct seekable *file);

/* Gives the bytes from `offset`, valid until `buffer` changes. There are fewer than `size` only at the end. */
pk_error *seekable_read(const struct seekable *file, uint64_t offset, uint64_t size, struct text *buffer,
                        struct span *bytes);

/* A zeroed one may be closed too. */
void seekable_close(struct seekable *file);
