/* The timers of LLVM and GCC, and clang's traces. */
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
                "in|4|80\nsmall|1|20\n");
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

static char *trace(int scale)
{
    return replace(format("{'traceEvents':[{'ph':'b','id':0,'tid':1,'ts':100,'name':'Source','args':{'detail':'a.h'}},"
                          "{'ph':'e','id':0,'tid':1,'ts':%d,'name':'Source'},{'name':'Source','ph':'X','tid':1,'ts':"
                          "200,'dur':%d,'args':{'detail':'b.h'}},"
                          "{'ph':'X','tid':1,'ts':0,'dur':%d,'name':'ExecuteCompiler'},{'ph':'X','tid':2,'ts':0,'dur':%"
                          "d,'name':'Total ExecuteCompiler','args':{'count':1}},"
                          "{'ph':'X','tid':3,'ts':0,'dur':%d,'name':'Total "
                          "Source','args':{'count':4}},{'ph':'M','name':'process_name','args':{'name':'clang'}}],"
                          "'beginningOfTime':1}\n",
                          100 + 300000 * scale, 100000 * scale, 1000000 * scale, 1000000 * scale, 400000 * scale),
                   "'", "\"");
}

TEST(a_trace_is_read_from_its_totals)
{
    assert_rows(passes_of(trace(1), ""), "name|count|wall_s|percent", "ExecuteCompiler|1|1|100\nSource|4|0.4|40\n");
    assert_rows(view("passes in --by=detail"), "name|detail|wall_s", "Source|a.h|0.3\nSource|b.h|0.1\n");
    assert_has(refusal(PK_ERROR_INPUT, "passes " BUILD_LOG " --by=detail"), "-ftime-trace");
}

TEST(a_build_directory_adds_up_its_traces_and_names_a_damaged_one)
{
    output("mkdir -p out/sub && echo '[{\"file\": \"a.c\"}]' >out/compile_commands.json");
    put("out/a.json", trace(1));
    put("out/sub/b.json", trace(3));
    assert_rows(view("passes out --by=input"), "input|wall_s|percent", "out/sub/b.json|3|75\nout/a.json|1|25\n");
    assert_string_equal(warnings(), "");
    put_bytes("out/cut.json", trace(1), 150);
    assert_row(view("passes out --by=detail"), "detail|count|wall_s", "b.h", "2|0.4");
    assert_has(warnings(), "out/cut.json");
    assert_has(warnings(), "byte");
}
