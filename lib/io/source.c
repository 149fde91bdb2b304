#include "io/source.h"

#include "base/bounds.h"
#include "io/layers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static pk_error *read_fd(struct source *source, char *buffer, size_t size, size_t *got)
{
    ssize_t count;
    do
        count = read(source->fd, buffer, size);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        return error_system(PK_ERROR_INPUT, source->name, "read", errno);
    *got = (size_t)count;
    source->done += *got;
    return count ? progress(source->options, source->name, source->done, source->size) : NULL;
}

static pk_error *read_memory(struct source *source, char *buffer, size_t size, size_t *got)
{
    *got = size < source->memory.len ? size : source->memory.len;
    if (*got == 0)
        return NULL;
    memcpy(buffer, source->memory.at, *got);
    source->memory = span_from(source->memory, *got);
    source->done += *got;
    return progress(source->options, source->name, source->done, source->size);
}

static const struct layer fd_layer = {.read = read_fd}, memory_layer = {.read = read_memory};

static pk_error *read_layer(struct source *source, char *buffer, size_t size, size_t *got)
{
    *got = 0;
    if (!source->ended)
        TRY(source->layer->read(source, buffer, size, got));
    source->ended = *got == 0;
    return NULL;
}

pk_error *source_head(struct source *source, struct span *head)
{
    struct text *ahead = &source->ahead;
    while (ahead->len < SOURCE_HEAD && !source->ended) {
        size_t got;
        TRY_ALLOC(text_reserve(ahead, SOURCE_HEAD + 16 - ahead->len));
        TRY(read_layer(source, ahead->at + ahead->len, SOURCE_HEAD + 16 - ahead->len, &got));
        ahead->len += got;
    }
    *head = span_from(text_span(ahead), source->taken);
    return NULL;
}

pk_error *source_read(struct source *source, char *buffer, size_t size, size_t *got)
{
    size_t waiting = source->ahead.len - source->taken;
    if (!waiting)
        return read_layer(source, buffer, size, got);
    *got = size < waiting ? size : waiting;
    memcpy(buffer, source->ahead.at + source->taken, *got);
    source->taken += *got;
    return NULL;
}

static pk_error *stack_layer(struct source **top, pk_error *(*start)(struct source *))
{
    struct source *source = malloc(sizeof *source);
    TRY_ALLOC(source);
    *source = (struct source){.name = (*top)->name, .options = (*top)->options, .below = *top};
    *top = source;
    return start(source);
}

static pk_error *stack_layers(struct source **source)
{
    struct span head = {0};
    TRY(progress((*source)->options, (*source)->name, 0, (*source)->size));
    TRY(source_head(*source, &head));
    if (span_starts(head, "\x1F\x8B"))
        TRY(stack_layer(source, gzip_start));
    else if (span_starts(head, "\xFD\x37zXZ"))
        TRY(stack_layer(source, xz_start));
    else if (is_zstd(head))
        TRY(stack_layer(source, zstd_start));
    TRY(source_head(*source, &head));
    if (span_starts(head, "\xFF\xFE") || span_starts(head, "\xFE\xFF"))
        TRY(stack_layer(source, utf16_start));
    TRY(source_head(*source, &head));
    if (span_starts(head, "\xEF\xBB\xBF"))
        (*source)->taken = 3;
    return NULL;
}

static pk_error *open_bottom(struct source bottom, struct source **source)
{
    *source = malloc(sizeof **source);
    if (!*source) {
        if (bottom.owns_fd)
            close(bottom.fd);
        return error_no_memory();
    }
    **source = bottom;
    struct stat status;
    if (bottom.layer == &fd_layer && fstat(bottom.fd, &status) == 0 && S_ISREG(status.st_mode))
        (*source)->size = (uint64_t)status.st_size;
    pk_error *error = stack_layers(source);
    if (error)
        source_close(source);
    return error;
}

pk_error *source_open_path(const char *path, const pk_options *options, struct source **source)
{
    *source = NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_system(PK_ERROR_INPUT, path, "open", errno);
    return open_bottom((struct source){.name = path, .options = options, .layer = &fd_layer, .fd = fd, .owns_fd = true},
                       source);
}

pk_error *source_open_fd(const char *name, int fd, const pk_options *options, struct source **source)
{
    return open_bottom((struct source){.name = name, .options = options, .layer = &fd_layer, .fd = fd}, source);
}

pk_error *source_open_memory(const char *name, struct span bytes, const pk_options *options, struct source **source)
{
    return open_bottom(
        (struct source){.name = name, .options = options, .layer = &memory_layer, .memory = bytes, .size = bytes.len},
        source);
}

const char *source_cut(const struct source *source)
{
    const char *cut = NULL;
    for (; source; source = source->below)
        if (source->cut)
            cut = source->cut;
    return cut;
}

pk_error *layer_corrupt(struct source *source, const char *what, const char *reason)
{
    if (source->options->force) {
        source->cut = what;
        return NULL;
    }
    return errorf(PK_ERROR_INPUT,
                  "%s: %s is corrupt at or before byte %" PRIu64 " (%s); copy the file again, or pass --force to read "
                  "what can be read",
                  source->name, what, source->below->done, reason);
}

void source_close(struct source **source)
{
    while (*source) {
        struct source *top = *source;
        if (top->state)
            top->layer->close(top->state);
        if (top->owns_fd)
            close(top->fd);
        text_free(&top->ahead);
        *source = top->below;
        free(top);
    }
}

pk_error *source_whole(struct source *source, struct whole_file *whole)
{
    if (source->owns_fd && source->size > SOURCE_HEAD && !source->taken) {
        void *bytes = mmap(NULL, source->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, source->fd, 0);
        if (bytes == MAP_FAILED)
            return error_system(PK_ERROR_INPUT, source->name, "map", errno);
        *whole = (struct whole_file){.at = bytes, .len = source->size, .mapped = true};
        return NULL;
    }
    AUTO(text_free) struct text bytes = {0};
    for (size_t got = 1; got; bytes.len += got) {
        if (bytes.len > LIMIT_WHOLE_FILE)
            return errorf(PK_ERROR_INPUT,
                          "%s: over the limit of %d MiB for a piped or compressed file of this kind; "
                          "unpack it to a file first",
                          source->name, LIMIT_WHOLE_FILE >> 20);
        TRY_ALLOC(text_reserve(&bytes, SOURCE_HEAD));
        TRY(source_read(source, bytes.at + bytes.len, SOURCE_HEAD, &got));
    }
    *whole = (struct whole_file){.at = bytes.at, .len = bytes.len};
    bytes = (struct text){0};
    return NULL;
}

void whole_file_free(struct whole_file *whole)
{
    if (whole->mapped)
        munmap(whole->at, whole->len);
    else
        free(whole->at);
    *whole = (struct whole_file){0};
}
