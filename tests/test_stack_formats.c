/* The text of perf script and report-sample, pprof's format, and folded stacks. */
#include "support/support.h"

#include <math.h>

#define STACKS "$DATA/stacks/"
#define SEEDS SOURCE_DIR "/tests/fuzz/corpus/"

static char *folded(const char *request)
{
    return output("profkit export -q --to folded %s | LC_ALL=C sort", request);
}

/* The table beside an input has each function's costs in the recorder's unit. */
static void expect_costs(const char *folder, const char *input, double per_unit)
{
    pk_table *flat = view("flat " STACKS "%s/%s --strict", folder, input);
    char *rest = slurp(format(STACKS "%s/expected-flat.tsv", folder), NULL);
    size_t checked = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *name = strsep(&line, "\t");
        strsep(&line, "\t");
        double self = strtod(line, &line), inclusive = strtod(line, NULL), found_self = 0, found_inclusive = 0;
        for (size_t i = 0; i < pk_table_rows(flat); i++)
            if (strcmp(pk_table_text(flat, i, pk_table_column(flat, "name")), name) == 0) {
                found_self += pk_table_real(flat, i, pk_table_column(flat, "self"));
                found_inclusive += pk_table_real(flat, i, pk_table_column(flat, "inclusive"));
            }
        if (*name == '[')
            continue;
        assert_near(found_self * per_unit, self, 0.5);
        assert_near(isnan(found_inclusive) ? self : found_inclusive * per_unit, inclusive, 0.5);
        checked++;
    }
    assert_true(checked > 2);
}

TEST(real_recordings_have_their_tools_costs)
{
    expect_costs("script-default", "profile.txt.gz", 1e9);
    expect_costs("script-srcline", "profile.txt.gz", 1e9);
    expect_costs("script-no-period", "profile.txt.gz", 1);
    expect_costs("script-no-stacks", "profile.txt.gz", 1);
    expect_costs("go-cpu", "profile.pb.gz", 1e9);
    expect_costs("go-heap", "profile.pb.gz", 1);
}

TEST(perf_script_keeps_events_threads_and_objects_apart)
{
    const char *in = SEEDS "perf-script/script.txt";
    assert_rows(view("info %s", in), "metric|total|unit", "cpu-clock|0.004|seconds\npage-faults|16|events\n");
    assert_string_equal(folded(in), "main;[libc.so.6] 3000000\nmain;geo::nearest;square;asm_exc_page_fault 1000000\n");
    assert_string_equal(folded(format("%s --metric page-faults", in)), "main;load(char const*) 16\n");
    assert_has(folded(format("%s --no-inline", in)), "main;geo::nearest;asm_exc_page_fault 1000000\n");
    assert_row(view("flat %s", in), "name|object", "square", "/src/app");
    assert_rows(view("flat %s --by=thread", in), "thread|tid|samples", "app|70|1\nio pool 2|71|1\n");
    assert_rows(view("flat %s --by=process", in), "process|pid|samples", "app|70|2\n");
    assert_string_equal(folded(format("%s --during 0.25,2", in)), "main;[libc.so.6] 3000000\n");
}

TEST(any_of_perf_scripts_fields_can_be_missing)
{
    static const char *const headings[][2] = {
        {"a: b 12   345 [003]  10.000001:         70 cycles:u: ", "a: b 12|345|70\n"},
        {"job   344/345  10.000001: cycles: ", "job|345|1\n"},
        {"job   345 [003] U      10.000001:         70 cycles: ", "job|345|70\n"},
        {"job   345         70 cycles: ", "job|345|70\n"},
        {"job   345 cycles: ", "job|345|1\n"},
        {"job  10.000001:         70 ", "job|?|70\n"},
        {"job   345 [003]  10.000001: sched:sched_switch: prev_comm=job prev_pid=345 ==> next_comm=b", "job|345|1\n"},
        {":-1    -1 [003]  10.000001:         70 cpu/event=0x3c/: ", ":-1|?|70\n"},
    };
    for (size_t i = 0; i < LENGTH_OF(headings); i++) {
        put("in", format("%s\n\t  11c1 f (/app)\n\t  1250 main (/app)\n\n", headings[i][0]));
        assert_rows(view("flat in --by=thread --strict"), "thread|tid|self", headings[i][1]);
        assert_has(folded("in"), "main;f ");
    }
}

TEST(a_heading_can_lack_both_time_and_event)
{
    static const char *const headings[][2] = {
        {"job   345 ", "job|345|2\n"}, {"cycles: ", "[any thread]|?|2\n"}, {"", "[any thread]|?|2\n"}};
    for (size_t i = 0; i < LENGTH_OF(headings); i++) {
        put("in", repeat(format("%s\n\t            11c1 f\n\t            1250 main\n\n", headings[i][0]), 2));
        assert_rows(view("flat in --by=thread --strict"), "thread|tid|self", headings[i][1]);
        assert_string_equal(folded("in"), "main;f 2\n");
    }
}

/* Lines that start with a tab take a fast path, once they have been seen. */
TEST(frames_are_the_same_with_blanks_for_tabs)
{
    static const char *const folders[] = {"script-default", "script-srcline"};
    for (size_t i = 0; i < LENGTH_OF(folders); i++) {
        output("gzip -dc " STACKS "%s/profile.txt.gz | tee tabs | expand > blanks", folders[i]);
        assert_rows(view("flat blanks --by=line"), NULL, rows(view("flat tabs --by=line"), NULL));
        assert_string_equal(folded("blanks --no-inline"), folded("tabs --no-inline"));
    }
}

TEST(names_and_paths_can_hold_brackets_and_blanks)
{
    put("in", "app 1 1.0: 1 cycles:\n\t1 (*p).f(int (*)(char))+0x1f (/my dir/app (deleted))\n\t2 g (/a)b/lib.so+0x20)\n"
              "\t3 libx.so[+29c3f0] (/vendor/libx.so)\n\t4 [unknown] ([unknown])\n\n");
    assert_rows(view("flat in --sort=name"), "name|object",
                "(*p).f(int (*)(char))|/my dir/app (deleted)\n[libx.so]|/vendor/libx.so\n[unknown]|?\ng|/a)b/lib.so\n");
}

TEST(perf_script_without_stacks_has_no_inclusive_cost)
{
    put("in", "   dd 7  1.000001:  5 page-faults:     7f00000010a0      55d0000011c1 f+0x1 (/app)\n");
    assert_rows(view("flat in"), "name|self|inclusive", "f|5|?\n");
}

TEST(perf_scripts_source_lines_are_kept)
{
    pk_table *lines = view("flat " STACKS "script-srcline/profile.txt.gz --by=line --name=geo::square");
    assert_rows(lines, "file|line|self", "shapes.cpp|7|0.0501672\n");
}

TEST(a_cut_sample_is_left_out_with_a_warning)
{
    const char *whole = "app 1 1.0: 5 cycles:\n\t1 f (/app)\n\t2 main (/app)\n\n";
    put("in", format("%sapp 1 2.0: 9 cycles:\n\t1 f (/app)\n\t2 ma", whole));
    assert_near(sum(view("flat in"), "self"), 5, 0);
    assert_has(warnings(), "in:7: the file ends inside a sample");
    put("in", format("\t2 main (/app)\n\n%s", whole));
    assert_near(sum(view("flat in"), "self"), 5, 0);
    assert_has(warnings(), "in:1: these frames have no heading");
    put("in", format("%sapp 1 2.0: PERF_RECORD_LOST lost 3\n", whole));
    view("flat in");
    assert_has(warnings(), "lost");
    put("in", "nothing of the kind\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat in --format=perf-script"), "no whole sample");
}

/* The sample that left the CPU is printed after the switch that ends its wait. */
TEST(report_sample_keeps_time_off_the_cpu_apart)
{
    const char *in = SEEDS "report-sample/report.txt";
    assert_string_equal(folded(in), "Scene::draw(int);[libgpu.so] 250000\n");
    assert_string_equal(folded(format("%s --metric off-cpu", in)), "Scene::draw(int);nanosleep 30000000\n");
    assert_rows(view("flat %s --by=thread", in), "thread|tid", "Render 1|71\n");
}

TEST(folded_stacks_add_up_and_split_at_the_last_blank)
{
    put("in", "# made by hand\na;retry 2 30\na;b;b 5000000000\n\na;retry 2 1\n404 2");
    assert_rows(view("flat in --strict"), "name|self|inclusive",
                "b|5000000000|5000000000\nretry 2|31|31\n404|2|2\na|0|5000000031\n");
    put("in", "a;b 0.25\na;b 1.5\na 1\n");
    assert_rows(view("flat in"), "name|self|samples", "b|1.75|?\na|1|?\n");
    assert_string_equal(folded("in"), "a 1.000000000\na;b 1.750000000\n");
    put("whole", "a;b 2\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat in whole"), "another unit");
}

TEST(a_folded_comparison_has_two_metrics)
{
    put("in", "a;b 10 30\na;c 5 0\n");
    assert_string_equal(folded("in"), "a;b 30\n");
    assert_string_equal(folded("in --metric before"), "a;b 10\na;c 5\n");
}

TEST(a_folded_line_without_a_count_is_damage)
{
    put("in", "a;b 1\na;c 1\na;d\na;e 1\n");
    assert_near(sum(view("flat in"), "self"), 3, 0);
    assert_has(warnings(), "in:3: the line does not end in a count");
    put("in", "a;b 9223372036854775807\na;c 1\n");
    refusal(PK_ERROR_INPUT, "flat in");
    put("in", format("%sleaf 1\n", repeat("f;", 100001)));
    assert_has(refusal(PK_ERROR_INPUT, "flat in --format=folded"), "limit");
}

TEST(a_message_that_ends_in_a_number_is_no_stack)
{
    put("in", "==7== Invalid read of size 4\n");
    assert_rows(view("info in"), "format", "memcheck\n");
    put("in", "make: entering job 2; waiting for 3\n");
    refusal(PK_ERROR_INPUT, "flat in");
}

TEST(a_list_of_numbers_in_a_folder_is_no_profile)
{
    output("mkdir folder && cp " APP " folder && echo 'version 3' > folder/notes");
    assert_near(sum(view("flat folder"), "self"), 100, 0);
}

TEST(pprof_has_each_sample_type_with_the_default_first)
{
    assert_rows(view("info " STACKS "go-heap/profile.pb.gz"), "metric|total|unit",
                "inuse_space|4722021|bytes\nalloc_objects|15695|alloc_objects\nalloc_space|63957846|bytes\n"
                "inuse_objects|8711|inuse_objects\n");
    pk_table *flat = view("flat " STACKS "gperftools/profile.pb.gz");
    assert_near(sum(flat, "samples"), 378, 0);
    assert_near(sum(flat, "self"), 1.512, 1e-9);
    assert_has(rows(flat, "name"), "geo::Cloud::nearest(int) const\n"); /* the system name tells overloads apart */
}

/* Strings first, sparse ids, unpacked numbers, milliseconds, a negative value and a location without a name. */
static const char odd_pprof[] = "\x32\x00\x32\x04wall\x32\x0cmilliseconds\x32\x01"
                                "f\x32\x0c/no/libx.so."
                                "\x12\x06\x08\x63\x08\x07\x10\x05"
                                "\x12\x0d\x08\x07\x10\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                                "\x0a\x04\x08\x01\x10\x02"
                                "\x1a\x04\x08\x09\x28\x04"
                                "\x22\x06\x08\x63\x10\x09\x18\x40"
                                "\x22\x06\x08\x07\x22\x02\x08\x2a"
                                "\x2a\x04\x08\x2a\x10\x03";

TEST(pprof_in_any_order)
{
    put_bytes("in", odd_pprof, sizeof odd_pprof - 1);
    assert_rows(view("flat in"), "name|self|inclusive|samples", "[libx.so.]|0.005|0.005|?\nf|-0.002|0.003|?\n");
    assert_has(refusal(PK_ERROR_INPUT, "folded in"), "negative");
    put_bytes("in", odd_pprof, sizeof odd_pprof - 3);
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "in: byte 90: a field runs past the end");
    put_bytes("in", odd_pprof, sizeof odd_pprof - 7);
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "a function that is not there");
}

TEST(samples_without_periods_are_not_added_to_times)
{
    put("counts", "a 7 1.000000: cpu-clock:\n\t1000 f (/a)\n\n");
    put("times", "a 7 1.000000: 1000000 cpu-clock:\n\t1000 g (/a)\n\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat counts times"), "cpu-clock in seconds and an earlier input in samples");
    assert_has(refusal(PK_ERROR_INPUT, "flat times counts"), "cpu-clock in samples and an earlier input in seconds");
}

static char *reported_sample(const char *event, int milliseconds, const char *symbol)
{
    return format("sample:\n  event_type: %s\n  time: %d000000\n  event_count: 1000000\n  thread_id: 7\n"
                  "  vaddr_in_file: 10\n  file: /a\n  symbol: %s\n",
                  event, milliseconds, symbol);
}

TEST(a_wait_counts_as_far_as_it_lies_within_the_window)
{
    put("in",
        format("meta_info:\n  trace_offcpu: true\n%s%s%s", reported_sample("cpu-clock", 1000, "work"),
               reported_sample("sched:sched_switch", 1500, "sleep"), reported_sample("cpu-clock", 11000, "work")));
    assert_rows(view("flat in --metric=off-cpu"), "name|self", "sleep|9.5\n");
    assert_rows(view("flat in --metric=off-cpu --during=0,1"), "name|self", "sleep|0.5\n");
    assert_rows(view("flat in --metric=off-cpu --during=2,5"), "name|self", "sleep|3\n");
}

TEST(the_share_of_stacks_that_are_cut_off_is_of_those_within_the_window)
{
    char *samples = format("a 7 1.000000: 1000 cpu-clock:\n%s\n", repeat("\t1000 deep (/a)\n", 127));
    put("in", format("%s%s", repeat(samples, 20),
                     repeat("a 7 9.000000: 1000 cpu-clock:\n\t1000 f (/a)\n\t1001 main (/a)\n\n", 180)));
    view("flat in --during=0,1");
    assert_has(notes(), "100.0%");
    assert_lacks(notes(), "frame pointers");
}
