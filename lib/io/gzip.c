/* gzip goes through zlib, because libarchive checks no CRC and loses the last 64 KB of a cut stream. */
#include "io/layers.h"

#include <stdlib.h>
#include <zlib.h>

struct gzip {
    z_stream stream;
    bool between_members;
    unsigned char input[64 << 10];
};

static pk_error *gzip_read(struct source *source, char *buffer, size_t size, size_t *got)
{
    struct gzip *gzip = source->state;
    z_stream *stream = &gzip->stream;
    uInt room = size < (1U << 30) ? (uInt)size : 1U << 30;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = room;
    while (stream->avail_out == room && !source->cut) {
        size_t count = 1;
        if (!stream->avail_in) {
            TRY(source_read(source->below, (char *)gzip->input, sizeof gzip->input, &count));
            stream->next_in = gzip->input;
            stream->avail_in = (uInt)count;
        }
        if (gzip->between_members && !count)
            break;
        if (gzip->between_members && *stream->next_in == 0) { /* tape blocks are padded with zeros */
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        int status = inflate(stream, Z_NO_FLUSH);
        TRY_ALLOC(status != Z_MEM_ERROR);
        gzip->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_BUF_ERROR && !count)
            source->cut = "the gzip stream";
        else if (status != Z_OK && status != Z_BUF_ERROR)
            TRY(layer_corrupt(source, "the gzip stream", stream->msg ? stream->msg : "bad data"));
    }
    *got = room - stream->avail_out;
    return NULL;
}

static void gzip_close(void *state)
{
    inflateEnd(&((struct gzip *)state)->stream);
    free(state);
}

pk_error *gzip_start(struct source *source)
{
    enum { GZIP_WRAPPER = 16 };
    static const struct layer layer = {.read = gzip_read, .close = gzip_close};
    struct gzip *gzip = calloc(1, sizeof *gzip);
    source->layer = &layer;
    source->state = gzip;
    TRY_ALLOC(gzip && inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK);
    return NULL;
}
