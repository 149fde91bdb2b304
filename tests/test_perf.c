/* Recordings that Linux perf made. Their expected figures are perf's own. */
#include "support/support.h"

#define RECORDED "$DATA/perf/"
#define PHOTOS "$SAMPLES/perf/perf.data"

/* Each line of the file has a name, its own samples, and its self and inclusive periods. */
static void assert_figures(const char *recording, const char *expected, double periods_in_a_unit)
{
    char *rest = slurp(expected, NULL);
    size_t checked = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line; checked++) {
        const char *name = strsep(&line, "\t");
        const pk_table *table = view("flat %s --no-inline --where=\"name = '%s'\"", recording, name);
        assert_near(sum(table, "samples"), strtod(line, &line), 0);
        assert_near(sum(table, "self") * periods_in_a_unit, strtod(line, &line), 1);
        if (pk_table_rows(table) == 1 && strcmp(rows(table, "inclusive"), "?\n") != 0)
            assert_near(sum(table, "inclusive") * periods_in_a_unit, strtod(line, &line), 1);
    }
    assert_true(checked >= 3);
}

static void assert_case(const char *name)
{
    assert_figures(format(RECORDED "%s/perf.data.xz", name), format(RECORDED "%s/expected.tsv", name), 1e9);
}

TEST(libraries_that_come_and_go)
{
    assert_case("dlopen");
    assert_string_equal(warnings(), "");
}

TEST(processes_that_fork_and_exec)
{
    assert_case("fork-exec");
}

TEST(a_return_address_belongs_to_the_call_before_it)
{
    assert_case("noreturn");
    assert_lacks(rows(view("flat " RECORDED "noreturn/perf.data.xz"), "name"), "never_called");
}

TEST(threads_have_their_last_names)
{
    assert_case("threads");
    assert_rows(view("flat " RECORDED "threads/perf.data.xz --by=thread --sort=tid:asc"), "tid|thread|samples",
                "23515|threads|43\n23522|decoder|84\n23523|decoder|84\n23524|io pool 2|70\n23525|serving|90\n");
}

TEST(costs_are_periods_and_events_stay_apart)
{
    assert_figures(RECORDED "two-events/perf.data.xz", RECORDED "two-events/expected.tsv", 1);
    assert_rows(view("info " RECORDED "two-events/perf.data.xz"), "metric|total|unit",
                "page-faults|25389|events\ncpu-clock|0.419419|seconds\n");
}

TEST(without_stacks_inclusive_is_unknown)
{
    assert_case("no-stacks");
    assert_rows(view("flat " RECORDED "no-stacks/perf.data.xz --top=1"), "inclusive", "?\n");
    assert_lacks(notes(), "broken");
}

TEST(a_pipe_and_compressed_records)
{
    assert_case("pipe");
    assert_figures(RECORDED "pipe/zstd.data.xz", RECORDED "pipe/zstd.tsv", 1e9);
    assert_string_equal(warnings(), "");
}

TEST(generated_code_is_named_by_its_map)
{
    assert_case("jit");
    output("xz -dc " RECORDED "jit/perf.data.xz >perf.data");
    assert_near(sum(view("flat perf.data --match=anon"), "samples"), 62 + 96, 0);
    assert_has(notes(), "perf-PID.map");
}

TEST(copied_stacks_are_unwound)
{
#ifndef HAVE_LIBDW
    skip();
#endif
    assert_case("dwarf");
    assert_lacks(notes(), "stacks are");
}

TEST(without_libdw_only_the_callers_are_lost)
{
#ifdef HAVE_LIBDW
    skip();
#endif
    const pk_table *table = view("flat " RECORDED "dwarf/perf.data.xz --no-inline");
    assert_has(notes(), "built without libdw");
    assert_row(table, "name|samples", "checksum", "113");
    assert_row(table, "name|samples", "main", "6");
    assert_lacks(rows(table, "name"), "handle_order"); /* which only calls */
#ifdef HAVE_LIBDWARF
    assert_has(row(table, "name|file", "checksum"), "orders.c");
#endif
}

TEST(a_killed_recording_gives_its_whole_samples)
{
    assert_case("killed");
    assert_has(warnings(), "the recording is unfinished");
}

TEST(stacks_at_the_kernels_limit_are_noted)
{
    assert_case("recursion");
    assert_has(notes(), "of the stacks are cut off at the kernel's limit of 127 frames");
    assert_lacks(notes(), "broken");
}

TEST(another_build_lends_no_names)
{
    assert_rows(
        view("flat " RECORDED "rebuilt/perf.data.xz " RECORDED "rebuilt/orders --where=\"object LIKE '%%orders'\""),
        "name", "[orders]\n");
    assert_has(warnings(), "another build");
}

TEST(standard_input_gives_the_same_rows)
{
    output("xz -dc " RECORDED "dwarf/perf.data.xz >perf.data");
    const char *program = RECORDED "dwarf/orders", *expected = output("profkit flat perf.data %s --csv", program);
    assert_string_equal(output("profkit flat - %s --csv <perf.data", program), expected);
    assert_string_equal(output("cat perf.data | profkit flat - %s --csv", program), expected);
    assert_has(complaint(1, "cat perf.data | TMPDIR=absent profkit flat -"), "unpack it to a file first");
}

TEST(symbols_alone_give_the_figures_that_debug_information_does)
{
    need_tools("objcopy");
    output("cp " PHOTOS " . && objcopy -I elf64-little --strip-debug $SAMPLES/perf/photos photos");
    const pk_table *by_symbols = view("flat perf.data");
    assert_lacks(rows(by_symbols, "name"), "weight");
    assert_rows(by_symbols, "name|self|inclusive", rows(view("flat " PHOTOS " --no-inline"), "name|self|inclusive"));
}

TEST(the_parts_of_a_recording_add_up)
{
    double early = sum(view("flat " PHOTOS " --during=,0.1"), "samples");
    double late = sum(view("flat " PHOTOS " --during=0.1,"), "samples");
    assert_true(early > 0 && late > 0);
    assert_near(early + late, sum(view("flat " PHOTOS), "samples"), 0);
}

TEST(during_is_never_ignored)
{
    assert_has(refusal(PK_ERROR_INPUT, "flat " PHOTOS " --during=60,70"), "no sample lies within --during 60,70");
    assert_has(refusal(PK_ERROR_USAGE, "flat " PHOTOS " --during=2,1"), "--during takes FROM,TO");
    assert_has(refusal(PK_ERROR_USAGE, "flat " PHOTOS " --during=2"), "--during takes FROM,TO");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --during=1,2"), "keeps no time for each sample");
    import(PHOTOS " --label=once");
    assert_has(refusal(PK_ERROR_USAGE, "flat @once --during=0,1"), "keeps no time for each sample");
}
