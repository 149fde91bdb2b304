#include "io/source.h"

#include "base/bounds.h"
#include "io/layers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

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
