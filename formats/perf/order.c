#include "formats/perf/order.h"

/* Old versions of perf mark no rounds. A round is ended at this size, which is far more than the buffers held. */
enum { LARGEST_ROUND = 64 << 20 };

pk_error *record_queue_add(struct record_queue *queue, const struct perf_record *record, uint64_t time)
{
    struct text *bodies = &queue->bodies[queue->round];
    struct queued_record queued = {.time = time,
                                   .position = record->position,
                                   .offset = (uint32_t)bodies->len,
                                   .size = (uint32_t)record->body.bytes.len,
                                   .type = (uint16_t)record->type,
                                   .misc = (uint16_t)record->misc,
                                   .round = queue->round};
    text_add(bodies, record->body.bytes);
    TRY_ALLOC(!bodies->failed && vec_push(&queue->waiting, queued));
    if (time > queue->newest)
        queue->newest = time;
    return bodies->len < LARGEST_ROUND ? NULL : record_queue_end_round(queue);
}

static size_t end_of_run(const struct queued_record *records, size_t start, size_t count)
{
    size_t end = start < count ? start + 1 : count;
    while (end < count && records[end - 1].time <= records[end].time)
        end++;
    return end;
}

/* Merges each two neighbouring runs of rising times. */
static void merge_runs(const struct queued_record *from, size_t count, struct queued_record *to)
{
    for (size_t start = 0; start < count;) {
        size_t middle = end_of_run(from, start, count), end = end_of_run(from, middle, count);
        for (size_t left = start, right = middle; start < end; start++)
            to[start] = from[right == end || (left < middle && from[left].time <= from[right].time) ? left++ : right++];
    }
}

/* A round is a few sorted runs, one for each CPU, so merging takes a fraction of qsort()'s time. It is also stable. */
static pk_error *sort_waiting(struct record_queue *queue)
{
    size_t count = queue->waiting.len;
    TRY_ALLOC(vec_reserve(&queue->spare, count));
    while (end_of_run(queue->waiting.at, 0, count) < count) {
        merge_runs(queue->waiting.at, count, queue->spare.at);
        merge_runs(queue->spare.at, count, queue->waiting.at);
    }
    return NULL;
}

pk_error *record_queue_deliver(struct record_queue *queue, uint64_t time)
{
    TRY(sort_waiting(queue));
    size_t done = 0;
    for (; done < queue->waiting.len && queue->waiting.at[done].time <= time; done++) {
        const struct queued_record *queued = &queue->waiting.at[done];
        struct span body = {text_span(&queue->bodies[queued->round]).at + queued->offset, queued->size};
        struct perf_record record = {.type = queued->type,
                                     .misc = queued->misc,
                                     .body = {.bytes = body, .big_endian = queue->big_endian},
                                     .position = queued->position};
        TRY(queue->deliver(queue->context, &record));
    }
    queue->waiting.len -= done;
    if (!queue->waiting.len)
        queue->bodies[queue->round].len = 0;
    else
        memmove(queue->waiting.at, queue->waiting.at + done, queue->waiting.len * sizeof *queue->waiting.at);
    return NULL;
}

pk_error *record_queue_end_round(struct record_queue *queue)
{
    TRY(record_queue_deliver(queue, queue->newest_of_last_round));
    queue->newest_of_last_round = queue->newest;
    queue->round = !queue->round;
    queue->bodies[queue->round].len = 0; /* all of the last round was delivered */
    return NULL;
}

pk_error *record_queue_flush(struct record_queue *queue)
{
    return record_queue_deliver(queue, UINT64_MAX);
}

void record_queue_free(struct record_queue *queue)
{
    vec_free(&queue->waiting);
    vec_free(&queue->spare);
    text_free(&queue->bodies[0]);
    text_free(&queue->bodies[1]);
}
