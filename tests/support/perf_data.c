#include "perf_data.h"

enum { MMAP = 1, COMM = 3, FORK = 7, SAMPLE = 9, ATTRIBUTE = 64, FINISHED_ROUND = 68, FEATURE = 80 };
enum { HEADER_SIZE = 104, ATTRIBUTE_SIZE = 112, SECTION_SIZE = 16 };

/* The room is the power of two that holds the bytes, and what is outgrown stays in the scratch space. */
void add_bytes(struct bytes *to, const void *bytes, size_t len)
{
    size_t room = 64;
    while (room < to->len)
        room *= 2;
    if (!to->at || to->len + len > room) {
        while (room < to->len + len)
            room *= 2;
        char *larger = keep(malloc(room), free);
        if (to->at)
            memcpy(larger, to->at, to->len);
        to->at = larger;
    }
    if (len)
        memcpy(to->at + to->len, bytes, len);
    to->len += len;
}

void add_number(const struct perf_data *data, struct bytes *to, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        add_bytes(to, &(unsigned char){(unsigned char)(value >> 8 * (data->big_endian ? width - 1 - i : i))}, 1);
}

void add_words(const struct perf_data *data, struct bytes *to, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_number(data, to, words[i], 8);
}

void add_string(struct bytes *to, const char *text)
{
    add_bytes(to, text, strlen(text) + 1);
}

static void add_pair(const struct perf_data *data, struct bytes *to, uint32_t first, uint32_t second)
{
    add_number(data, to, first, 4);
    add_number(data, to, second, 4);
}

static void write_record(const struct perf_data *data, struct bytes *to, uint32_t type, uint32_t misc,
                         struct bytes body)
{
    add_number(data, to, type, 4);
    add_number(data, to, misc, 2);
    add_number(data, to, 8 + body.len, 2);
    add_bytes(to, body.at, body.len);
}

void add_record(struct perf_data *data, uint32_t type, uint32_t misc, struct bytes body)
{
    write_record(data, &data->records, type, misc, body);
}

static void add_with_origin(struct perf_data *data, uint32_t type, uint32_t misc, struct bytes body)
{
    while (body.len % 8)
        add_bytes(&body, "", 1);
    add_pair(data, &body, data->pid, data->tid);
    add_words(data, &body, WORDS_OF(data->time, data->event + 1));
    add_record(data, type, misc, body);
}

void add_kernel_record(struct perf_data *data, uint32_t type, uint32_t misc, const uint64_t *words, size_t count)
{
    struct bytes body = {0};
    add_words(data, &body, words, count);
    add_with_origin(data, type, misc, body);
}

void add_mapping(struct perf_data *data, uint64_t start, uint64_t size, uint64_t offset, const char *path)
{
    struct bytes body = {0};
    add_pair(data, &body, data->pid, data->tid);
    add_words(data, &body, WORDS_OF(start, size, offset));
    add_string(&body, path);
    add_with_origin(data, MMAP, data->pid == UINT32_MAX ? 1 : 2, body);
}

void add_name(struct perf_data *data, const char *name, bool by_exec)
{
    struct bytes body = {0};
    add_pair(data, &body, data->pid, data->tid);
    add_string(&body, name);
    add_with_origin(data, COMM, by_exec ? 1 << 13 : 0, body);
}

void add_fork(struct perf_data *data, uint32_t parent_pid, uint32_t parent_tid)
{
    struct bytes body = {0};
    add_pair(data, &body, data->pid, parent_pid);
    add_pair(data, &body, data->tid, parent_tid);
    add_number(data, &body, data->time, 8);
    add_with_origin(data, FORK, 0, body);
}

void end_round(struct perf_data *data)
{
    add_record(data, FINISHED_ROUND, 0, (struct bytes){0});
}

void add_sample_with(struct perf_data *data, uint64_t period, const uint64_t *chain, size_t depth, struct bytes before,
                     struct bytes after)
{
    struct bytes body = {0};
    add_words(data, &body, WORDS_OF(data->event + 1, chain[1]));
    add_pair(data, &body, data->pid, data->tid);
    add_words(data, &body, WORDS_OF(data->time, period));
    add_bytes(&body, before.at, before.len);
    add_number(data, &body, depth, 8);
    add_words(data, &body, chain, depth);
    add_bytes(&body, after.at, after.len);
    add_record(data, SAMPLE, chain[0] == IN_KERNEL ? 1 : 2, body);
}

void add_sample(struct perf_data *data, uint64_t period, const uint64_t *chain, size_t depth)
{
    add_sample_with(data, period, chain, depth, (struct bytes){0}, (struct bytes){0});
}

static void add_attribute(const struct perf_data *data, struct bytes *to, size_t position)
{
    const uint64_t fields = 0x10127, sample_id_all = 1 << 18;
    struct event_plan event = data->event_count ? data->events[position] : (struct event_plan){.type = 1};
    uint64_t flags = event.flags | sample_id_all, reversed = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        reversed |= (flags >> bit & 1) << (63 - bit);
    add_pair(data, to, event.type, ATTRIBUTE_SIZE);
    add_words(data, to,
              WORDS_OF(event.config, 1, fields | event.more_fields, event.read_fields,
                       data->big_endian ? reversed : flags, 0, 0, 0, event.branches, 0, 0, 0, 0));
}

static void write_pipe(const struct perf_data *data, size_t events, struct bytes *file)
{
    add_number(data, file, 16, 8);
    for (size_t i = 0; i < events; i++) {
        struct bytes body = {0};
        add_attribute(data, &body, i);
        add_number(data, &body, i + 1, 8);
        write_record(data, file, ATTRIBUTE, 0, body);
    }
    for (size_t i = 0; i < LENGTH_OF(data->features); i++)
        if (data->features[i].len) {
            struct bytes body = {0};
            add_number(data, &body, i, 8);
            add_bytes(&body, data->features[i].at, data->features[i].len);
            write_record(data, file, FEATURE, 0, body);
        }
    add_bytes(file, data->records.at, data->records.len);
}

static void write_file(const struct perf_data *data, size_t events, struct bytes *file)
{
    uint64_t bits[LENGTH_OF(data->features) / 64] = {0}, entry = ATTRIBUTE_SIZE + SECTION_SIZE;
    uint64_t attributes = HEADER_SIZE + 8 * events, records = attributes + entry * events;
    uint64_t feature = records + data->records.len;
    for (size_t i = 0; i < LENGTH_OF(data->features); i++)
        if (data->features[i].len) {
            bits[i / 64] |= (uint64_t)1 << i % 64;
            feature += SECTION_SIZE;
        }
    add_words(data, file, WORDS_OF(HEADER_SIZE, entry, attributes, entry * events, records, data->records.len, 0, 0));
    add_words(data, file, bits, LENGTH_OF(bits));
    for (size_t i = 0; i < events; i++)
        add_number(data, file, i + 1, 8);
    for (size_t i = 0; i < events; i++) {
        add_attribute(data, file, i);
        add_words(data, file, WORDS_OF(HEADER_SIZE + 8 * i, 8));
    }
    add_bytes(file, data->records.at, data->records.len);
    for (size_t i = 0; i < LENGTH_OF(data->features); feature += data->features[i++].len)
        if (data->features[i].len)
            add_words(data, file, WORDS_OF(feature, data->features[i].len));
    for (size_t i = 0; i < LENGTH_OF(data->features); i++)
        add_bytes(file, data->features[i].at, data->features[i].len);
}

struct bytes perf_data_bytes(const struct perf_data *data)
{
    struct bytes file = {0};
    add_bytes(&file, data->big_endian ? "2ELIFREP" : "PERFILE2", 8);
    (data->is_pipe ? write_pipe : write_file)(data, data->event_count ? data->event_count : 1, &file);
    return file;
}

void put_perf_data(const char *path, const struct perf_data *data)
{
    struct bytes file = perf_data_bytes(data);
    put_bytes(path, file.at, file.len);
}

void assert_stacks(const char *request, const char *expected)
{
    const char *found = format("\n%s", document("folded %s", request));
    for (char *rest = format("%s", expected), *line; (line = strsep(&rest, "\n")) && *line;)
        assert_has(found, format("\n%s\n", line));
    assert_int_equal(occurrences(found, "\n"), occurrences(expected, "\n") + 1);
}
