/* What each producer of Callgrind's format means by it, and what is said of those that profkit does not know. */
#include "support/support.h"

#define RECORDED "$DATA/callgrind/"

static pk_table *flat_of(const char *text)
{
    put("in", text);
    return view("flat in --sort=name");
}

static double share_of(const pk_table *flat, const char *column, const char *name)
{
    return strtod(row(flat, format("name|%s", column), name), NULL);
}

/* The figures are those of stackprof's own tables. */
TEST(stackprof_has_samples_no_calls_and_self_costs_for_c_methods)
{
    pk_table *flat = view("flat " RECORDED "stackprof/c-methods.out --where='self > 0'");
    assert_rows(flat, "name|self|inclusive|calls",
                "Object#tally|241|253|?\nInteger#to_s|102|102|?\nArray#map|64|166|?\n(marking)|49|49|?\n"
                "Integer#^|12|12|?\nArray#sort|4|4|?\n(garbage collection)|1|51|?\n(sweeping)|1|1|?\n");
    assert_string_equal(warnings(), "");
    assert_rows(view("info " RECORDED "stackprof/c-methods.out"), "unit|total|complete", "samples|474|yes\n");
    assert_rows(view("flat " RECORDED "stackprof/recursion.out --where='self > 0' --strict"), "name|self",
                "Array#sort|15\nEnumerable#map|12\nInteger#to_s|5\nRange#each|3\n(sweeping)|2\n(marking)|1\n");
}

TEST(stackprof_files_add_up_and_show_a_cut_or_a_gap)
{
    assert_row(view("flat " RECORDED "stackprof/*.out"), "name|self", "Integer#to_s", "107");
    char *text = slurp(RECORDED "stackprof/c-methods.out", NULL);
    flat_of(replace(text, "totals: 474\n", ""));
    assert_has(warnings(), "without a 'totals:' line");
    assert_rows(flat_of("creator: stackprof\nevents: Instructions\nfn=f\n1 6\ntotals: 8\n"), "name|self_percent",
                "[not listed]|25\nf|75\n");
    assert_has(warnings(), "does not list every cost");
}

TEST(pprofile_measures_only_the_time_of_a_call)
{
    assert_rows(view("info " RECORDED "pprofile/traced.out"), "metric", "hits\nmicroseconds\n");
    assert_row(view("flat " RECORDED "pprofile/traced.out --metric=microseconds"), "name|inclusive|calls|estimated",
               "mid:6", "748632|1|0");
    pk_table *hits = view("flat " RECORDED "pprofile/traced.out");
    assert_near(share_of(hits, "inclusive_percent", "main:11"), 98.2, 0.1);
    assert_row(hits, "name|estimated", "main:11", "1");
}

TEST(pprofile_counts_samples_when_it_samples)
{
    assert_row(view("flat " RECORDED "pprofile/sampled.out"), "name|self|inclusive|calls|estimated", "main:11",
               "0|22|?|0");
}

TEST(no_break_spaces_from_a_page_are_blanks)
{
    assert_row(flat_of(replace(slurp(RECORDED "pprofile/sampled.out", NULL), " ", "\xC2\xA0")), "name|inclusive|calls",
               "main:11", "22|?");
}

TEST(rbspy_counts_no_calls)
{
    assert_rows(flat_of("creator: rbspy\nevents: Samples\nfn=a\n1 1\ncfn=b\ncalls=2 1\n1 5\nfn=b\n1 5\n"),
                "name|inclusive|calls", "a|6|?\nb|5|?\n");
}

/* Three fibers, one inside another and one that never ends, in a run of 7,419,202. */
TEST(xdebug_fibers_count_each_moment_once)
{
    pk_table *flat = view("flat " RECORDED "xdebug3-fibers/callgrind.out");
    assert_near(sum(flat, "self"), 7419202, 0.02 * 7419202);
    assert_near(share_of(flat, "self_percent", "work"), 99.5, 0.1);
    assert_near(share_of(flat, "inclusive_percent", "{main}"), 100, 0.1);
    assert_row(flat, "name|self|calls", "php::Fiber::suspend", "0|3");
    assert_row(flat, "name|estimated", "inner", "1");
    assert_has(notes(), "fibers");
    assert_string_equal(warnings(), "");
}

TEST(xdebug_processes_that_share_a_file_are_all_read_with_a_warning)
{
    assert_row(view("flat " RECORDED "xdebug3-fork/callgrind.out"), "name|self", "php::pcntl_wait", "17908960");
    assert_has(warnings(), "forked");
    assert_int_equal(occurrences(warnings(), "\n"), 1);
    flat_of("creator: xdebug 2.9.8\nevents: Time\nfn={main}\nsummary: 5\n1 5\nfn={main}\nsummary: 7\n1 7\n");
    assert_has(warnings(), "forked");
}

TEST(records_after_valgrinds_totals_are_not_dropped)
{
    assert_rows(flat_of("creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\ntotals: 5\nfn=g\n1 7\n"), "self", "5\n7\n");
    assert_has(warnings(), "in:6: the profile goes on after its end");
}

TEST(an_unknown_producers_totals_are_checked_without_talk_of_damage)
{
    static const char *const cases[][2] = {{"9", "does not list every cost"}, {"3", "count some work twice"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        flat_of(format("creator: novel\nevents: A\nfn=f\n1 5\ntotals: %s\n", cases[i][0]));
        assert_has(warnings(), "in:5: the costs add up to 5 A");
        assert_has(warnings(), cases[i][1]);
        assert_lacks(warnings(), "damaged");
    }
    flat_of("cmd: job\ncreator: novel\nevents: A\nfn=f\n1 5\nsummary: 9\n"); /* it starts as Cachegrind's do */
    assert_has(notes(), "does not list every cost");
    flat_of("cmd: job\nevents: A\nfn=f\n1 5\ntotals: 9\n");
    assert_has(warnings(), "does not list every cost");
    assert_rows(flat_of("creator: novel\nevents: A\ntotals: 5\nfn=f\n1 5\n"), "self", "5\n");
    assert_string_equal(warnings(), "");
}

TEST(an_unknown_producers_summary_gets_a_note_if_it_is_far_off)
{
    static const char profile[] = "creator: novel\nevents: A\nsummary: %s\nfn=f\n1 100\n";
    flat_of(replace(profile, "%s", "200"));
    assert_has(notes(), "its summary says 200");
    flat_of(replace(profile, "%s", "50"));
    assert_has(notes(), "counted twice");
    flat_of(replace(profile, "%s", "102"));
    assert_string_equal(notes(), "");
}

TEST(profkits_own_header_says_what_the_format_cannot)
{
    assert_rows(flat_of("creator: profkit-1.0\ndesc: Recursion: inner activations are marked '2\n"
                        "event: cpu_clock : cpu-clock (nanoseconds)\nevents: cpu_clock\nfn=it's\n1 1000000000\n"
                        "cfn=it's'2\ncalls=1 1\n1 500000000\nfn=it's'2\n1 500000000\ntotals: 1500000000\n"),
                "name|self|inclusive", "it's|1.5|1.5\n");
    assert_rows(view("info in"), "metric|unit", "cpu-clock|seconds\n");
}

static void put_thread(int pid, int thread, int cost)
{
    put(format("run%d-%d", pid, thread),
        format("creator: callgrind-3.19.0\npid: %d\npart: 1\nthread: %d\nevents: Ir\nfn=job\n1 %d\ntotals: %d\n", pid,
               thread, cost, cost));
}

TEST(the_threads_of_a_run_add_up_in_a_comparison)
{
    for (int thread = 1; thread <= 3; thread++) {
        put_thread(70, thread, 100);
        put_thread(71, thread, thread == 3 ? 1000 : 100);
    }
    assert_row(view("diff run70-* --to run71-*"), "name|change", "job", "900");
}
