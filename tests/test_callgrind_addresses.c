/* Names for the functions that a Callgrind file has only by address. */
#include "support/support.h"

#define DEBUGLINK "$DATA/gmon/debuglink/"

/* In that program, main calls parse, which calls itself. */
static void put_profile(const char *object)
{
    put("in", format("creator: callgrind-3.19.0\nevents: Ir\nob=%s\nfl=???\nfn=(1) 0x00000000000014b1\n0 10\n"
                     "cfn=(2) 0x0000000000001325\ncalls=2 0\n0 90\nfn=(2)\n0 60\ncfn=(3) 0x0000000000001325'2\n"
                     "calls=1 0\n0 30\nfn=(3)\n0 30\ntotals: 100\n",
                     object));
}

static void assert_named(const char *inputs)
{
    assert_rows(view("flat %s --strict", inputs), "name|self|inclusive|calls", "parse|90|90|3\nmain|10|100|0\n");
    assert_string_equal(notes(), "");
}

TEST(without_symbols_a_note_says_how_to_give_them)
{
    put_profile("/nowhere/program");
    assert_rows(view("flat in"), "name|self", "0x0000000000001325|90\n0x00000000000014b1|10\n");
    assert_has(notes(), "100.0% of its cost is in functions of program that have only an address");
}

TEST(a_debug_file_is_matched_by_name_if_the_binary_is_gone)
{
    put_profile("/nowhere/program");
    assert_named("in " DEBUGLINK "program.debug");
    assert_named("in --debug-dir=" DEBUGLINK);
}

TEST(the_binary_that_ran_supplies_the_build_id)
{
    output("mkdir bin symbols && cp " DEBUGLINK "program bin && touch -t 200101010000 bin/program");
    output("cp " DEBUGLINK "program.debug symbols/any-name");
    put_profile("bin/program");
    assert_named("in --debug-dir=symbols");
    assert_row(view("flat in $DATA/gmon/mismatch-rebuilt/program"), "name|self", "0x0000000000001325", "90");
    assert_has(notes(), "mismatch-rebuilt/program is not used");
    output("cp " DEBUGLINK "program.debug bin");
    assert_named("in");
}

TEST(a_binary_that_changed_after_the_run_lends_no_names)
{
    output("mkdir bin none && cp $DATA/gmon/x86_64-pie/program bin");
    put_profile("bin/program");
    output("touch -t 200101010000 in");
    assert_row(view("flat in --debug-dir=none"), "name|self", "0x0000000000001325", "90");
}

TEST(addresses_that_start_no_function_show_another_build)
{
    put_profile("/nowhere/program");
    assert_row(view("flat in $DATA/gmon/mismatch-rebuilt/program"), "name|self", "0x0000000000001325", "90");
    assert_has(warnings(), "another build");
}
