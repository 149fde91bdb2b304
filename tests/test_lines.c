/* From a function to its lines in a profile of calls: what they call, hidden code, bounds, and further events. */
#include "support/support.h"

/* main inlines a line of vector's twice, and calls into libc from its own code and from the inlined. */
#define LIBRARIES                                                                                                      \
    "events: Ir\nob=app\nfl=app.c\nfn=main\n1 1\n2 2\n"                                                                \
    "fi=/usr/include/vector\n100 10\ncob=libc.so\ncfi=malloc.c\ncfn=malloc\ncalls=1 7\n101 30\n"                       \
    "fe=app.c\n3 3\ncob=libc.so\ncfi=malloc.c\ncfn=malloc\ncalls=1 7\n3 20\n"                                          \
    "fi=/usr/include/vector\n100 4\n"                                                                                  \
    "fe=app.c\ncob=libc.so\ncfi=sort.c\ncfn=qsort\ncalls=1 1\n4 30\n"                                                  \
    "fn=compare\n9 22\n"                                                                                               \
    "ob=libc.so\nfl=malloc.c\nfn=malloc\n7 50\n"                                                                       \
    "fl=sort.c\nfn=qsort\n1 8\ncob=app\ncfi=app.c\ncfn=compare\ncalls=5 9\n2 22\n"

/* run and call each have the other on the stack several times, so their figures pass the total of 100. */
#define CYCLE                                                                                                          \
    "events: Ir\nfl=vm.c\nfn=main\n1 20\ncfn=run\ncalls=1 5\n2 80\n"                                                   \
    "fn=run\n5 50\ncfn=call\ncalls=9 8\n6 170\ncfn=add\ncalls=4 12\n7 10\n"                                            \
    "fn=call\n8 20\ncfn=run\ncalls=8 5\n9 60\nfn=add\n12 10\n"

#define CACHE                                                                                                          \
    "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim\nfl=a.c\n"                                           \
    "fn=hot\n1 1000 100 100 1 2 0 0 0 0 50 5 0 0\nfn=missing\n2 500 300 100 0 80 20 0 9 1\n"

TEST(a_line_shows_what_its_calls_cost)
{
    assert_rows(view("annotate " APP " --name=main --columns=line,self,callees,callee,estimated"), NULL,
                "1|10|0|?|0\n2|0|70|parse|0\n3|0|20|emit|0\n");
    assert_rows(view("flat " APP " --by=line --name=parse --columns=line,self,callees,callee"), NULL,
                "10|30|0|?\n11|0|40|lex\n");
    assert_rows(view("calls " APP " --by=line --name=lex"), "caller|line|calls|inclusive",
                "parse|11|8|40\nemit|21|2|10\n");
    assert_has(output("profkit annotate " APP), "→ 70.0% parse");
    assert_rows(view("sql 'SELECT line, callees FROM lines WHERE callees > 30 ORDER BY line' " APP), NULL,
                "2|70\n11|40\n");
}

TEST(a_picked_file_or_function_ranks_its_lines_with_their_calls)
{
    assert_rows(view("annotate " APP " --top=1"), "line", "30\n");
    assert_rows(view("annotate " APP " --top=1 --name=main"), "line", "2\n");
    assert_has(output("profkit annotate " APP " src/app.c --top 1 --csv"), "app.c,2,");
    assert_has(refusal(PK_ERROR_INPUT, "annotate " APP " --file=pp.c"), "did you mean 'app.c'?");
}

TEST(a_shared_line_has_the_figures_of_the_functions_picked)
{
    put("in", "events: Ir\nfl=t.h\nfn=void f<int>(int)\n1 7\nfn=g()\n1 90\n");
    assert_rows(view("annotate in"), "self|name", "97|g()\n");
    assert_rows(view("annotate in --name=f"), "self|name", "7|void f<int>(int)\n");
}

TEST(a_profile_without_the_lines_of_calls_gives_them_as_unknown)
{
    put("in", "events: Ir\nfl=a.c\nfn=f\n1 7\n");
    assert_rows(view("annotate in --columns=self,callees"), NULL, "7|?\n");
}

TEST(hidden_code_goes_to_the_line_that_led_there)
{
    put("in", LIBRARIES);
    assert_rows(view("annotate in --hide-object=libc --file=app.c --columns=line,self,callees"), NULL,
                "1|1|0\n2|2|0\n3|23|0\n4|8|22\n9|22|0\n");
    pk_table *mine = view("annotate in --hide-object=libc --hide-file=^/usr/ --columns=file,line,self,estimated");
    assert_rows(mine, NULL, "app.c|1|1|0\napp.c|2|42|1\napp.c|3|27|1\napp.c|4|8|1\napp.c|9|22|0\n");
    assert_rows(view("flat in --hide-file='malloc|sort'"), "name|self", "main|78\ncompare|22\n");
}

TEST(a_table_without_marks_gets_a_note_of_its_guesses)
{
    put("in", LIBRARIES);
    view("annotate in --hide-file=^/usr/");
    assert_has(notes(), "by a guess");
    view("flat in --by=line --hide-file=^/usr/");
    assert_has(notes(), "by a guess");
    view("flat in --by=line --hide=malloc");
    assert_lacks(notes(), "by a guess");
}

TEST(own_lines_that_were_inlined_into_hidden_code_stay)
{
    put("in", "events: Ir\nfl=a.c\nfn=main\n1 1\ncfi=/usr/algo\ncfn=sort\ncalls=1 50\n2 99\n"
              "fl=/usr/algo\nfn=sort\n50 9\ncfi=/usr/str.c\ncfn=cmp\ncalls=1 7\n51 5\n"
              "fi=a.c\n4 60\ncfi=/usr/str.c\ncfn=cmp\ncalls=5 7\n4 25\nfl=/usr/str.c\nfn=cmp\n7 30\n");
    assert_rows(view("annotate in --hide-file=^/usr --columns=line,self,callees"), NULL, "1|1|0\n2|14|85\n4|85|0\n");
    assert_rows(view("flat in --by=line --hide-file=^/usr"), "line|self", "4|85\n2|14\n1|1\n");
    assert_rows(view("flat in --hide-file=^/usr"), "name|self", "main|100\n");
    assert_rows(view("annotate in --hide-file=^/usr --hide=sort"), "line|self", "1|1\n2|99\n");
}

TEST(a_nameless_stub_is_hidden_with_the_library_that_it_leads_to)
{
    assert_rows(view("annotate " WORDS "callgrind.out --hide-object=libc --name=Index::add --where='line = 61' "
                     "--context=0 --columns=callees,estimated"),
                NULL, "0|0\n");
}

TEST(hiding_loses_no_cost_of_any_line)
{
    static const char *const options[] = {"--hide-object=libc", "--hide-file=/usr/", "--hide=Index", "--hide-file=."};
    double total = sum(view("flat " WORDS "callgrind.out"), "self");
    for (size_t i = 0; i < LENGTH_OF(options); i++)
        assert_near(sum(view("flat " WORDS "callgrind.out --by=line %s", options[i]), "self"), total, 0);
}

TEST(a_pattern_that_matches_nothing_says_so)
{
    put("in", LIBRARIES);
    view("flat in --hide=maloc --hide-object=libz --hide-file=nowhere");
    assert_has(notes(), "--hide 'maloc' matches no function; did you mean 'malloc'?");
    assert_has(notes(), "matches no executable or library; did you mean 'libc'?");
    assert_has(notes(), "--hide-file 'nowhere' matches no source file\n");
    view("flat in --name=compaer");
    assert_has(notes(), "did you mean 'compare'?");
    view("annotate in --hide-file=vector");
    assert_lacks(notes(), "matches no");
}

TEST(a_name_may_be_given_as_a_terminal_shows_it)
{
#define SORT "void geo::sort<int*, long>(int*, int*, long)"
    static const char *const forms[] = {SORT, "geo::sort", "geo::sort<...>(int*, int*, long)", "geo::sort<...>(...)",
                                        "geo:...>(...)"};
    put("in", "events: Ir\nfn=main\n1 1\ncfn=" SORT "\ncalls=1 1\n1 9\nfn=" SORT "\n1 9\nfn=geo::sorted()\n1 5\n");
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        assert_rows(view("flat in --name='%s'", forms[i]), "name", SORT "\n");
        assert_row(view("flat in --hide='%s'", forms[i]), "name|self", "main", "10");
    }
}

TEST(a_call_within_a_cycle_is_ranked_by_its_bound)
{
    put("in", CYCLE);
    assert_rows(view("calls in --columns=caller,callee,inclusive,at_most"), NULL,
                "run|call|?|80\nmain|run|80|?\ncall|run|?|60\nrun|add|10|?\n");
    assert_has(output("profkit calls in --name run"), "≤80.0%");
    assert_rows(view("annotate in --name=run --columns=line,callees,estimated"), NULL, "5|0|0\n6|80|1\n7|10|0\n");
}

TEST(the_tree_of_a_profile_of_calls_is_inferred)
{
    assert_rows(view("tree " APP), "path|self|inclusive|estimated",
                "main|10|100|1\nmain > parse|30|70|1\nmain > parse > lex|40|40|1\nmain > emit|10|20|1\n"
                "main > emit > lex|10|10|1\n");
    assert_has(notes(), "inferred");
    assert_rows(view("tree " APP " --invert --depth=1 --top=3"), "name|inclusive", "lex|50\nparse|40\nemit|10\n");
}

TEST(calls_that_say_nothing_of_an_event_are_estimated_by_their_counts)
{
    put("in", "events: hits\nfn=main\n1 1\ncfn=f\ncalls=2 1\n1 0\nfn=f\n1 8\n");
    assert_row(view("flat in"), "name|inclusive|estimated", "main", "9|1");
}

TEST(events_side_by_side)
{
    put("in", CACHE);
    assert_rows(view("flat in --also=D1mr,D1_miss_rate,mispredict_rate,CEst"),
                "name|self|D1mr|D1_miss_rate|mispredict_rate|CEst", "hot|1000|2|1|10|1080\nmissing|500|80|25|?|2500\n");
    assert_rows(view("flat in --also=D1mr --sort=D1mr --where='D1mr > 1'"), "name", "missing\nhot\n");
    assert_rows(view("flat in --also=L1m --by=file"), "name|L1m", "a.c|103\n");
    assert_rows(view("flat in --metric=CEst"), "name|self|unit",
                "missing|2500|estimated cycles\nhot|1080|estimated cycles\n");
    assert_has(refusal(PK_ERROR_USAGE, "flat in --also=D1rm"), "D1mr");
    assert_has(refusal(PK_ERROR_USAGE, "flat in --metric=D1_miss_rate"), "--also");
    assert_has(refusal(PK_ERROR_USAGE, "flat " APP " --also=CEst"), "--cache-sim=yes");
}

TEST(threads_and_parts)
{
#define PART(part, thread, cost)                                                                                       \
    "version: 1\npid: 7\npart: " part "\nthread: " thread "\nevents: Ir\nfn=f\n1 " cost "\n"
    put("a", PART("1", "1", "10"));
    put("b", PART("1", "2", "30"));
    put("c", PART("2", "1", "5"));
    assert_rows(view("flat a b c --by=thread"), "name|tid|self", "thread 2|2|30\nthread 1|1|15\n");
    assert_rows(view("flat a b c --by=part"), "part|tid|self", "1|2|30\n1|1|10\n2|1|5\n");
}

TEST(a_source_that_is_newer_than_the_profile)
{
    put("in", "events: Ir\nfl=sum.c\nfn=sum\n1 9\n");
    put("sum.c", "int sum;\n");
    output("touch -t 202001011000 sum.c; touch -t 202001011100 in");
    view("annotate in");
    assert_string_equal(warnings(), "");
    output("touch -t 202001011200 sum.c");
    view("annotate in");
    assert_has(warnings(), "sum.c is newer than the profile");
    assert_has(document("report in"), "sum.c is newer than the profile");
    assert_has(refusal(PK_ERROR_INPUT, "annotate in --strict"), "newer");
    assert_has(refusal(PK_ERROR_INPUT, "annotate in --source-dir=absent"), "absent is no directory");
}
