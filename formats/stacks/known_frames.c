#include "formats/stacks/known_frames.h"

enum { MOST_BYTES = 48 << 20, BYTES_FOR_EACH = 48, CACHE_LINE = 64 };

void known_frames_batch(const struct known_frames *known, struct span *block, struct line_batch *batch)
{
    const struct hash_index *index = &known->lines.index;
    uint32_t hashes[BATCH_LINES];
    size_t count = 0;
    for (; count < BATCH_LINES && block->len; count++) {
        batch->lines[count] = span_until(block, '\n');
        batch->known[count] = 0;
    }
    batch->count = count;
    if (!index->slots)
        return;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_bytes(batch->lines[i].at, batch->lines[i].len);
        __builtin_prefetch(&index->slots[hashes[i] & index->mask]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = hashes[i] & index->mask;
        while (index->slots[at].id && index->slots[at].hash != hashes[i])
            at = (at + 1) & index->mask;
        batch->known[i] = index->slots[at].id;
        __builtin_prefetch(&known->lines.texts.at[batch->known[i]]);
        __builtin_prefetch(&known->frames.at[batch->known[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        struct span text = strings_get(&known->lines, batch->known[i]);
        __builtin_prefetch(text.at);
        __builtin_prefetch(text.at + (text.len < CACHE_LINE ? text.len : CACHE_LINE));
        __builtin_prefetch(span_end(text));
    }
    for (size_t i = 0; i < count; i++)
        if (!span_equal(strings_get(&known->lines, batch->known[i]), batch->lines[i]))
            batch->known[i] = 0;
}

bool known_frames_add(struct known_frames *known, struct span line, struct known_frame frame)
{
    if (known->bytes > MOST_BYTES)
        return true;
    if (!vec_extend(&known->frames, known->lines.texts.len + 2))
        return false;
    size_t before = known->lines.texts.len;
    uint32_t id = strings_add(&known->lines, line);
    known->frames.at[id] = frame;
    known->bytes += id >= before ? line.len + BYTES_FOR_EACH : 0;
    return id != 0;
}

void known_frames_free(struct known_frames *known)
{
    strings_free(&known->lines);
    vec_free(&known->frames);
}
