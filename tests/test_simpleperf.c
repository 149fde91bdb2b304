/* What simpleperf adds to perf.data: its own symbols, and its own records. */
#include "support/perf_data.h"

enum { FILES = 128, META_INFO = 129, FILES2 = 132 };
enum { KERNEL_FILE, ELF_FILE = 2, DEX_FILE, SYMBOL_MAP };

#define GAME "$SAMPLES/android/perf.data"
#define NO_OFFSET UINT64_MAX

/* A file with one symbol of 16 bytes. */
struct listed_file {
    const char *path, *name;
    uint32_t kind;
    uint64_t first_address, first_offset, start;
};

static void add_sized(const struct perf_data *data, struct bytes *to, struct bytes entry)
{
    add_number(data, to, entry.len, 4);
    add_bytes(to, entry.at, entry.len);
}

static void list_file(struct perf_data *data, struct listed_file file)
{
    struct bytes entry = {0};
    add_string(&entry, file.path);
    add_number(data, &entry, file.kind, 4);
    add_number(data, &entry, file.first_address, 8);
    add_number(data, &entry, 1, 4);
    add_number(data, &entry, file.start, 8);
    add_number(data, &entry, 16, 4);
    add_string(&entry, file.name);
    if (file.kind == ELF_FILE && file.first_offset != NO_OFFSET)
        add_number(data, &entry, file.first_offset, 8);
    add_sized(data, &data->features[FILES], entry);
}

static struct perf_data *started(const char *key, const char *value)
{
    struct perf_data *data = keep(calloc(1, sizeof *data), free);
    data->pid = data->tid = 10;
    data->time = 1000;
    add_string(&data->features[META_INFO], key);
    add_string(&data->features[META_INFO], value);
    return data;
}

TEST(each_kind_of_file_has_its_own_addresses)
{
    struct perf_data *data = started("app_package_name", "com.example");
    list_file(data, (struct listed_file){.path = "/new.so",
                                         .name = "_Z3newi",
                                         .kind = ELF_FILE,
                                         .first_address = 0x5000,
                                         .first_offset = 0x4000,
                                         .start = 0x5100});
    list_file(data, (struct listed_file){.path = "/old.so",
                                         .name = "old",
                                         .kind = ELF_FILE,
                                         .first_address = 0x700,
                                         .first_offset = NO_OFFSET,
                                         .start = 0x720});
    list_file(data, (struct listed_file){.path = "/base.vdex", .name = "App.run", .kind = DEX_FILE, .start = 0x230});
    list_file(data, (struct listed_file){.path = "/jit:1-2", .name = "App.hot", .kind = SYMBOL_MAP, .start = 0x40040});
    list_file(data, (struct listed_file){.path = "[kernel.kallsyms]", .name = "sys_read", .start = 0xFF000});
    add_mapping(data, 0x10000, 0x2000, 0x3000, "/new.so");
    add_mapping(data, 0x20000, 0x1000, 0x9000, "/old.so");
    add_mapping(data, 0x30000, 0x1000, 0x200, "/base.vdex");
    add_mapping(data, 0x40000, 0x1000, 0, "/jit:1-2");
    add_sample(data, 1, WORDS_OF(IN_KERNEL, 0xFF000, IN_USER, 0x11100, 0x20020, 0x30030, 0x40040, 0x11110));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[new.so];App.hot;App.run;old;new(int);sys_read 1\n");
    assert_row(view("flat perf.data"), "name|object", "App.hot", "[JIT]");
}

TEST(the_newer_list_of_files_is_protobuf)
{
    static const char file[] = "\x0A\x05/a.so\x10\x02\x18\x50\x22\x0A\x08\x60\x10\x10\x1A\x04work\x32\x02\x08\x40";
    struct perf_data *data = started("event_type_info", "task-clock,1,1");
    struct bytes entry = {0};
    add_bytes(&entry, file, sizeof file - 1);
    add_sized(data, &data->features[FILES2], entry);
    add_mapping(data, 0x1000, 0x1000, 0, "/a.so");
    add_sample(data, 5, WORDS_OF(IN_USER, 0x1050));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data --metric=task-clock", "work 5\n");

    data->features[FILES2].at[5] = 0x7F; /* the length of the path */
    put_perf_data("perf.data", data);
    assert_has(refusal(PK_ERROR_INPUT, "flat perf.data"), "the description of the recording is not whole");
}

TEST(the_kernels_symbols_come_in_pieces)
{
    enum { KERNEL_SYMBOLS = 32769, SPLIT = 32772, SPLIT_END };
    const char *symbols = "ff000 T first\nff100 t second\n";
    struct perf_data *data = started("trace_offcpu", "false"), whole = {0};
    struct bytes body = {0};
    add_sized(data, &body, (struct bytes){.at = format("%s", symbols), .len = strlen(symbols)});
    add_record(&whole, KERNEL_SYMBOLS, 0, body);
    add_record(data, SPLIT, 0, (struct bytes){.at = whole.records.at, .len = 20});
    add_record(data, SPLIT, 0, (struct bytes){.at = whole.records.at + 20, .len = whole.records.len - 20});
    add_record(data, SPLIT_END, 0, (struct bytes){0});
    add_sample(data, 1, WORDS_OF(IN_KERNEL, 0xFF0FF, 0xFF100));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "second;first 1\n");
}

TEST(without_switch_records_a_wait_lasts_until_the_next_sample)
{
    struct perf_data *data = started("trace_offcpu", "true");
    add_string(&data->features[META_INFO], "event_type_info");
    add_string(&data->features[META_INFO], "cpu-clock,1,0\nsched:sched_switch,2,91");
    data->event_count = 2;
    add_mapping(data, 0x1000, 0x1000, 0, "/a.so");
    data->event = 1;
    add_sample(data, 1, WORDS_OF(IN_USER, 0x1000));
    data->event = 0;
    data->time = 8000;
    add_sample(data, 250, WORDS_OF(IN_USER, 0x9000));
    put_perf_data("perf.data", data);
    assert_stacks("perf.data", "[unknown] 250\n");
    assert_stacks("perf.data --metric=off-cpu", "[a.so] 7000\n");
}

TEST(what_its_own_buffer_lost_is_a_warning)
{
    struct perf_data *data = started("record_stat", "sample_record_count=1,kernelspace_lost_records=1,"
                                                    "userspace_lost_samples=2,userspace_lost_non_samples=50");
    add_sample(data, 1, WORDS_OF(IN_USER, 0x1000));
    put_perf_data("perf.data", data);
    view("flat perf.data");
    assert_has(warnings(), "75.0% of the samples were lost");
    assert_has(warnings(), "-f 500");
}

TEST(names_need_no_binary_and_lines_do)
{
    output("cp " GAME " .");
    const char *expected = "Mesh::skin(Pose const&)|271\nWorld::step(float)|59\n";
    assert_rows(view("flat perf.data --top=2"), "name|samples", expected);
    assert_rows(view("flat " GAME " --top=2"), "name|samples", expected);
    assert_string_equal(warnings(), "");
    assert_string_equal(notes(), "");
}
