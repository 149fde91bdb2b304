/* Opening a source: the bottom layer, and above it those that its first bytes call for. */
#include "io/layers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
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
