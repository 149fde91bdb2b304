/* The Callgrind format and its dialects. */
#include "support/support.h"

#define VALGRIND "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\nevents: Ir\n"

static pk_table *flat_of(const char *text, const char *options)
{
    put("in", text);
    return view("flat in --sort=name %s", options);
}

TEST(recorded_dialects)
{
    static const struct {
        const char *name, *flat, *arcs;
    } cases[] = {{"toggle-collect", "self|calls", "calls"},  {"recursion", "self|calls", "calls"},
                 {"cachegrind-new", "self", NULL},           {"xtree", "self", "inclusive"},
                 {"gperftools", "self", "inclusive"},        {"xdebug3-append", "self|calls", "calls"},
                 {"pyprof2calltree", "self|calls", "calls"}, {"ruby-prof", "self|calls", "calls"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *folder = format("$DATA/callgrind/%s", cases[i].name), *totals = format("%s/expected-totals.tsv", folder);
        char *first = strchr(slurp(totals, NULL), '\n') + 1;
        char *input = format("%s/callgrind.out --keep-contexts --metric='%s'", folder, strsep(&first, "\t"));
        assert_agrees(view("info %s/callgrind.out", folder), totals, "metric", "total", 0);
        assert_string_equal(warnings(), "");
        assert_agrees(view("flat %s", input), format("%s/expected-flat.tsv", folder), "name", cases[i].flat, 0);
        if (cases[i].arcs)
            assert_agrees(view("calls %s", input), format("%s/expected-arcs.tsv", folder), "caller|callee",
                          cases[i].arcs, 0);
    }
}

TEST(producers_that_do_not_count_calls)
{
    assert_row(view("flat $DATA/callgrind/gperftools/callgrind.out --where='calls IS NOT NULL'"), "name|self", "main",
               "no row");
    assert_rows(flat_of("events: cpu(ms)\nfn=a\n1 1\ncfn=b\ncalls=0 1\n1 5\nfn=b\n1 5\n", ""), "name|inclusive|calls",
                "a|6|?\nb|5|?\n");
}

TEST(a_function_is_its_object_file_and_name)
{
    put("in", "events: Ir\nob=(1) app\nfl=(1) a.c\nfn=(1) helper\n1 1\ncfi=(2) b.c\ncfn=(1)\ncalls=2 1\n1 20\n"
              "cob=(2) lib.so\ncfn=(1)\ncalls=3 1\n1 300\nfl=(2)\nfn=(1)\n1 20\nob=(2)\nfl=(1)\nfn=(1)\n1 300\n");
    assert_rows(view("flat in"), "object|file|self|inclusive|calls|cycle",
                "lib.so|a.c|300|300|3|?\napp|b.c|20|20|2|?\napp|a.c|1|321|0|?\n");
    assert_rows(view("flat in --by=object"), "object|self", "lib.so|300\napp|21\n");
    assert_rows(view("flat in --by=file"), "file|self", "a.c|301\nb.c|20\n");
}

TEST(inlined_code_stays_in_its_function)
{
    put("in",
        "events: Ir\nfl=a.c\nfn=f\n1 1\nfi=b.h\n7 20\ncfn=g\ncalls=1 9\n7 300\nfe=a.c\n2 4\nfl=b.h\nfn=g\n9 300\n");
    assert_rows(view("flat in"), "name|file|self|inclusive", "g|b.h|300|300\nf|a.c|25|325\n");
    assert_rows(view("flat in --by=line"), "name|file|line|self", "g|b.h|9|300\nf|b.h|7|20\nf|a.c|2|4\nf|a.c|1|1\n");
}

TEST(relative_positions_jumps_and_addresses)
{
    put("in", "positions: instr line\nevents: Ir\nfl=a.c\nfn=(1) f\n0x10 10 50\n+4 +2 40\njfi=(9) b.c\njfn=(2) g\n"
              "jump=3 +100 +100\n* *\njcnd=1/2 -4 -2\n* *\n+1 -1 30\nfl=(9)\nfn=(2)\n+1 * 20\n");
    assert_rows(view("flat in --by=line"), "name|file|line|self",
                "f|a.c|10|50\nf|a.c|12|40\nf|a.c|11|30\ng|b.c|11|20\n");
}

TEST(valgrinds_call_site_does_not_move_the_position)
{
    put("in", VALGRIND "fl=a.c\nfn=f\n10 9\ncfn=g\ncalls=0 50\n+3 7\n+1 8\nfn=g\n50 7\ntotals: 24\n");
    assert_rows(view("flat in --by=line"), "line|self", "10|9\n11|8\n50|7\n13|0\n");
}

TEST(parts_and_files_add_up_by_event_name)
{
    put("one", VALGRIND "fn=(1) f\n1 5\ntotals: 5\npart: 2\nevents: Ir\nfn=(1)\n1 6\ncfn=(2) g\ncalls=0 1\n1 "
                        "2\nfn=(2)\n1 2\ntotals: 8\n");
    put("two", "events: Dr Ir\nfn=(1) g\n1 7 100\n");
    put("empty", "");
    assert_rows(view("flat one empty two --metric=Ir"), "name|self|inclusive", "g|102|102\nf|11|13\n");
    assert_has(notes(), "empty");
    assert_string_equal(warnings(), "");
}

TEST(metrics)
{
    const char *text = "events: Zero A B\nevent: C = A + 10 * B : mixed\nfn=f\n1 0 3 2\nfn=g\n1 0 4\n";
    assert_rows(flat_of(text, ""), "self", "3\n4\n");
    assert_rows(flat_of(text, "--metric=B --where='self > 0'"), "name|self", "f|2\n");
    assert_rows(flat_of(text, "--metric=C"), "self", "23\n4\n");
    assert_has(refusal(PK_ERROR_USAGE, "flat in --metric=Zer"), "Zero");
}

TEST(numbers_of_every_length_in_decimal_and_hex)
{
    for (long long number = 7; number < 1000000000000000000; number = number * 10 + number % 7 + 1) {
        char *expected = format("%lld|%lld\n", 2 * number, number);
        assert_rows(
            flat_of(format("events: A\nfn=f\n1 %lld\n+1 %lld\ncfn=f\ncalls=%lld 1\n1 0\n", number, number, number), ""),
            "self|calls", expected);
        assert_rows(flat_of(format("events: A\nfn=f\n0x1\t0x%llx \n2  0x%llX\ncfn=f\ncalls=0x%llx 1\n1 0\n", number,
                                   number, number),
                            ""),
                    "self|calls", expected);
    }
    put("in", "events: A\nfn=f\n1 9223372036854775807\n1 9223372036854775807\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat in"), "64 bits");
}

#define F_OUTER "fn=f\n1 10\ncfn=g\ncalls=1 1\n1 80\n"
#define F_INNER "fn=f'2\n1 50\ncfn=f'2\ncalls=4 1\n1 900\n"
#define G_AND_MAIN "fn=g\n1 30\ncfn=f'2\ncalls=2 1\n1 50\nfn=main\n1 10\ncfn=f\ncalls=1 1\n1 90\n"

TEST(separated_recursion_folds_exactly_in_either_order)
{
    static const char *const orders[] = {VALGRIND F_OUTER F_INNER G_AND_MAIN "totals: 100\n",
                                         VALGRIND F_INNER G_AND_MAIN F_OUTER "totals: 100\n"};
    for (size_t i = 0; i < LENGTH_OF(orders); i++) {
        assert_rows(flat_of(orders[i], ""), "name|self|inclusive|calls|estimated",
                    "f|60|90|7|0\ng|30|80|1|0\nmain|10|100|0|0\n");
        assert_rows(view("calls in --sort=caller,callee"), "caller|callee|calls|inclusive",
                    "f|f|4|?\nf|g|1|80\ng|f|2|?\nmain|f|1|90\n");
        assert_row(view("flat in --keep-contexts"), "name|self|inclusive", "f'2", "50|50");
    }
}

TEST(recorded_recursion_has_its_true_shares)
{
    pk_table *flat = view("flat $DATA/callgrind/recursion/callgrind.out");
    assert_near(strtod(row(flat, "name|inclusive_percent", "blue"), NULL), 11.36, 0.01);
    assert_near(strtod(row(flat, "name|inclusive_percent", "green"), NULL), 11.33, 0.01);
    assert_rows(view("flat $DATA/callgrind/recursion/callgrind.out --keep-contexts --where='inclusive_percent > 100'"),
                "name", "");
}

TEST(caller_contexts_fold_but_other_apostrophes_stay)
{
    const char *body = "fn=f'a\n1 3\nfn=f'b\n1 4\ntotals: 7\n";
    assert_rows(flat_of(format(VALGRIND "%s", body), ""), "name|self|inclusive", "f|7|7\n");
    assert_rows(flat_of(format("events: ns\n%s", body), ""), "name", "f'a\nf'b\n");
}

TEST(an_unseparated_cycle_gives_lower_bounds)
{
    pk_table *flat = flat_of("events: Ir\nfn=main\n1 10\ncfn=a\ncalls=1 1\n1 90\nfn=a\n1 20\ncfn=b\ncalls=5 1\n1 400\n"
                             "fn=b\n1 30\ncfn=a\ncalls=4 1\n1 350\ncfn=c\ncalls=1 1\n1 40\nfn=c\n1 40\n",
                             "");
    /* The cycle is entered only through a, so all of its cost is a's. */
    assert_rows(flat, "name|inclusive|cycle|estimated", "a|90|1|0\nb|70|1|1\nc|40|?|0\nmain|100|?|0\n");
    assert_rows(view("calls in --sort=caller,callee"), "inclusive", "?\n?\n40\n90\n");
}

TEST(xdebug_2_and_lsprof)
{
    assert_rows(
        flat_of("version: 0.9.6\ncmd: a.php\npart: 1\n\nevents: Time Memory\n\nfl=lib.php\nfn=f\n3 10 -64\n\nfl=a.php\n"
                "fn={main}\n\nsummary: 15 36\n\n1 5 100\ncfn=f\ncalls=1 0 0\n2 10 -64\n",
                "--metric=Memory"),
        "name|file|self|inclusive", "f|lib.php|-64|-64\n{main}|a.php|100|36\n");
    assert_rows(flat_of("events: Ticks\nfi=a.py\nfn=f\n1 5\ncfn=g\ncfi=b.py\ncalls=1 1\n1 2\nfi=b.py\nfn=g\n1 2\n", ""),
                "name|file|inclusive", "f|a.py|7\ng|b.py|2\n");
}

TEST(a_cut_file_gives_its_whole_lines)
{
    assert_rows(flat_of(VALGRIND "summary: 100\nfn=f\n1 25\nfn=g\n1 7", ""), "name|self", "f|25\n");
    assert_has(warnings(), "75.0%");
    assert_rows(view("info in"), "format|complete|total", "callgrind|no|25\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat in --strict"), "incomplete");
    assert_rows(flat_of("events: A\nfn=g\n1 7", ""), "self", "7\n");
    assert_string_equal(warnings(), "");
}

TEST(damage_is_reported_with_its_line)
{
    flat_of(VALGRIND "fn=f\n1 25\ntotals: 30\n", "");
    assert_has(warnings(), "lost or damaged");
    assert_near(sum(flat_of("events: A\nfn=(4)\n1 5\n", ""), "self"), 5, 0);
    assert_has(warnings(), "in:2");
    flat_of("events: A\nfn=f\n1 5\nnovel=x\n", "");
    assert_has(warnings(), "novel=");
    assert_rows(flat_of("events: A\r\n\r\n\r\nfn=f\r\n\r\n1 5\r\n\r\nhello there\r\n2 0\r\n", ""), "name|self",
                "f|5\n");
    assert_has(warnings(), "in:8");
}

TEST(an_empty_profile_says_why)
{
    put("in", VALGRIND "totals: 0\n");
    struct outcome outcome = run("profkit flat in");
    assert_has(outcome.err, "nothing ran");
}

TEST(sparse_ids_and_names_built_of_ids)
{
    assert_rows(
        flat_of(
            VALGRIND
            "fn=(4000000000) f\n1 1\nfn=(5) g\n1 20\nfn=(4000000000)\n1 2\nfn=(9) (4000000000)'(5)\n1 4\ntotals: 27\n",
            "--keep-contexts"),
        "name|self", "f|3\nf'g|4\ng|20\n");
}

/* The reader remembers what short lines mean. Padded ones are parsed every time. */
TEST(repeated_short_lines_equal_padded_ones)
{
    char *body = repeat("10 1\n+2 20\n* 300\n-1 4\ncfn=g\ncalls=1 1\n+2 20\n10 1\n+2 2\n+2\n", 3);
    for (size_t padding = 0; padding <= 18; padding += 6) {
        put("in", format("events: A\nfl=a.c\nfn=f\n%sfn=g\n1 60\n",
                         replace(replace(body, "\n", format("%s\n", repeat(" ", padding))),
                                 format("cfn=g%s", repeat(" ", padding)), "cfn=g")));
        assert_rows(view("flat in --by=line --name=f"), "line|self", "12|966\n11|12\n10|6\n13|0\n");
        assert_row(view("flat in"), "name|self|inclusive", "f", "984|1044");
    }
}
