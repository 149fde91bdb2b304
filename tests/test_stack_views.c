/* The views of measured stacks: sums, threads, filters, the tree, lines, and the store. */
#include "support/support.h"

#define STACKS                                                                                                         \
    "main;parse;lex 40\n"                                                                                              \
    "main;parse 20\n"                                                                                                  \
    "main;walk;walk;walk;lex 10\n"                                                                                     \
    "main;walk;walk 25\n"                                                                                              \
    "idle 5\n"

/* As perf script prints them, with source lines: three threads of two processes, and periods that differ. */
#define SAMPLE(thread, period) thread " 1.000000: " period " cycles:\n"
#define FRAME(name, object, line) "\t1000 " name "+0x1 (" object ")\n  " line "\n"
#define INLINED(name, line) "\t1000 " name "+0x1\n  " line " (inlined)\n"
#define APP_FRAME(name, line) FRAME(name, "/bin/app", line)
/* clang-format off */
#define RECORDING                                                                                                      \
    SAMPLE("app 10/10", "50") FRAME("memcpy", "/lib/libc.so", "copy.S:9") APP_FRAME("main", "app.c:3") "\n"            \
    SAMPLE("app 10/10", "5") APP_FRAME("main", "app.c:3") "\n"                                                         \
    SAMPLE("Render 10/11", "20") INLINED("dot", "vec.h:2") APP_FRAME("draw", "app.c:12") "\n"                          \
    SAMPLE("Render 10/11", "10") APP_FRAME("draw", "app.c:13") APP_FRAME("draw", "app.c:14")                           \
                                 APP_FRAME("draw", "app.c:14") "\n"                                                    \
    SAMPLE("helper 20/20", "15") FRAME("memcpy", "/lib/libc.so", "copy.S:9") "\n"
/* clang-format on */

TEST(a_function_and_a_call_count_once_in_a_stack)
{
    put("in.folded", STACKS);
    assert_rows(view("flat in.folded"), "name|self|inclusive|calls|estimated",
                "lex|50|50|?|0\nwalk|25|35|?|0\nparse|20|60|?|0\nidle|5|5|?|0\nmain|0|95|?|0\n");
    assert_rows(view("calls in.folded"), "caller|callee|inclusive|calls",
                "main|parse|60|?\nparse|lex|40|?\nmain|walk|35|?\nwalk|walk|35|?\nwalk|lex|10|?\n");
}

TEST(the_tree)
{
    put("in.folded", STACKS);
    assert_rows(view("tree in.folded"), "depth|name|self|inclusive|estimated",
                "0|main|0|95|0\n1|parse|20|60|0\n2|lex|40|40|0\n1|walk|0|35|0\n2|walk|25|35|0\n3|walk|0|10|0\n"
                "4|lex|10|10|0\n0|idle|5|5|0\n");
    assert_rows(view("tree in.folded --name=lex"), "path", "main > parse > lex\nmain > walk > walk > walk > lex\n");
    assert_rows(view("tree in.folded --invert --depth=1"), "depth|name|inclusive",
                "0|lex|50\n1|parse|40\n1|walk|10\n0|walk|25\n1|walk|25\n0|parse|20\n1|main|20\n0|idle|5\n");
}

TEST(the_tree_on_a_screen_keeps_its_costliest_rows)
{
    put("in.folded", "main;run;a;x 50\nmain;run;b 30\nmain;run;c 12\nmain;run;d 8\n");
    const char *whole = output("profkit tree in.folded"), *cut = output("profkit tree in.folded --top 4");
    assert_has(whole, "↳ run\n");
    assert_has(whole, "├─ a\n");
    assert_has(whole, "│  ↳ x\n");
    assert_has(whole, "└─ d\n");
    assert_has(cut, "└─ 3 more (--all)\n");
    assert_lacks(cut, "─ b");
}

TEST(light_branches_are_not_opened_for_a_screen_and_change_no_figure)
{
    output("awk 'BEGIN { for (i = 1; i <= 300; i++) print \"main;f\" i \";leaf 1000\\nmain;f\" i \";g;h 1\" }' "
           ">in.folded");
    assert_string_equal(output("profkit tree in.folded --top 3"),
                        output("profkit tree in.folded --top 3 --fail-if 'depth > 9'"));
}

TEST(a_deep_stack_is_walked_without_recursion)
{
    put("in.folded", format("%sleaf 7\n", repeat("f;", 50000)));
    assert_row(view("flat in.folded"), "name|self|inclusive", "f", "0|7");
    assert_rows(view("tree in.folded --columns=depth,name --name=leaf"), "depth", "50000\n");
    assert_has(refusal(PK_ERROR_INPUT, "tree in.folded"), "--columns without path");
}

TEST(focus_and_ignore_keep_the_percentages_of_the_whole)
{
    put("in.folded", STACKS);
    assert_rows(view("flat in.folded --focus=walk"), "name|self|self_percent|inclusive",
                "walk|25|25|35\nlex|10|10|10\nmain|0|0|35\n");
    assert_rows(view("flat in.folded --focus=main --ignore=lex"), "name|self", "walk|25\nparse|20\nmain|0\n");
    assert_has(output("profkit flat in.folded --focus walk"), "35 of 100");
    assert_has(refusal(PK_ERROR_INPUT, "flat in.folded --focus=prase"), "did you mean 'parse'?");
    assert_has(refusal(PK_ERROR_INPUT, "flat in.folded --focus=idle --ignore=idle"), "no stack");
    view("flat " APP " --focus=parse");
    assert_has(warnings(), "not filtered");
}

TEST(hidden_frames_go_to_the_next_one_out)
{
    put("in.folded", STACKS);
    assert_rows(view("flat in.folded --hide='parse|idle'"), "name|self|inclusive",
                "lex|50|50\nwalk|25|35\nmain|20|95\n[hidden]|5|5\n");
    assert_rows(view("calls in.folded --hide=parse --name=lex"), "caller|inclusive", "main|40\nwalk|10\n");
    assert_rows(view("calls in.folded --hide=parse --name=lex --columns=indirect"), NULL, "1\n0\n");
    assert_rows(view("tree in.folded --hide=."), "name|self", "[hidden]|100\n");
}

TEST(threads_and_processes)
{
    put("in.txt", RECORDING);
    assert_rows(view("flat in.txt --by=thread"), "thread|tid|samples|self",
                "app|10|2|55\nRender|11|2|30\nhelper|20|1|15\n");
    assert_rows(view("flat in.txt --by=process"), "process|pid|samples|threads", "app|10|4|2\nhelper|20|1|1\n");
    assert_rows(view("flat in.txt --thread=Ren"), "name|self_percent|samples", "dot|20|1\ndraw|10|1\n");
    assert_rows(view("flat in.txt --thread=20"), "name|self", "memcpy|15\n");
    assert_rows(view("flat in.txt --pid=20"), "name|self", "memcpy|15\n");
    assert_has(output("profkit flat in.txt --thread Ren"), "1 of 3 threads");
    assert_has(refusal(PK_ERROR_INPUT, "flat in.txt --thread=Redner"), "did you mean 'Render'?");
    assert_has(refusal(PK_ERROR_INPUT, "flat in.txt --pid=7"), "--by process");
    assert_has(refusal(PK_ERROR_INPUT, "flat " APP " --thread=main"), "needs measured stacks");
}

TEST(samples_are_counted_and_not_worked_out_from_periods)
{
    put("in.txt", RECORDING);
    assert_row(view("flat in.txt"), "name|self|samples", "memcpy", "65|2");
    assert_has(notes(), "5 samples are too few");
    assert_row(view("flat in.txt --by=object"), "name|self|samples", "/lib/libc.so", "65|2");
}

TEST(lines_and_their_calls)
{
    put("in.txt", RECORDING);
    assert_rows(view("annotate in.txt --file=app.c --columns=line,self,callees,callee"), NULL,
                "3|5|50|memcpy\n12|0|20|dot\n13|10|0|?\n14|0|10|draw\n");
    assert_rows(view("annotate in.txt --file=app.c --no-inline --hide-object=libc --columns=line,self,callees"), NULL,
                "3|55|0\n12|20|0\n13|10|0\n14|0|10\n");
    assert_rows(view("flat in.txt --hide-file='[.][hS]$'"), "name|self", "main|55\ndraw|30\n[hidden]|15\n");
    assert_rows(view("calls in.txt --by=line"), "caller|line|callee|inclusive",
                "main|3|memcpy|50\ndraw|12|dot|20\ndraw|14|draw|10\n");
}

TEST(events_side_by_side)
{
#define COUNTED(period, event, name) "app 1/1 1.000000: " period " " event ":\n\t10 " name " (/app)\n\n"
    put("in.txt",
        COUNTED("100", "cycles:u", "f") COUNTED("250", "instructions:u", "f") COUNTED("30", "instructions:u", "g"));
    assert_rows(view("flat in.txt --also=instructions,IPC"), "name|self|instructions|IPC", "f|100|250|2.5\ng|0|30|?\n");
}

TEST(the_store_and_sql)
{
    put("in.txt", RECORDING);
    import("in.txt --label=one");
    assert_string_equal(rows(view("tree @one --invert"), NULL), rows(view("tree in.txt --invert"), NULL));
    assert_rows(view("flat @one --thread=Render --no-inline"), "name|self|samples", "draw|30|2\n");
    assert_rows(view("sql 'SELECT path, thread, samples, self FROM stacks WHERE pid = 10 ORDER BY self'"), NULL,
                "main|app|1|5\ndraw;draw;draw|Render|1|10\ndraw;dot|Render|1|20\nmain;memcpy|app|1|50\n");
    assert_rows(view("sql \"SELECT sum(self) FROM stacks WHERE id IN (SELECT stack FROM frames WHERE name = 'draw')\""),
                NULL, "30\n");
    assert_rows(view("sql 'SELECT thread, self FROM threads ORDER BY tid'"), NULL, "app|55\nRender|30\nhelper|15\n");
    assert_rows(view("sql 'SELECT self, callees, samples FROM lines WHERE line = 3'"), NULL, "5|50|1\n");
    assert_rows(view("sql \"SELECT samples FROM functions WHERE name = 'memcpy'\""), NULL, "2\n");
}

TEST(a_comparison_follows_the_filters)
{
    put("old.folded", STACKS);
    put("new.folded", STACKS "main;walk;lex 30\nmain;parse 9\n");
    assert_row(view("diff old.folded --to new.folded --focus=walk"), "name|old|new", "lex", "10|40");
    assert_row(view("diff old.folded --to new.folded --view=tree"), "name|old|new", "main > walk", "35|65");
}

TEST(a_small_change_is_within_sampling_error)
{
    put("old.folded", "main;a 600\nmain;b 400\n");
    put("new.folded", "main;a 610\nmain;b 600\n");
    const char *text = output("profkit diff old.folded new.folded");
    assert_has(text, "chance   a\n");
    assert_lacks(text, "chance   b\n");
}

TEST(the_page_has_its_tabs)
{
    put("in.txt", RECORDING);
    const char *page = document("report in.txt");
    static const char *const tables[] = {"functions", "calls", "stacks", "lines", "line_calls"};
    for (size_t i = 0; i < LENGTH_OF(tables); i++)
        assert_has(page, format("\"key\":\"%s\"", tables[i]));
    assert_lacks(page, "\"missing\":\"");
    assert_lacks(notes(), "inferred");
}
