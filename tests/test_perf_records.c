/* What each kind of record in a perf.data does. No binary is found, so a frame is named for its object. */
#include "support/perf_data.h"

enum { LOST = 2, THROTTLE = 5, LOST_SAMPLES = 13, SWITCH = 14, DEFERRED_CHAIN = 22, TRACE_INFO = 70, TRACE = 71 };

#define KERNEL 0xFFFFFFFF81000000

/* Process 10, with libraries a and b at 0x1000 and 0x2000. */
static struct perf_data *started(struct perf_data plan)
{
    struct perf_data *data = keep(malloc(sizeof *data), free);
    *data = plan;
    data->pid = data->tid = 10;
    add_name(data, "app", false);
    add_mapping(data, 0x1000, 0x1000, 0, "/absent/a");
    add_mapping(data, 0x2000, 0x1000, 0, "/absent/b");
    data->time = 1000;
    return data;
}

static void sample_at(struct perf_data *data, uint64_t time, uint64_t period, uint64_t ip)
{
    data->time = time;
    add_sample(data, period, WORDS_OF(IN_USER, ip));
}

static void name_events(struct perf_data *data, const char *first, const char *second)
{
    struct bytes *names = &data->features[12];
    add_number(data, names, 2, 4);
    add_number(data, names, 0, 4);
    for (uint64_t id = 1; id <= 2; id++) {
        add_number(data, names, 1, 4);
        add_number(data, names, strlen(id == 1 ? first : second) + 1, 4);
        add_string(names, id == 1 ? first : second);
        add_number(data, names, id, 8);
    }
}

TEST(both_byte_orders_and_both_layouts)
{
    for (unsigned kind = 0; kind < 4; kind++) {
        struct perf_data *data = started((struct perf_data){.big_endian = kind & 1, .is_pipe = kind & 2});
        add_sample(data, 7, WORDS_OF(IN_USER, 0x1010, 0x2010));
        data->time = 3000;
        add_mapping(data, 0x1000, 0x1000, 0, "/absent/c");
        sample_at(data, 2000, 5, 0x1010);
        put_perf_data("perf.data", data);
        assert_stacks("perf.data", "[b];[a] 7\n[a] 5\n");
        assert_string_equal(warnings(), "");
    }
}

TEST(a_sample_can_precede_its_mapping_by_a_round)
{
    struct perf_data *data = started((struct perf_data){0});
    sample_at(data, 1000, 1, 0x1010);
    end_round(data);
    sample_at(data, 3000, 20, 0x1010);
    end_round(data);
    data->time = 2000;
    add_mapping(data, 0x1000, 0x1000, 0, "/absent/c");
    end_round(data);
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a] 1\n[c] 20\n");
}

TEST(a_mapping_replaces_only_what_it_overlaps)
{
    struct perf_data *data = started((struct perf_data){0});
    add_mapping(data, 0x1400, 0x100, 0, "/absent/inside");
    add_mapping(data, 0x1F00, 0x200, 0, "/absent/across");
    add_sample(data, 1, WORDS_OF(IN_USER, 0x13FF, 0x1401, 0x1500, 0x1501, 0x1F01, 0x2100, 0x2101, 0x3001));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[unknown];[b];[across];[across];[a];[inside];[inside];[a] 1\n");
}

TEST(a_child_has_a_copy_of_the_mappings_until_it_execs)
{
    struct perf_data *data = started((struct perf_data){0});
    data->pid = data->tid = 11;
    add_fork(data, 10, 10);
    sample_at(data, 2000, 1, 0x1010);
    add_name(data, "tool", true);
    add_mapping(data, 0x1000, 0x1000, 0, "/absent/tool");
    sample_at(data, 3000, 20, 0x1010);
    sample_at(data, 3000, 300, 0x2010);
    data->pid = 10;
    data->tid = 12;
    add_fork(data, 10, 10);
    sample_at(data, 4000, 4000, 0x1010);
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a] 4001\n[tool] 20\n[unknown] 300\n");
    assert_rows(view("flat perf.data --by=process"), "process|pid|samples", "app|10|1\ntool|11|3\n");
}

TEST(the_kernel_is_one_frame_without_the_symbols_of_its_boot)
{
    struct perf_data *data = started((struct perf_data){0});
    data->pid = UINT32_MAX;
    add_mapping(data, KERNEL, 0x1000, KERNEL, "[kernel.kallsyms]_text");
    data->pid = 10;
    add_sample(data, 1, WORDS_OF(IN_KERNEL, KERNEL + 0x110, KERNEL + 0x300, IN_USER, 0x2000));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[b];[kernel.kallsyms] 1\n");
    assert_has(notes(), "100.0% of the samples are in the kernel");

    const char *symbols = "ffffffff81000000 T _text\nffffffff81000100 t copy\nffffffff81000200 T sys_read\n"
                          "ffffffff81000300 T sys_write\n";
    put("kallsyms", symbols);
    assert_stacks("perf.data", "[b];sys_read;copy 1\n");
    put("kallsyms", replace(symbols, "81000", "80fff"));
    assert_stacks("perf.data", "[b];[kernel.kallsyms] 1\n");
}

TEST(the_counters_of_a_group_cost_what_they_counted)
{
    enum { READ = 1 << 4, GROUP_WITH_IDS = 0xC };
    struct event_plan cycles = {.more_fields = READ, .read_fields = GROUP_WITH_IDS}, instructions = cycles;
    instructions.config = 1;
    struct perf_data *data = started((struct perf_data){.events = {cycles, instructions}, .event_count = 2});
    struct bytes first = {0}, second = {0};
    add_words(data, &first, WORDS_OF(2, 100, 1, 30, 2));
    add_words(data, &second, WORDS_OF(2, 250, 1, 430, 2));
    add_sample_with(data, 1, WORDS_OF(IN_USER, 0x1010), first, (struct bytes){0});
    add_sample_with(data, 1, WORDS_OF(IN_USER, 0x2010), second, (struct bytes){0});
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a] 100\n[b] 150\n");
    assert_stacks("perf.data --metric=instructions", "[a] 30\n[b] 400\n");
}

TEST(the_default_is_the_first_event_that_has_samples)
{
    struct event_plan user_faults = {.type = 1, .config = 2, .flags = 1 << 5};
    struct perf_data *data =
        started((struct perf_data){.events = {{0}, user_faults, {.type = 1}, {.type = 1}}, .event_count = 4});
    for (data->event = 3; data->event > 0; data->event--)
        sample_at(data, data->time + 1, 1000000000 * data->event, 0x1010);
    put_perf_data("perf.data", data);
    assert_rows(view("info perf.data"), "metric|total", "page-faults:u|1000000000\ncpu-clock:3|2\ncpu-clock|3\n");
}

TEST(waiting_is_a_metric_of_its_own)
{
    enum { SWITCHES = 1 << 26, OUT = 1 << 13 };
    struct perf_data *data =
        started((struct perf_data){.events = {{.type = 1, .flags = SWITCHES}, {.type = 2}}, .event_count = 2});
    name_events(data, "cpu-clock", "sched:sched_switch");
    sample_at(data, 1000, 50, 0x1010);
    data->event = 1;
    sample_at(data, 2000, 1, 0x2010);
    data->time = 2010;
    add_kernel_record(data, SWITCH, OUT, NULL, 0);
    data->time = 9000;
    add_kernel_record(data, SWITCH, 0, NULL, 0);
    sample_at(data, 9500, 1, 0x1010); /* this wait never ends */
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a] 50\n");
    assert_stacks("perf.data --metric=off-cpu", "[b] 7000\n");
    assert_stacks("perf.data --metric=off-cpu --during=0.000002,0.000005", "[b] 3000\n");
}

TEST(callers_that_the_kernel_sends_later)
{
    const uint64_t deferred = (uint64_t)-640;
    struct perf_data *data = started((struct perf_data){0});
    add_sample(data, 1, WORDS_OF(IN_KERNEL, KERNEL, deferred, 77));
    add_sample(data, 20, WORDS_OF(IN_KERNEL, KERNEL, deferred, 78));
    add_kernel_record(data, DEFERRED_CHAIN, 0, WORDS_OF(78, 2, 0x1000, 0x2010));
    add_sample(data, 300, WORDS_OF(IN_KERNEL, KERNEL, deferred, 79));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[b];[a];[kernel.kallsyms] 20\n[kernel.kallsyms] 301\n");
}

TEST(callers_from_the_record_of_branches)
{
    enum { BRANCHES = 1 << 11, CALL_STACK = 1 << 11 };
    struct event_plan event = {.more_fields = BRANCHES, .branches = CALL_STACK};
    struct perf_data *data = started((struct perf_data){.events = {event}, .event_count = 1});
    struct bytes branches = {0};
    add_words(data, &branches, WORDS_OF(2, 0x2000, 0x1000, 0, 0x1500, 0x2000, 0));
    add_sample_with(data, 1, WORDS_OF(IN_USER, 0x1010, 0x9999), (struct bytes){0}, branches);
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a];[b];[a] 1\n");
}

TEST(a_loss_that_is_stated_twice_counts_once)
{
    struct perf_data *data = started((struct perf_data){0});
    sample_at(data, 1000, 1, 0x1010);
    add_kernel_record(data, LOST, 0, WORDS_OF(1, 3));
    add_kernel_record(data, LOST_SAMPLES, 0, WORDS_OF(3));
    add_kernel_record(data, THROTTLE, 0, WORDS_OF(0, 1, 1));
    put_perf_data("perf.data", data);
    view("flat perf.data");
    assert_has(warnings(), "75.0% of the samples were lost");
    assert_has(notes(), "the kernel paused the sampling");
}

TEST(stacks_that_reach_no_root_are_noted)
{
    struct perf_data *data = started((struct perf_data){0});
    add_mapping(data, 0x5000, 0x1000, 0, "//anon");
    put("perf-10.map", "5000 100 __libc_start_call_main\n5100 100 main\n5200 100 work\n5300 100 leaf\n");
    add_sample(data, 1, WORDS_OF(IN_USER, 0x5210, 0x5110, 0x5010, 0xBAD));
    add_sample(data, 1, WORDS_OF(IN_USER, 0x5310, 0x5210, 0x5110, 0x5010));
    put_perf_data("perf.data", data);
    view("flat perf.data");
    assert_lacks(notes(), "broken");

    add_sample(data, 1, WORDS_OF(IN_USER, 0x5310, 0xBAD));
    add_sample(data, 1, WORDS_OF(IN_USER, 0x5310, 0x5010));
    put_perf_data("perf.data", data);
    view("flat perf.data");
    assert_has(notes(), "50.0% of the stacks are broken");
    assert_has(notes(), "-fno-omit-frame-pointer");
}

TEST(a_cut_matters_only_before_main)
{
    uint64_t chain[1 + 127] = {IN_USER};
    for (size_t i = 1; i < LENGTH_OF(chain); i++)
        chain[i] = 0x5210;
    struct perf_data *data = started((struct perf_data){0});
    add_mapping(data, 0x5000, 0x1000, 0, "//anon");
    put("perf-10.map", "5100 100 main\n5200 100 descend\n");
    add_sample(data, 1, chain, LENGTH_OF(chain));
    chain[LENGTH_OF(chain) - 1] = 0x5110;
    add_sample(data, 1, chain, LENGTH_OF(chain));
    put_perf_data("perf.data", data);
    view("flat perf.data");
    assert_has(notes(), "50.0% of the stacks are cut off");
}

TEST(without_a_build_id_another_machines_path_is_not_this_ones)
{
    enum { KERNEL_RELEASE = 4, IN_MAIN = 0x1351 };
    const char *path = output("mkdir lib && cp $DATA/perf/pipe/orders lib && printf %%s \"$PWD/lib/orders\"");
    struct perf_data *data = started((struct perf_data){0});
    add_mapping(data, 0x10000, 0x2000, 0, path);
    add_sample(data, 1, WORDS_OF(IN_USER, 0x10000 + IN_MAIN));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "main 1\n");

    add_number(data, &data->features[KERNEL_RELEASE], 4, 4);
    add_string(&data->features[KERNEL_RELEASE], "0.1");
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[orders] 1\n");
    assert_stacks(format("perf.data '%s'", path), "main 1\n");
}

TEST(a_hardware_trace_is_named_and_stepped_over)
{
    struct perf_data *data = started((struct perf_data){0});
    struct bytes kind = {0}, size = {0};
    add_number(data, &kind, 1, 8);
    add_record(data, TRACE_INFO, 0, kind);
    add_number(data, &size, 200000, 8);
    add_record(data, TRACE, 0, size);
    add_bytes(&data->records, repeat("\xFF", 200000), 200000);
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "a hardware trace (Intel PT) and no samples");

    sample_at(data, 1000, 1, 0x1010);
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[a] 1\n");
    assert_has(notes(), "hardware trace (Intel PT) is not decoded");
}

TEST(damage_is_refused_with_its_place)
{
    struct perf_data *data = started((struct perf_data){0});
    put_perf_data("empty.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat empty.data"), "the recording has no samples");

    sample_at(data, 1000, 1, 0x1010);
    size_t damage = perf_data_bytes(data).len;
    add_bytes(&data->records, "\x09\0\0\0\0\0\x04\0", 8);
    sample_at(data, 2000, 20, 0x1010);
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), format("perf.data: damaged at byte %zu", damage));
    assert_stacks("perf.data --force", "[a] 1\n");
    assert_has(warnings(), "overruled by --force");
}

TEST(a_chain_longer_than_its_record_allocates_nothing)
{
    struct perf_data *data = started((struct perf_data){0});
    struct bytes count = {0};
    add_number(data, &count, (uint64_t)1 << 61, 8);
    add_sample_with(data, 1, WORDS_OF(IN_USER, 0x1010), count, (struct bytes){0});
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "a sample fits none of the recording's events");
}

TEST(periods_past_64_bits_are_an_error)
{
    struct perf_data *data = started((struct perf_data){0});
    sample_at(data, 1000, INT64_MAX, 0x1010);
    sample_at(data, 2000, INT64_MAX, 0x1010);
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "64 bits");
}

TEST(the_limit_on_mappings)
{
    struct perf_data *data = started((struct perf_data){0});
    data->time = 0;
    for (uint64_t page = 0; page < 200000; page++)
        add_mapping(data, 0x10000 + page * 0x1000, 0x1000, 0, "//anon");
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "the limit of 200000 mappings");
}

TEST(the_files_of_a_folder_are_merged_by_time)
{
    enum { DIRECTORY = 24 };
    struct perf_data *data = started((struct perf_data){0}), first = *data, second = *data;
    first.records = second.records = (struct bytes){0};
    add_number(data, &data->features[DIRECTORY], 1, 8);
    output("mkdir perf.data");
    put_perf_data("perf.data/data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "copy the whole folder");

    for (uint64_t time = 1000; time < 4000; time++)
        sample_at(&first, time, 1, 0x1010);
    second.time = 3000;
    add_mapping(&second, 0x1000, 0x1000, 0, "/absent/c");
    put_bytes("perf.data/data.0", second.records.at, second.records.len);
    put_bytes("perf.data/data.1", first.records.at, first.records.len);
    assert_stacks("perf.data", "[a] 2000\n[c] 1000\n");
    assert_string_equal(warnings(), "");

    put_bytes("perf.data/data.1", first.records.at, first.records.len - 1);
    assert_stacks("perf.data", "[a] 2000\n[c] 999\n");
    assert_has(warnings(), "data.1: cut short");
}
