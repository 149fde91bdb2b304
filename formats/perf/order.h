/* Puts records in the order of their times. perf empties one CPU's buffer after another, so time goes backwards within
 * such a round, and a sample can precede its mapping. But no record is older than the newest of the round before last,
 * so only two rounds are ever held. A zeroed queue is empty. */
#pragma once

#include "base/text.h"
#include "base/vec.h"
#include "formats/perf/abi.h"

typedef pk_error *record_fn(void *context, const struct perf_record *record);

struct queued_record {
    uint64_t time, position;
    uint32_t offset, size; /* of the body, among its round's bytes */
    uint16_t type, misc;
    uint8_t round;
};

struct record_queue {
    record_fn *deliver;
    void *context;
    bool big_endian;

    /* The rest is private. */
    VEC(struct queued_record) waiting, spare;
    struct text bodies[2]; /* of this round and the last */
    uint8_t round;
    uint64_t newest, newest_of_last_round;
};

/* Copies one of the kernel's records. */
pk_error *record_queue_add(struct record_queue *queue, const struct perf_record *record, uint64_t time);

/* Delivers the records that no later one can precede. Those of equal time keep the file's order. */
pk_error *record_queue_end_round(struct record_queue *queue);

/* Delivers those up to a time, and all. */
pk_error *record_queue_deliver(struct record_queue *queue, uint64_t time);
pk_error *record_queue_flush(struct record_queue *queue);

static inline bool record_queue_is_empty(const struct record_queue *queue)
{
    return !queue->waiting.len;
}

/* The time of the record that has waited longest, in a queue that is not empty. */
static inline uint64_t record_queue_first_time(const struct record_queue *queue)
{
    return queue->waiting.at[0].time;
}

void record_queue_free(struct record_queue *queue);
