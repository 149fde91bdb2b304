/* The traces of clang, lld and rustc. */
#include "support/support.h"
#include "support/traces.h"

#define RECORDED "$DATA/time-trace/"

/* As clang 19 writes an include, with the keys in another order. */
static char *async_include(const char *header, int start_ms, int end_ms)
{
    return format("{\"name\":\"Source\",\"ph\":\"b\",\"id\":0,\"tid\":1,\"ts\":%d000,\"args\":{\"detail\":\"%s\"}},"
                  "{\"ph\":\"e\",\"id\":0,\"tid\":1,\"ts\":%d000,\"name\":\"Source\"},",
                  start_ms + 1, header, end_ms + 1);
}

static void put_build(void)
{
    output("mkdir -p out/sub && echo '[{\"file\": \"a.c\"}]' >out/compile_commands.json");
    put("out/a.json", trace_json("a.cc", 1000,
                                 format("%s%s%s%s", INCLUDE("/usr/include/c++/12/bits/regex.h", 30, 550),
                                        INCLUDE("/usr/include/c++/12/regex", 20, 600), INCLUDE("inc/big.h", 10, 700),
                                        event_json(1, "Frontend", "", 0, 800))));
    put("out/sub/b.json",
        trace_json("b.cc", 3000,
                   format("%s%s%s", INCLUDE("sub/../inc/big.h", 10, 100), event_json(1, "Frontend", "", 0, 200),
                          event_json(1, "Backend", "", 300, 2700))));
}

TEST(a_total_that_is_too_low_gives_way_to_the_events)
{
    pk_table *table = view("passes " RECORDED "clang23-includes.json");
    assert_row(table, "name|count|wall_s", "Source", "2|0.242917");
    assert_row(table, "name|count|wall_s", "Frontend", "1|0.251324");
    assert_row(table, "name|count|wall_s", "RunPass", "68|0.009967"); /* only the total has the short ones */
    assert_row(table, "name|percent", "ExecuteCompiler", "100");
    put("in", trace_json("a.cc", 1000, format("%s%s", async_include("b.h", 200, 300), async_include("a.h", 100, 500))));
    assert_row(view("passes in"), "name|count|wall_s", "Source", "1|0.4");
    assert_rows(view("passes in --by=detail"), "name|detail|wall_s", "Source|a.h|0.4\nSource|b.h|0.1\n");
    assert_has(refusal(PK_ERROR_INPUT, "passes " BUILD_LOG " --by=detail"), "-ftime-trace");
}

TEST(an_event_inside_its_twin_counts_once)
{
    assert_row(view("passes " RECORDED "clang14-self-include.json --by=detail"), "detail|count|wall_s", "./table.h",
               "1|0.07565");
    assert_row(view("passes " RECORDED "clang14-self-include.json --by=header"), "header|count|wall_s", "./table.h",
               "1|0.07565");
}

TEST(a_header_is_one_row_however_it_is_spelt)
{
    static const char *const spellings[][3] = {{"/s/net/../inc/a.h", "/s/ui/./../inc//a.h", "/s/inc/a.h|2\n"},
                                               {"./inc/a.h", "inc/a.h", "./inc/a.h|2\n"},
                                               {"inc/a.h", "./x/../inc/a.h", "inc/a.h|2\n"},
                                               {"C:\\\\s\\\\x\\\\..\\\\a.h", "C:/s/a.h", "C:/s/a.h|2\n"},
                                               {"../../a.h", "../x/../../a.h", "../../a.h|2\n"}};
    for (size_t i = 0; i < LENGTH_OF(spellings); i++) {
        put("a", trace_json("a.cc", 100, INCLUDE(spellings[i][0], 0, 50)));
        put("b", trace_json("b.cc", 100, INCLUDE(spellings[i][1], 0, 50)));
        assert_rows(view("passes a b --by=detail"), "detail|count", spellings[i][2]);
    }
}

TEST(a_function_has_its_time_in_the_optimiser)
{
    assert_rows(
        view("passes " RECORDED "clang23-recursive-template.json.gz --by=detail --match='^(g|int h)\\b' --top=1"),
        "name|detail", "Optimizer|int h<6>(int)\n");
}

TEST(time_in_threads_is_not_time_by_the_clock)
{
    char *screen = output("profkit passes " RECORDED "lld14-thinlto.json.gz");
    assert_has(screen, "1.34 s wall");
    assert_int_equal(occurrences(screen, "wall"), 1);
    assert_rows(view("passes " RECORDED "lld14-thinlto.json.gz --where='percent > 100'"), "name", "");
    assert_has(notes(), "several threads");
    pk_table *tree = view("build " RECORDED "lld14-thinlto.json.gz");
    assert_near(sum(tree, "self_ms"), 1341.584, 0.001);
    assert_has(rows(tree, "path"), "ExecuteLinker > Link > LTO > OptModule > f3_0\n");
}

TEST(a_trace_without_a_root_lasts_from_its_first_event_to_its_last)
{
    put("in", format("{\"traceEvents\":[%s%s{\"ph\":\"X\",\"ts\":0,\"dur\":700000,\"name\":\"Total GVNPass\"},"
                     "{\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"rustc\"}}]}",
                     event_json(4, "GVNPass", "", 0, 300), event_json(5, "GVNPass", "", 600, 400)));
    assert_rows(view("info in"), "total", "1\n");
    assert_rows(view("build in"), "path|total_ms", "rustc|1000\nrustc > GVNPass|700\nrustc > [other]|300\n");
}

TEST(the_includes_that_a_user_can_cut_come_first)
{
    put_build();
    assert_rows(view("passes out --by=include"), "includer|header|count|wall_s|self_s",
                "a.cc|inc/big.h|1|0.7|0.1\n"
                "inc/big.h|/usr/include/c++/12/regex|1|0.6|0.05\n"
                "b.cc|inc/big.h|1|0.1|0.1\n"
                "/usr/include/c++/12/regex|/usr/include/c++/12/bits/regex.h|1|0.55|0.55\n");
    pk_table *headers = view("passes out --by=header");
    assert_row(headers, "header|includer|includers|count|wall_s|self_s", "inc/big.h", "a.cc|2|2|0.8|0.2");
    assert_row(headers, "header|chain", "/usr/include/c++/12/regex", "a.cc > big.h > regex");
}

TEST(an_include_that_outlasts_a_declaration_is_no_part_of_it)
{
    put("in", trace_json("a.cc", 1000,
                         format("%s%s", event_json(1, "ParseClass", "A", 100, 110), async_include("a.h", 200, 700))));
    assert_rows(view("build in --where=\"kind IN ('class', 'header')\""), "path|total_ms",
                "ExecuteCompiler > a.h|500\nExecuteCompiler > A|100\n");
}

TEST(the_instances_of_a_template_are_one_set)
{
    assert_rows(view("passes " RECORDED "clang23-recursive-template.json.gz --by=template"), "name|count|wall_s",
                "h<$>|36|0.012762\n");
    static const char *const names[][2] = {
        {"std::vector<std::pair<int, A>>::emplace<int>", "std::vector<$>::emplace<$>"},
        {"std::operator<<<std::char_traits<char>>", "std::operator<<<$>"},
        {"std::operator<<int>", "std::operator<<$>"},
        {"P<int>::operator->", "P<$>::operator->"},
        {"S<int>::operator<<", "S<$>::operator<<"},
        {"f<(1 > 2), '>', auto (int) -> int>", "f<$>"},
    };
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        put("in", trace_json("a.cc", 100, INSTANCE(names[i][0], 0, 50)));
        assert_rows(view("passes in --by=template"), "name", format("%s\n", names[i][1]));
    }
    put("in",
        trace_json("a.cc", 100,
                   format("%s%s%s", INSTANCE("f<1>", 20, 10), INSTANCE("g<1>", 10, 30), INSTANCE("f<2>", 0, 50))));
    assert_rows(view("passes in --by=template"), "name|count|wall_s|self_s", "f<$>|2|0.05|0.03\ng<$>|1|0.03|0.02\n");
}

TEST(files_are_set_against_passes_and_details)
{
    put_build();
    assert_rows(view("passes out --by=input --columns=input,wall_s,percent,frontend_s,backend_s"), NULL,
                "out/sub/b.json|3|75|0.2|2.7\nout/a.json|1|25|0.8|?\n");
    assert_string_equal(warnings(), "");
    assert_rows(view("passes out --by=detail --input=sub/"), "detail|wall_s|percent", "inc/big.h|0.1|3.33333\n");
    import("out --label=all");
    assert_rows(view("passes @all --input=a.json --name=Frontend"), "wall_s", "0.8\n");
    assert_rows(view("sql \"SELECT input, wall_s FROM input_details WHERE detail = 'inc/big.h' ORDER BY 1\""), NULL,
                "out/a.json|0.7\nout/sub/b.json|0.1\n");
    assert_rows(view("sql \"SELECT count, wall_s FROM details WHERE detail = 'inc/big.h'\""), NULL, "2|0.8\n");
    assert_rows(view("sql \"SELECT includer FROM includes WHERE header LIKE '%%regex'\""), NULL, "inc/big.h\n");
}

TEST(the_tree_follows_a_trace_down_to_its_details)
{
    put_build();
    pk_table *tree = view("build out " RECORDED "clang23-recursive-template.json.gz");
    assert_row(tree, "path|kind|count|total_ms", "ExecuteCompiler > Frontend > inc/big.h", "header|2|800");
    assert_row(tree, "path|count", "ExecuteCompiler > Frontend", "3");
    assert_has(rows(tree, "path"), "Frontend > PerformPendingInstantiations > h<40> > h<39>\n");
    assert_has(rows(tree, "path"), "Backend > Optimizer > int h<6>(int) > ");
    assert_near(sum(tree, "self_ms"), 5744.549, 0.001);
    assert_has(document("graph out"), "regex");
    assert_has(output("profkit export --to folded out"), "ExecuteCompiler;Frontend;inc/big.h;");
}

TEST(traces_of_different_sources_are_no_repetitions)
{
    put("a", trace_json("a.cc", 1000, ""));
    put("b", trace_json("b.cc", 1000, ""));
    put("slow", trace_json("b.cc", 3000, ""));
    assert_row(view("diff a b --to a slow"), "name|old|new", "[total]", "2|4");
}

TEST(a_damaged_trace_in_a_directory_is_named)
{
    put_build();
    put_bytes("out/cut.json", slurp("out/a.json", NULL), 150);
    assert_row(view("passes out --by=detail"), "detail|count|wall_s", "inc/big.h", "2|0.8");
    assert_has(warnings(), "out/cut.json");
    assert_has(warnings(), "byte");
}

/* A blank after each brace keeps an event off the fast path, as an escape does. */
TEST(an_object_may_come_before_the_events)
{
    put("usual", trace_json("a.cc", 20, ""));
    put("other", replace(slurp("usual", NULL), "{\"traceEvents", "{\"otherData\":{\"v\":{}},\"traceEvents"));
    assert_rows(view("passes other"), NULL, rows(view("passes usual"), NULL));
}

TEST(the_fast_path_reads_what_the_parser_does)
{
    char *trace = replace(slurp("$SAMPLES/compile/trace.json", NULL), "basic_string.h", "a},{\\\"\\u00e9.h");
    put("compact", trace);
    put("spaced", replace(trace, "{\"", "{ \""));
    assert_rows(view("passes compact --by=detail"), NULL, rows(view("passes spaced --by=detail"), NULL));
    assert_has(rows(view("build compact"), "name"), "a},{\"é.h\n");
    assert_rows(view("build compact"), NULL, rows(view("build spaced"), NULL));
    put("damaged", replace(trace, "stl_tree.h", "stl\ttree.h"));
    assert_has(refusal(PK_ERROR_INPUT, "passes damaged"), format("byte %td:", strstr(trace, "stl_tree.h") - trace + 3));
}

/* A number of 1 to 15 digits, by `seed`. */
static long long number_of_any_length(size_t seed)
{
    long long number = 1 + (long long)(seed % 8);
    for (size_t digit = 0; digit < seed % 15; digit++)
        number = 10 * number + (long long)((seed + 3 * digit) % 10);
    return number;
}

static char *event_in_any_form(size_t seed, const char *detail)
{
    long long start = number_of_any_length(seed), length = number_of_any_length(seed / 3);
    const char *ids = format("{\"pid\":7,\"tid\":%zu,", seed % 2),
               *about = format(",\"args\":{\"detail\":\"%s\"}", detail);
    if (seed % 4 == 0)
        return format("%s\"ts\":%lld,\"ph\":\"X\",\"dur\":%lld,\"name\":\"ParseClass\"%s},", ids, start, length, about);
    if (seed % 4 == 1)
        return format("%s\"ph\":\"X\",\"ts\":%lld,\"dur\":%lld,\"name\":\"DebugType\"%s},", ids, start, length, about);
    if (seed % 4 == 2)
        return format("%s\"ts\":%lld,\"cat\":\"Source\",\"ph\":\"b\",\"id\":0,\"name\":\"Source\"%s},"
                      "%s\"ts\":%lld,\"cat\":\"Source\",\"ph\":\"e\",\"id\":0,\"name\":\"Source\"},",
                      ids, start, about, ids, start + length);
    return format("%s\"ph\":\"X\",\"ts\":0,\"dur\":%lld,\"name\":\"Total %s\",\"args\":{\"count\":%zu,\"avg ms\":0}},",
                  ids, length, detail, seed);
}

/* The trace is longer than a block, so that some of its events are cut in two. */
TEST(the_fast_path_reads_values_of_any_length_as_the_parser_does)
{
    static const char *const ends[] = {"", "é", "\\\"", "\\\\", "/:!#[]", "},{.", "\x7F"};
    char *events = "";
    for (size_t i = 0; i < 700; i++)
        events = format("%s%s", events, event_in_any_form(i, format("%s%zu%s", repeat("x", i % 23), i, ends[i % 7])));
    put("compact", trace_json("a.cc", 2000000, events));
    put("spaced", replace(slurp("compact", NULL), "{\"", "{ \""));
    assert_int_equal(pk_table_rows(view("passes compact --by=detail")), 525);
    const char *const views[] = {"passes %s", "passes %s --by=detail", "build %s"};
    for (size_t i = 0; i < LENGTH_OF(views); i++)
        assert_string_equal(render(view("%s", replace(views[i], "%s", "compact")), "csv", ""),
                            render(view("%s", replace(views[i], "%s", "spaced")), "csv", ""));
}

/* The second order is too far from LLVM's for sorting by insertion. */
TEST(the_order_of_events_does_not_matter)
{
    char *rising = "", *falling = "";
    for (int i = 0; i < 400; i++) {
        char *pair = format("%s%s", event_json(1, "ParseClass", format("Inner%d", i % 3), 10 * i + 2, 3),
                            event_json(1, "InstantiateClass", "Outer", 10 * i + 1, 8));
        rising = format("%s%s", rising, pair);
        falling = format("%s%s", pair, falling);
    }
    put("rising", trace_json("a.cc", 5000, rising));
    put("falling", trace_json("a.cc", 5000, falling));
    assert_row(view("passes falling --by=detail"), "detail|count|wall_s", "Outer", "400|3.2");
    assert_rows(view("build falling"), "name|total_ms|self_ms", rows(view("build rising"), "name|total_ms|self_ms"));
}

TEST(with_no_input_the_error_says_to_name_the_directory)
{
    assert_lacks(complaint(1, "profkit passes"), "name the directory");
    put_build();
    assert_has(complaint(1, "profkit passes"), "name the directory");
}
