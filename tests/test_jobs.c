/* Reading traces on several threads. */
#include "support/support.h"
#include "support/traces.h"

enum { TRACES = 60 };

/* Sound traces of unlike lengths in several folders, among damaged ones and files of other kinds. */
static void put_build(void)
{
    char *sample = slurp("$SAMPLES/compile/trace.json", NULL);
    output("mkdir -p out/0 out/1 out/2");
    for (int i = 0; i < TRACES; i++) {
        char *events = event_json(1, "InstantiateClass", format("Box<%d>", i % 7), 10, 20 + i);
        put(format("out/%d/unit%d.json", i % 3, i), i % 10 ? trace_json(format("%d.cc", i), 1000, events) : sample);
        put(format("out/%d/unit%d.d", i % 3, i), "unit.o: unit.cc\n");
    }
    put_bytes("out/0/early-cut.json", sample, strlen(sample) / 2);
    put_bytes("out/1/late-cut.json", sample, strlen(sample) - 300);
    put("out/1/spaced.json", replace(sample, "{\"", "{ \""));
    put("out/2/empty.json", "");
    output("cd out/2 && gzip <unit20.json >whole.json.gz && head -c -6 whole.json.gz >cut.json.gz");
}

TEST(rows_and_messages_are_the_same_for_any_number_of_jobs)
{
    static const char *const requests[] = {"passes out --by detail", "passes out --by input", "build out --all",
                                           "info out", "passes out/1/*.json out/0 out/2/*.gz --by header"};
    put_build();
    for (size_t i = 0; i < LENGTH_OF(requests); i++) {
        char *alone = output("profkit %s --csv --jobs 1 2>&1", requests[i]);
        assert_has(alone, "early-cut.json: byte");
        assert_has(alone, "late-cut.json: byte");
        assert_has(alone, "cut.json.gz: the gzip stream is cut short");
        assert_string_equal(output("profkit %s --csv --jobs 2 2>&1", requests[i]), alone);
        assert_string_equal(output("profkit %s --csv --jobs 8 2>&1", requests[i]), alone);
    }
    assert_row(view("passes out --by=detail --jobs=8"), "detail|count", "Box<0>", "8");
}

TEST(a_refused_file_stops_the_load_at_its_turn)
{
    put_build();
    char *alone = complaint(1, "profkit passes out/0/*.json out/1/*.json --jobs 1");
    assert_has(alone, "early-cut.json: byte");
    assert_string_equal(complaint(1, "profkit passes out/0/*.json out/1/*.json --jobs 8"), alone);
    assert_has(complaint(2, "profkit passes out --jobs 0"), "jobs");
}

TEST(a_named_pipe_is_read_once)
{
    put_build();
    assert_string_equal(
        output("cat out/0/unit0.json | profkit passes out/1/unit1.json /dev/stdin out/2/unit2.json --csv --jobs 8"),
        output("profkit passes out/1/unit1.json out/0/unit0.json out/2/unit2.json --csv --jobs 1"));
}
