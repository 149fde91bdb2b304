/* A file that is cut at any byte is refused, or gives a warning, or has lost nothing; docs/bad-input.md lists the
 * places where a format cannot show a cut, and each has a function here. */
#include "specimens.h"

typedef bool hidden_fn(const struct specimen *specimen, struct span kept, const char *rows);

static void cut_everywhere(const struct specimen *specimen, struct span bytes, hidden_fn *hidden)
{
    struct verdict whole = verdict_on(specimen, bytes, "");
    assert_true(!whole.refusal && !whole.warned);
    for (struct span kept = {bytes.at, 0}; kept.len < bytes.len; kept.len++) {
        /* --strict stops before the figures are worked out, which is most of the time that this takes. */
        struct verdict cut = verdict_on(specimen, kept, kept.len % 16 ? "strict=1" : "");
        if (cut.refusal)
            assert_has(cut.refusal, kept.len || !specimen->companion ? specimen->name : "");
        else if (!cut.warned && strcmp(cut.rows, whole.rows) != 0 && !(hidden && hidden(specimen, kept, cut.rows)))
            fail_msg("%s, cut at byte %zu, passes for whole:\n%s", specimen->name, kept.len, cut.rows);
    }
}

static void cut_named(const char *name, hidden_fn *hidden)
{
    cut_everywhere(specimen_named(name), bytes_of(specimen_named(name)), hidden);
}

TEST(formats_that_show_every_cut)
{
    for (struct span names = span_of("callgrind/contexts.out llvm/timers.json gcc/report.txt memcheck/report.txt "
                                     "memcheck-xml/report.xml time-trace/report.json gradle/profile.html "
                                     "klib/library.klib perf/simpleperf.data "
                                     "gradle-trace/trace-log.txt kotlin-report/report.json"),
                     name;
         (name = span_word(&names)).len;)
        cut_named(format("%.*s", SPAN_SHOWN(name)), NULL);
}

static bool between_arcs(const struct specimen *specimen, struct span kept, const char *rows)
{
    enum { ARC_RECORD = 1 + 8 + 8 + 4, ARC_TAG = 1 };
    (void)rows;
    return (bytes_of(specimen).len - kept.len) % ARC_RECORD == 0 && *span_end(kept) == ARC_TAG;
}

TEST(gmon_hides_a_cut_between_records)
{
    cut_named("gmon/gmon.out", between_arcs);
}

static bool between_tables(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)specimen, (void)rows;
    const char *start = span_find_last(kept, "Total Execution Time: ");
    struct span table = start ? span_between(start + 1, span_end(kept)) : kept;
    return span_find(table, " Total\n") || span_ends(table, " Total");
}

TEST(llvm_hides_a_cut_between_tables)
{
    cut_named("llvm/report.txt", between_tables);
}

static bool between_snapshots(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)specimen, (void)rows;
    struct span rest = span_of(span_end(kept));
    span_take(&rest, "\n");
    return span_starts(rest, "#-----------\nsnapshot=");
}

TEST(massif_hides_a_cut_between_snapshots_and_dhat_none)
{
    cut_named("massif/massif.out", between_snapshots);
    cut_named("dhat/heap.json", NULL);
}

static bool after_the_last_sample(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)specimen, (void)rows;
    return span_find(kept, " 0.29 ") && !span_find(kept, "<spontaneous>");
}

TEST(gprof_hides_a_cut_between_its_last_sampled_row_and_its_graph)
{
    cut_named("gprof/report.txt", after_the_last_sample);
}

/* No half of a figure is ever taken: the rows are those of the whole lines. */
static bool as_if_at_a_line_end(const struct specimen *specimen, struct span kept, const char *rows)
{
    struct span before = kept, after = kept;
    while (before.len && span_end(before)[-1] != '\n')
        before.len--;
    after.len += strcspn(span_end(kept), "\n") + 1;
    return strcmp(rows, verdict_on(specimen, before, "").rows) == 0 ||
           strcmp(rows, verdict_on(specimen, after, "").rows) == 0;
}

TEST(a_phase_log_hides_a_cut_but_keeps_to_whole_lines)
{
    cut_everywhere(specimen_named("phases/build.log"),
                   span_of("> Task :app:linkDebug\nFrontend: 1234 msec\n\tInline: 567 msec\nLowering: 8901 msec\n"
                           "> Task :lib:linkDebug\nFrontend: 2345 msec\nBUILD SUCCESSFUL in 14s\n"),
                   as_if_at_a_line_end);
}

static bool at_a_line_end(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)specimen, (void)rows;
    return span_ends(kept, "\n");
}

TEST(a_ninja_log_hides_a_cut_between_lines)
{
    cut_named("ninja/names.ninja_log", at_a_line_end);
}

static bool is_empty(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)specimen, (void)rows;
    return !kept.len;
}

/* An empty file beside others is skipped with a note. */
TEST(a_ninja_graph_shows_every_cut)
{
    cut_named("ninja-graph/graph.dot", is_empty);
}

TEST(kotlin_reports_in_text_keep_to_whole_lines)
{
    cut_named("kotlin-report/report.txt", NULL);
    cut_named("kotlin-report/perf.log", as_if_at_a_line_end);
}

/* An editor may have taken away the last line end, so a cut shows only where it leaves a line that is not whole. */
static bool in_a_line_that_can_end_so(const struct specimen *specimen, struct span kept, const char *rows)
{
    (void)rows;
    struct span line = kept;
    for (const char *end; (end = span_find(line, "\n"));)
        line = span_between(end + 1, span_end(kept));
    if (strcmp(specimen->name, "folded/stacks.txt") == 0)
        return !line.len || is_digit(span_end(span_trim_end(line))[-1]) ||
               occurrences(format("%.*s", (int)kept.len, kept.at), "\n") == 0;
    if (strcmp(specimen->name, "perf-script/script.txt") == 0)
        return !span_trim(line).len || span_ends(line, ")") || !span_find(kept, ")");
    return span_find(line, "symbol") || !span_starts(line, "    ") || !span_trim(line).len;
}

TEST(stacks_hide_a_cut_only_where_a_line_of_text_can_end)
{
    cut_named("pprof/profile.pb", NULL);
    cut_named("folded/stacks.txt", in_a_line_that_can_end_so);
    cut_named("perf-script/script.txt", in_a_line_that_can_end_so);
    cut_named("report-sample/report.txt", in_a_line_that_can_end_so);
}

TEST(compression_shows_every_cut)
{
    const struct specimen *log = specimen_named("phases/build.log");
    struct span lines = span_of(repeat("Frontend: 1234 msec\nLowering: 8901 msec\n", 50));
    cut_everywhere(log, compressed(lines, "gzip"), NULL);
    cut_everywhere(log, compressed(lines, "xz"), NULL);
    cut_everywhere(log, compressed(lines, "zstd"), NULL);
}

TEST(no_changed_bit_of_a_gzip_stream_changes_a_figure_in_silence)
{
    const struct specimen *profile = specimen_named("callgrind/contexts.out");
    struct span packed = compressed(bytes_of(profile), "gzip");
    const char *whole = verdict_on(profile, packed, "").rows;
    for (size_t i = 0; i < packed.len; i++) {
        unsigned char *byte = (unsigned char *)packed.at + i, sound = *byte;
        *byte ^= (unsigned char)(1U << i % 8);
        struct verdict verdict = verdict_on(profile, packed, "");
        assert_true(verdict.refusal || verdict.warned || strcmp(verdict.rows, whole) == 0);
        *byte = sound;
    }
}

TEST(a_cut_binary_is_refused)
{
    const struct specimen binary = {"elf/program", FUZZ_CORPUS "/gmon/gmon.out", BINARY};
    cut_everywhere(&binary, bytes_of(&binary), NULL);
}
