/* UTF-16 with a byte-order mark, which is what PowerShell's > writes. */
#include "io/layers.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

struct decoder {
    iconv_t converter;
    char *next; /* what is left of `input` */
    size_t left;
    size_t ready, given; /* of `output` */
    char input[32 << 10], output[48 << 10];
};

static pk_error *decode_more(struct source *source)
{
    struct decoder *decoder = source->state;
    size_t got, room = sizeof decoder->output;
    char *out = decoder->output;
    memmove(decoder->input, decoder->next, decoder->left);
    decoder->next = decoder->input;
    TRY(source_read(source->below, decoder->input + decoder->left, sizeof decoder->input - decoder->left, &got));
    decoder->left += got;
    size_t status = iconv(decoder->converter, &decoder->next, &decoder->left, &out, &room);
    decoder->given = 0;
    decoder->ready = sizeof decoder->output - room;
    if (status == (size_t)-1 && errno == EILSEQ)
        return layer_corrupt(source, "the UTF-16 text", "half of a surrogate pair");
    if (!got && decoder->left)
        source->cut = "the UTF-16 text";
    return NULL;
}

static pk_error *decode(struct source *source, char *buffer, size_t size, size_t *got)
{
    struct decoder *decoder = source->state;
    const struct source *below = source->below;
    while (decoder->given == decoder->ready && !source->cut &&
           (decoder->left || !below->ended || below->taken < below->ahead.len))
        TRY(decode_more(source));
    *got = size < decoder->ready - decoder->given ? size : decoder->ready - decoder->given;
    memcpy(buffer, decoder->output + decoder->given, *got);
    decoder->given += *got;
    return NULL;
}

static void decoder_close(void *state)
{
    iconv_close(((struct decoder *)state)->converter);
    free(state);
}

pk_error *utf16_start(struct source *source)
{
    static const struct layer layer = {.read = decode, .close = decoder_close};
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return error_system(PK_ERROR_INPUT, source->name, "decode UTF-16", errno);
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        iconv_close(converter);
        return error_no_memory();
    }
    decoder->converter = converter;
    decoder->next = decoder->input;
    source->layer = &layer;
    source->state = decoder;
    return NULL;
}
