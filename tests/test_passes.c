/* The timers of LLVM, GCC and rustc. */
#include "support/support.h"

#define PASSES "Pass execution timing report"

static pk_table *passes_of(const char *text, const char *options)
{
    put("in", text);
    return view("passes in %s", options);
}

/* The reader has a fast path for cells of the usual width, which collapsed spaces do not take. */
TEST(recorded_tables_as_printed_and_with_collapsed_spaces)
{
    static const char *const cases[] = {"clang-tidy",  "missing-columns", "odd-figures", "opt14-legacy",
                                        "opt14-newpm", "opt22-newpm",     "track-memory"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *folder = format("$DATA/llvm/%s", cases[i]);
        pk_table *table = view("passes %s/report.txt", folder);
        assert_string_equal(warnings(), "");
        assert_agrees(table, format("%s/expected.tsv", folder), "report|name", "count|wall_s|user_s|system_s", 0);
        assert_rows(passes_of(output("tr -s ' ' <%s/report.txt", folder), ""), NULL, rows(table, NULL));
    }
}

TEST(instances_add_up_and_the_costliest_is_named)
{
    char *table = timer_table("... " PASSES " ...", "GVN #3=4,DCE=2,GVN=1,C# pass=0.5,GVN #2=2.5");
    assert_rows(passes_of(table, ""), "report|name|count|wall_s|avg_s|min_s|max_s|percent|max_instance|user_s",
                PASSES "|GVN|3|7.5|2.5|1|4|75|3|?\n" PASSES "|DCE|1|2|2|2|2|20|?|?\n" PASSES
                       "|C# pass|1|0.5|0.5|0.5|0.5|5|?|?\n");
    assert_rows(passes_of(table, "--by=instance --name=GVN"), "instance|wall_s", "3|4\n2|2.5\n1|1\n");
}

TEST(reports_are_kept_apart_with_the_passes_first)
{
    char *log = format("%sclang -c b.c\n%s%s", timer_table("Analysis execution timing report", "AA=9"),
                       timer_table(PASSES, "GVN=1,DCE=1"), timer_table(PASSES, "GVN=2"));
    assert_rows(passes_of(log, ""), "name|count|wall_s|percent", "GVN|2|3|75\nDCE|1|1|25\nAA|1|9|100\n");
    put("small", timer_table(PASSES, "GVN=1"));
    assert_rows(view("passes in small --by=input --where=\"report LIKE 'Pass%%'\""), "input|wall_s|percent",
                "b.c|4|80\nsmall|1|20\n");
}

TEST(wrappers_have_no_share)
{
    assert_rows(passes_of(timer_table("... " PASSES " ...",
                                      "ModuleInlinerWrapperPass=5,DevirtSCCRepeatedPass=4,GVNPass=3,SROAPass=1"),
                          "--sort=wall_s"),
                "wall_s|percent|wrapper", "5|?|1\n4|?|1\n3|75|0\n1|25|0\n");
    assert_has(notes(), "wrapper");
}

TEST(a_table_belongs_to_the_next_phase)
{
    assert_rows(view("passes " BUILD_LOG " --by=phase --name=InstCombinePass"), "phase|wall_s",
                "ModuleBitcodeOptimization|4.8\nLTOBitcodeOptimization|3.1\n");
}

TEST(a_cut_or_torn_table_gives_its_rows_and_warns)
{
    char *table = timer_table(PASSES, "GVN=3,DCE=2,SROA=1");
    assert_rows(passes_of(format("%.*s", (int)(strstr(table, "ROA") - table), table), ""), "name", "GVN\nDCE\n");
    assert_has(warnings(), "no Total");
    assert_rows(passes_of(replace(table, "   2.0000 ( 33.3%)  DCE\n", ""), ""), "name", "GVN\nSROA\n");
    assert_has(warnings(), "do not add up");
    assert_rows(passes_of(format("%s   2.0000 ( 33.3%%)  Stray\n", table), ""), "name", "GVN\nDCE\nSROA\n");
    assert_has(warnings(), "outside any table");
    assert_near(sum(passes_of(strstr(table, "   ---Wall"), ""), "wall_s"), 6, 0);
    assert_has(warnings(), "title");
}

TEST(json_timers_add_up_repeated_keys)
{
    const char *json =
        "{\n\t\"time.pass.a.b c.wall\": 1.5e+00,\n\t\"time.pass.a.b c.user\": 1.0e+00,\n\t\"time.pass.a.b c.sys\": "
        "2.5e-01,\n"
        "\t\"time.pass.a.b c.wall\": 5.0e-01,\n\t\"time.pass.a.b c.mem\": 64,\n\t\"asm-printer.EmittedInsts\": 9,\n"
        "\t\"time.sdag.isel.wall\": 6.43e-06\n}\n";
    const char *expected = "pass|a.b c|2|2|1|0.25\nsdag|isel|1|6.43e-06|?|?\n",
               *columns = "report|name|count|wall_s|user_s|system_s";
    assert_rows(passes_of(json, ""), columns, expected);
    assert_rows(passes_of(format("clang -c a.c\n%smake: done\n", json), ""), columns, expected);
    passes_of(replace(json, "6.43e-06\n}\n", ""), "");
    assert_has(warnings(), "cut short");
}

TEST(gcc_phases_are_a_report_of_their_own)
{
    const char *report =
        "Time variable                                   usr           sys          wall           GGC\n"
        " phase setup                        :   0.10 ( 10%)   0.00 (  0%)   0.50 ( 25%)  1326k ( 20%)\n"
        " phase parsing                      :   0.90 ( 90%)   0.20 (100%)   1.50 ( 75%)    40M ( 80%)\n"
        " |name lookup                       :   0.10 ( 10%)   0.00 (  0%)   0.30 ( 15%)     0  (  0%)\n"
        " parser (global)                    :   0.60 ( 60%)   0.10 ( 50%)   1.00 ( 50%)    10M ( 20%)\n"
        " `- preprocessing                   :   0.10 ( 10%)   0.00 (  0%)   0.10 (  5%)   100  (  0%)\n"
        " preprocessing                      :   0.30 ( 30%)   0.10 ( 50%)   0.40 ( 20%)     1M (  2%)\n";
    pk_table *table = passes_of(
        format("%s TOTAL                              :   1.00          0.20          2.00           50M\n", report),
        "");
    assert_string_equal(warnings(), "");
    assert_row(table, "name|wall_s|user_s|system_s|percent", "parser (global)", "1|0.6|0.1|50");
    assert_row(table, "name|wall_s|percent", "phase parsing", "1.5|75");
    assert_row(table, "name|count|wall_s", "preprocessing", "1|0.4");
    assert_string_not_equal(row(table, "name|report", "phase parsing"), row(table, "name|report", "preprocessing"));
    passes_of(report, "");
    assert_has(warnings(), "no TOTAL");
}

TEST(recorded_gcc_reports)
{
    assert_row(view("passes $DATA/gcc-time/gcc15-wall-only/report.txt"), "name|wall_s|user_s", "phase opt and generate",
               "0.21|?");
    assert_row(view("passes $DATA/gcc-time/gcc12-two-files/report.txt"), "name|count|wall_s", "phase opt and generate",
               "2|0.28");
    assert_row(view("passes $DATA/gcc-time/gcc12-cxx-details/report.txt"), "name|wall_s|user_s|system_s",
               "phase parsing", "3.49|0.62|0.52");
    assert_string_equal(warnings(), "");
}

static char *gcc_table(int parsing, int generating)
{
    return format("\nTime variable     usr           sys          wall           GGC\n"
                  " phase parsing          :   %d.00 ( 50%%)   0.25 ( 50%%)   %d.00 ( 50%%)  1M ( 50%%)\n"
                  " phase opt and generate :   0.50 ( 50%%)   0.25 ( 50%%)   %d.00 ( 50%%)  1M ( 50%%)\n"
                  " preprocessing          :   0.50 ( 50%%)   0.25 ( 50%%)   %d.00 ( 50%%)  1M ( 50%%)\n"
                  " TOTAL                  :   %d.50          0.50          %d.00         2M\n",
                  parsing, parsing, generating, parsing, parsing, parsing + generating);
}

#define BY_INPUT "--by=input --where=\"report LIKE 'GCC time%'\""

TEST(a_table_belongs_to_the_step_before_it)
{
    static const char *const lines[][3] = {
        {"[1/2] Building CXX object a dir/a.o", "[2/2] Linking CXX executable app", "app|5\na dir/a.o|3\n"},
        {"[ 50%] Building C object a.o\ncd x && /usr/bin/cc -c a.c", "[100%] Building C object b.o", "b.o|5\na.o|3\n"},
        {"[1/2] /usr/bin/c++ -o a.o -c a.cc", "[2/2] CXX obj/b.o", "obj/b.o|5\na.o|3\n"},
        {"ccache g++-12 -O2 -c -o a.o a.cpp\na.cpp:1: warning: gcc -c x.c", "cc -o app a.o", "app|5\na.cpp|3\n"},
        {"  CC       a.o", "gcc -c a.c b.c", "in|5\na.o|3\n"},
        {"make[1]: Entering directory '/s/net'\ngcc -c u.c", "make[1]: Leaving directory '/s/net'\ngcc -c u.c",
         "u.c|5\nnet/u.c|3\n"},
    };
    for (size_t i = 0; i < LENGTH_OF(lines); i++) {
        char *log = format("%s%s%s%s", lines[i][0], gcc_table(1, 2), lines[i][1], gcc_table(4, 1));
        assert_rows(passes_of(log, BY_INPUT), "input|wall_s", lines[i][2]);
        assert_row(view("passes in"), "name|count|wall_s", "phase parsing", "2|5");
    }
}

TEST(files_are_set_against_passes)
{
    char *log = format("gcc -c a.c%sgcc -c b.c%s", gcc_table(1, 2), gcc_table(4, 1));
    assert_rows(passes_of(log, BY_INPUT " --sort=backend_s --columns=input,frontend_s,backend_s"), NULL,
                "a.c|1|2\nb.c|4|1\n");
    assert_rows(view("passes in --by=input-pass --name=preprocessing"), "input|wall_s|percent",
                "b.c|4|50\na.c|1|12.5\n");
    assert_row(view("passes in --input=^b"), "name|count|wall_s|percent", "phase parsing", "1|4|80");
    assert_has(refusal(PK_ERROR_USAGE, "passes in --input=c.c"), "matches no file");
    assert_rows(view("sql \"SELECT input, wall_s FROM input_passes WHERE name = 'preprocessing' ORDER BY 1\" in"), NULL,
                "a.c|1\nb.c|4\n");
    put("llvm", format("clang -c a.c\n%sclang -c b.c\n%s", timer_table(PASSES, "GVN=1"), timer_table(PASSES, "GVN=3")));
    assert_rows(view("passes llvm --by=input"), "input|wall_s", "b.c|3\na.c|1\n");
    assert_rows(view("passes llvm --input=a.c"), "name|wall_s", "GVN|1\n");
}

TEST(the_tables_of_parallel_jobs_are_given_to_no_file)
{
    char *log = format("gcc -c a.c\ngcc -c b.c%s%s", gcc_table(1, 2), gcc_table(4, 1));
    assert_rows(passes_of(log, BY_INPUT), "input|wall_s", "in|8\n");
    assert_has(notes(), "make -O");
}

TEST(a_command_that_kotlin_prints_is_no_step)
{
    put("in",
        format("clang -c a.c\n\tInner: 5 msec\nclang -c b.c\n%sOuter: 7 msec\n", timer_table(PASSES, "GVN=0.001")));
    assert_rows(view("build in --where=\"kind != 'other'\""), "path", "Outer\nOuter > Inner\nOuter > GVN\n");
}

TEST(processor_time_can_be_ranked_compared_and_followed)
{
    put("old", gcc_table(1, 30));
    put("new", gcc_table(2, 3));
    assert_row(view("passes old --metric=user_s"), "name|percent", "phase parsing", "66.6667");
    assert_row(view("passes old --metric=cpu_s --columns=name,cpu_s,percent"), NULL, "phase parsing", "1.25|62.5");
    assert_row(view("diff old --to new"), "name|old|new", "[total]", "31|5");
    assert_row(view("diff old --to new --metric=user_s"), "name|old|new", "[total]", "1.5|2.5");
    assert_row(view("diff old --to new --metric=system_s"), "name|old|new", "phase parsing", "0.25|0.25");
    import("old");
    import("new");
    assert_rows(view("history --metric=cpu_s"), "value", "2\n3\n");
    assert_rows(view("history --metric=user_s --name='phase parsing'"), "value", "1\n2\n");
    assert_has(output("profkit passes old --metric user_s"), "1.50 s user");
    complaint(3, "profkit diff old new --metric cpu_s --fail-if 'change_of_total_percent > 10'");
    assert_row(view("diff $DATA/gcc-time/ninja-output.txt --to new --metric=user_s"), "name|old", "[total]", "5.87");
}

TEST(a_time_that_was_not_measured_is_refused)
{
    put("cpu", gcc_table(1, 2));
    assert_has(refusal(PK_ERROR_USAGE, "passes cpu --metric=bogus"), "user_s");
    assert_has(refusal(PK_ERROR_INPUT, "passes $SAMPLES/compile/trace.json --metric=cpu_s"), "only times by the clock");
    assert_has(refusal(PK_ERROR_INPUT, "passes cpu $DATA/gcc-time/gcc15-wall-only/report.txt --metric=user_s"),
               "gcc15-wall-only");
}

TEST(rustcs_passes_are_shares_of_its_total)
{
    pk_table *table = view("passes $DATA/rustc/passes.txt");
    assert_string_equal(warnings(), "");
    assert_row(table, "name|wall_s|percent", "total", "3.993|100");
    assert_row(table, "name|wall_s", "LLVM_passes", "0.392");
    assert_row(view("build $DATA/rustc/passes.txt"), "path|total_ms", "total > link_binary", "1486");
    assert_rows(passes_of("time: {\"pass\":\"link\",\"time\":2.5e-1,\"rss_start\":1}\n"
                          "  time: 0.125; rss: 35MB\tparse_crate\n"
                          "time: {\"pass\":\"total\",\"time\":1.0,\"rss_start\":1}\n",
                          ""),
                "name|percent", "total|100\nlink|25\nparse_crate|12.5\n");
    passes_of(output("head -20 $DATA/rustc/passes.txt"), "");
    assert_has(warnings(), "no total");
    char *both = format("%s%s", slurp("$DATA/rustc/passes.txt", NULL), timer_table(PASSES, "GVN=1"));
    assert_rows(passes_of(both, ""), "name", "GVN\n");
    assert_has(notes(), "--format rustc");
    assert_row(view("passes in --format=rustc"), "name|wall_s", "total", "3.993");
}
