/* A source is a stream of bytes from a file, a descriptor or memory, with compression and UTF-16 already undone. Each
 * of those is a layer that reads from the source below it. */
#pragma once

#include "base/options.h"
#include "base/text.h"

/* How much source_head() shows: enough to recognise any format that has a header. */
enum { SOURCE_HEAD = 128 << 10 };

struct source;

struct layer {
    /* Gives up to `size` bytes; 0 only at the end. */
    pk_error *(*read)(struct source *source, char *buffer, size_t size, size_t *got);
    void (*close)(void *state);
};

struct source {
    const char *name; /* borrowed */
    const pk_options *options;
    const struct layer *layer;
    void *state;          /* the layer's own */
    struct source *below; /* owned; NULL at the bottom */
    struct text ahead;    /* read and not yet consumed, from `taken` on */
    size_t taken;
    bool ended;
    const char *cut; /* if the layer ended early, what it says about that */

    int fd; /* the rest is for the bottom layer */
    bool owns_fd;
    struct span memory;
    uint64_t done, size;
};

pk_error *source_open_path(const char *path, const pk_options *options, struct source **source);
pk_error *source_open_fd(const char *name, int fd, const pk_options *options, struct source **source);
pk_error *source_open_memory(const char *name, struct span bytes, const pk_options *options, struct source **source);

/* Shows the first bytes without consuming them. They are valid until the next read. */
pk_error *source_head(struct source *source, struct span *head);

/* Gives up to `size` bytes; 0 only at the end. */
pk_error *source_read(struct source *source, char *buffer, size_t size, size_t *got);

/* After the end was read: NULL, or the layer that was cut short, such as "the gzip stream". */
const char *source_cut(const struct source *source);

void source_close(struct source **source);

/* All the bytes of a source, for formats that cannot be streamed. They are writable, and private to this process. */
struct whole_file {
    char *at;
    size_t len;
    bool mapped;
};

/* Takes a source that has not been read from. */
pk_error *source_whole(struct source *source, struct whole_file *whole);
void whole_file_free(struct whole_file *whole);
