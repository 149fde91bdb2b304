#include "io/seekable.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static pk_error *copy_rest(struct seekable *file, const char *directory)
{
    AUTO(text_free) struct text block = {0};
    TRY_ALLOC(text_reserve(&block, SOURCE_HEAD));
    do {
        TRY(source_read(file->source, block.at, SOURCE_HEAD, &block.len));
        for (struct span rest = text_span(&block); rest.len;) {
            ssize_t written = write(file->fd, rest.at, rest.len);
            if (written < 0 && errno != EINTR)
                return error_at(error_system(PK_ERROR_INPUT, directory, "hold a copy of it", errno), "%s",
                                file->source->name);
            rest = span_from(rest, written < 0 ? 0 : (size_t)written);
        }
        file->size += block.len;
    } while (block.len);
    return NULL;
}

static pk_error *make_copy(struct seekable *file)
{
    AUTO(text_free) struct text path = {0};
    const char *chosen = getenv("TMPDIR"), *directory = chosen && *chosen ? chosen : "/tmp";
    text_printf(&path, "%s/profkit-XXXXXX", directory);
    text_string(&path);
    TRY_ALLOC(!path.failed);
    file->fd = mkstemp(path.at);
    if (file->fd < 0)
        return errorf(PK_ERROR_INPUT,
                      "%s: a piped or compressed file of this kind needs a temporary copy, and none can be made in %s; "
                      "unpack it to a file first, or set TMPDIR",
                      file->source->name, directory);
    file->is_copy = true;
    unlink(path.at);
    fcntl(file->fd, F_SETFD, FD_CLOEXEC);
    return copy_rest(file, directory);
}

pk_error *seekable_open(struct source *source, struct seekable *file)
{
    *file = (struct seekable){.source = source, .fd = -1};
    struct span head;
    TRY(source_head(source, &head));
    bool is_plain = !source->below && !source->taken;
    if (source->ended)
        file->memory = head;
    else if (is_plain && source->memory.at)
        file->memory = (struct span){.at = source->memory.at - source->done, .len = (size_t)source->size};
    else if (is_plain && source->size && lseek(source->fd, 0, SEEK_CUR) == (off_t)source->done)
        file->fd = source->fd;
    else
        return make_copy(file);
    file->size = file->fd < 0 ? file->memory.len : source->size;
    return NULL;
}

pk_error *seekable_read(const struct seekable *file, uint64_t offset, uint64_t size, struct text *buffer,
                        struct span *bytes)
{
    offset = offset < file->size ? offset : file->size;
    size_t wanted = (size_t)(size < file->size - offset ? size : file->size - offset);
    if (file->fd < 0) {
        *bytes = (struct span){.at = file->memory.at + offset, .len = wanted};
        return NULL;
    }
    buffer->len = 0;
    TRY_ALLOC(text_reserve(buffer, wanted));
    for (ssize_t got = 1; got && buffer->len < wanted;) {
        got = pread(file->fd, buffer->at + buffer->len, wanted - buffer->len, (off_t)(offset + buffer->len));
        if (got < 0 && errno != EINTR)
            return error_system(PK_ERROR_INPUT, file->source->name, "read", errno);
        buffer->len += got < 0 ? 0 : (size_t)got;
    }
    *bytes = text_span(buffer);
    return NULL;
}

void seekable_close(struct seekable *file)
{
    if (file->is_copy)
        close(file->fd);
    *file = (struct seekable){0};
}
