/* zstd goes through libzstd, because libarchive cannot be told to allow the window that `zstd --long` asks for. */
#include "io/layers.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

struct zstd {
    ZSTD_DCtx *context;
    ZSTD_inBuffer pending;
    bool between_frames;
    char input[64 << 10];
};

bool is_zstd(struct span head)
{
    /* pzstd, for one, starts with a frame to be skipped. Those have sixteen signatures. */
    return span_starts(head, "\x28\xB5\x2F\xFD") ||
           (head.len && (*head.at & 0xF0) == 0x50 && span_starts(span_from(head, 1), "\x2A\x4D\x18"));
}

/* Only the last of these means damage. */
static pk_error *refuse(struct source *source, size_t result)
{
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_memory_allocation:
        return error_no_memory();
    case ZSTD_error_frameParameter_windowTooLarge:
        return errorf(PK_ERROR_INPUT,
                      "%s: the zstd stream asks for a window over the limit of 2 GiB; compress the file without --long",
                      source->name);
    case ZSTD_error_dictionary_wrong:
        return errorf(PK_ERROR_INPUT,
                      "%s: the zstd stream was made with a dictionary; unpack it first, with zstd -d -D DICTIONARY",
                      source->name);
    default:
        return layer_corrupt(source, "the zstd stream", ZSTD_getErrorName(result));
    }
}

static pk_error *zstd_read(struct source *source, char *buffer, size_t size, size_t *got)
{
    struct zstd *zstd = source->state;
    ZSTD_outBuffer output = {.size = size};
    output.dst = buffer;
    while (!output.pos && !source->cut) {
        if (zstd->pending.pos == zstd->pending.size) {
            zstd->pending = (ZSTD_inBuffer){.src = zstd->input};
            TRY(source_read(source->below, zstd->input, sizeof zstd->input, &zstd->pending.size));
        }
        if (zstd->between_frames && !zstd->pending.size)
            break;
        size_t result = ZSTD_decompressStream(zstd->context, &output, &zstd->pending);
        zstd->between_frames = result == 0;
        if (ZSTD_isError(result))
            TRY(refuse(source, result));
        else if (result && !output.pos && !zstd->pending.size)
            source->cut = "the zstd stream";
    }
    *got = output.pos;
    return NULL;
}

static void zstd_close(void *state)
{
    ZSTD_freeDCtx(((struct zstd *)state)->context);
    free(state);
}

pk_error *zstd_start(struct source *source)
{
    static const struct layer layer = {.read = zstd_read, .close = zstd_close};
    struct zstd *zstd = calloc(1, sizeof *zstd);
    source->layer = &layer;
    source->state = zstd;
    TRY_ALLOC(zstd && (zstd->context = ZSTD_createDCtx()));
    /* Of a window, only as much is touched as the stream has given. */
    ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax, ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return NULL;
}
