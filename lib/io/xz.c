/* xz, through libarchive. Only this filter is on: others start programs, or take text for their own. */
#include "io/layers.h"

#include <archive.h>
#include <errno.h>
#include <stdlib.h>

struct unpacker {
    struct archive *archive;
    struct source *below;
    pk_error *read_error; /* from below, on its way through libarchive */
    bool drained, finished;
    char input[64 << 10];
};

static la_ssize_t supply(struct archive *archive, void *state, const void **bytes)
{
    (void)archive;
    struct unpacker *unpacker = state;
    size_t got = 0;
    if (!unpacker->read_error)
        unpacker->read_error = source_read(unpacker->below, unpacker->input, sizeof unpacker->input, &got);
    unpacker->drained = got == 0;
    *bytes = unpacker->input;
    return unpacker->read_error ? ARCHIVE_FATAL : (la_ssize_t)got;
}

static pk_error *stop(struct source *source)
{
    struct unpacker *unpacker = source->state;
    pk_error *error = unpacker->read_error;
    const char *reason = archive_error_string(unpacker->archive);
    unpacker->read_error = NULL;
    unpacker->finished = true;
    TRY_ALLOC(error || archive_errno(unpacker->archive) != ENOMEM);
    if (!error && !unpacker->drained)
        return layer_corrupt(source, "the xz stream", reason ? reason : "bad data");
    source->cut = "the xz stream";
    return error;
}

static pk_error *unpack(struct source *source, char *buffer, size_t size, size_t *got)
{
    struct unpacker *unpacker = source->state;
    la_ssize_t count = unpacker->finished ? 0 : archive_read_data(unpacker->archive, buffer, size);
    *got = count > 0 ? (size_t)count : 0;
    return count < 0 ? stop(source) : NULL;
}

static void unpacker_close(void *state)
{
    struct unpacker *unpacker = state;
    archive_read_free(unpacker->archive);
    pk_error_free(unpacker->read_error);
    free(unpacker);
}

pk_error *xz_start(struct source *source)
{
    static const struct layer layer = {.read = unpack, .close = unpacker_close};
    struct unpacker *unpacker = calloc(1, sizeof *unpacker);
    source->layer = &layer;
    source->state = unpacker;
    TRY_ALLOC(unpacker);
    struct archive *archive = unpacker->archive = archive_read_new();
    TRY_ALLOC(archive);
    unpacker->below = source->below;
    /* ARCHIVE_WARN would mean that libarchive was built without the library, and would run a program instead. */
    if (archive_read_support_filter_xz(archive) != ARCHIVE_OK)
        return errorf(PK_ERROR_INPUT, "%s: this libarchive cannot decompress it; unpack it first", source->name);
    TRY_ALLOC(archive_read_support_format_raw(archive) == ARCHIVE_OK &&
              archive_read_support_format_empty(archive) == ARCHIVE_OK);
    struct archive_entry *entry;
    int status = archive_read_open(archive, unpacker, NULL, supply, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    unpacker->finished = status == ARCHIVE_EOF;
    return status < ARCHIVE_OK ? stop(source) : NULL;
}
