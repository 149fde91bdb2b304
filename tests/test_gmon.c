/* Recorded gmon.out files and gprof's text, and the search for the binary. */
#include "support/support.h"

#define GMON "$DATA/gmon/"
#define PIE GMON "x86_64-pie/"
#define NDK GMON "ndk-thumb-lib/"

static void check_case(const char *name, const char *inputs)
{
    assert_agrees(view("flat %s", inputs), format(GMON "%s/expected-flat.tsv", name), "name", "self|calls", 0.01);
    assert_string_equal(warnings(), "");
    if (strcmp(name, "no-arcs") != 0)
        assert_agrees(view("calls %s", inputs), format(GMON "%s/expected-arcs.tsv", name), "caller|callee", "calls", 0);
}

TEST(every_target_with_its_binary_beside_it)
{
    static const char *const cases[] = {"x86_64-pie", "x86_64-nopie", "clang-lld",        "i686",
                                        "arm-thumb",  "aarch64",      "powerpc-be",       "powerpc64-be-opd",
                                        "recursion",  "o2-clones",    "odd-symbols",      "no-arcs",
                                        "no-samples", "debuglink",    "merge-three-runs", "ndk-thumb-lib"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check_case(cases[i], format(GMON "%s/gmon.out*", cases[i]));
}

TEST(every_layout)
{
    static const char *const cases[][2] = {
        {"basic-blocks", PIE "program"},        {"bsd44-64bit", PIE "program"},
        {"two-histograms", PIE "program"},      {"pie-unrebased", PIE "program"},
        {"merge-past-16-bits", PIE "program"},  {"ndk-rate-99", NDK "lib.so"},
        {"bsd-old-32bit", GMON "i686/program"}, {"gmon-sum", GMON "merge-three-runs/program"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check_case(cases[i][0], format("%s " GMON "%s/gmon.out*", cases[i][1], cases[i][0]));
}

TEST(cycles_pass_their_time_up_as_in_gprof)
{
    pk_table *flat = view("flat " GMON "recursion/gmon.out");
    assert_near(strtod(row(flat, "name|inclusive_percent", "statement"), NULL), 80.7, 0.1);
    assert_row(flat, "name|inclusive|estimated", "main", "0.29|1");
    assert_rows(view("flat " GMON "recursion/gmon.out --where='cycle > 0' --sort=name"), "name|cycle",
                "expr|1\nfactor|1\nis_even|2\nis_odd|2\nterm|1\n");
    assert_row(view("calls " GMON "recursion/gmon.out"), "caller|callee|calls|inclusive", "expr", "term|160|?");
}

TEST(overhead_is_marked_and_can_be_removed)
{
    assert_has(render(view("flat " NDK "gmon.out --screen"), "text", ""), "profCount  [overhead]");
    pk_table *flat = view("flat " NDK "gmon.out --no-overhead");
    assert_row(flat, "name|self", "profCount", "no row");
    assert_near(sum(flat, "self"), 0.71 - 0.11 - 0.09, 1e-6);
    assert_near(sum(flat, "self_percent"), 100, 1e-6);
}

TEST(rate_rescales_the_seconds)
{
    assert_row(view("flat " NDK "gmon.out --rate=1000"), "name|self|samples", "profCount", "0.011|11");
    view("flat " GMON "ndk-rate-99/gmon.out " NDK "lib.so");
    assert_has(notes(), "--rate 100");
}

TEST(few_samples_get_a_note)
{
    view("flat " GMON "recursion/gmon.out");
    assert_has(notes(), "29 samples are too few");
    view("flat " GMON "no-samples/gmon.out");
    assert_has(notes(), "no samples");
    view("flat " WORDS "gmon.out");
    assert_lacks(notes(), "too few");
}

TEST(a_binary_that_does_not_match_is_refused)
{
    static const char *const others[] = {"recursion", "mismatch-rebuilt", "i686", "x86_64-nopie"};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        assert_has(refusal(PK_ERROR_INPUT, "flat " PIE "gmon.out " GMON "%s/program", others[i]), "not recorded from");
    assert_has(refusal(PK_ERROR_INPUT, "flat " PIE "gmon.out " GMON "recursion/gmon.out " PIE "program"),
               "recursion/gmon.out");
    assert_has(refusal(PK_ERROR_INPUT, "flat " NDK "gmon.out " GMON "arm-thumb/program"), "not recorded from");
    view("flat " PIE "gmon.out " GMON "mismatch-rebuilt/program --force");
    assert_has(warnings(), "not recorded from");
}

TEST(a_cut_profile_is_refused_unless_forced)
{
    size_t size = 0;
    char *bytes = slurp(PIE "gmon.out", &size);
    put_bytes("cut.out", bytes, size - 9);
    assert_has(refusal(PK_ERROR_INPUT, "flat cut.out " PIE "program"), format("byte %zu", size - 21));
    double whole = sum(view("flat " PIE "gmon.out"), "self");
    assert_near(sum(view("flat cut.out " PIE "program --force"), "self"), whole, 0);
    assert_has(warnings(), "cut.out");
}

TEST(what_is_missing_is_named)
{
    output("cp " PIE "gmon.out .");
    assert_has(refusal(PK_ERROR_INPUT, "flat gmon.out"), "no binary");
    assert_has(refusal(PK_ERROR_INPUT, "flat " PIE "program"), "gmon.out");
    assert_has(refusal(PK_ERROR_INPUT, "flat " NDK "gmon.out " GMON "ndk-stripped-lib/lib.so"), "obj/local");
    assert_has(refusal(PK_ERROR_INPUT, "flat " GMON "ndk-range-misses-code/[gl]*"), "none of the code");
    assert_has(refusal(PK_ERROR_INPUT, "calls " GMON "no-arcs/gmon.out"), "-pg");
}

TEST(the_matching_binary_is_picked_from_several)
{
    output("cp " PIE "gmon.out . && cp " PIE "program right && cp " GMON "recursion/program wrong");
    check_case("x86_64-pie", "gmon.out");
    assert_has(notes(), "right");
    check_case("x86_64-pie", ".");
}

TEST(a_debug_file_is_found_by_link_or_build_id)
{
    output("cp " GMON "debuglink/gmon.out " GMON "debuglink/program .");
    assert_has(refusal(PK_ERROR_INPUT, "flat gmon.out program"), "stripped");
    output("mkdir .debug && cp " GMON "debuglink/program.debug .debug");
    check_case("debuglink", "gmon.out program");
    check_case("debug-build-id", "gmon.out " GMON "debug-build-id/program --debug-dir=" GMON "debug-build-id/debug");
}

static void place(const char *file, const char *directory)
{
    output("mkdir -p %s && cp %s %s/libnet.so", directory, file, directory);
}

TEST(ndk_build_folders)
{
    output("cp " NDK "gmon.out .");
    place(GMON "ndk-stripped-lib/lib.so", "libs/armeabi-v7a");
    place(NDK "lib.so", "obj/local/armeabi-v7a");
    check_case("ndk-thumb-lib", "gmon.out");
    check_case("ndk-thumb-lib", "gmon.out libs/armeabi-v7a/libnet.so");
}

TEST(gradle_folders)
{
    static const char *const folders[] = {"merged_native_libs/debug/mergeDebugNativeLibs/out/lib/armeabi-v7a",
                                          "cxx/Debug/4x5y/obj/armeabi-v7a", "cmake/debug/obj/armeabi-v7a"};
    for (size_t i = 0; i < LENGTH_OF(folders); i++) {
        char *root = format("app%zu/build/intermediates", i);
        char *stripped = format("%s/stripped_native_libs/debug/out/lib/armeabi-v7a", root);
        char *inputs = format(NDK "gmon.out %s/libnet.so", stripped);
        place(GMON "ndk-stripped-lib/lib.so", stripped);
        place(GMON "ndk-range-misses-code/lib.so", format("%s/cxx/Release/a/obj/armeabi-v7a", root));
        assert_has(refusal(PK_ERROR_INPUT, "flat %s", inputs), "stripped");
        place(NDK "lib.so", format("%s/%s", root, folders[i]));
        check_case("ndk-thumb-lib", inputs);
    }
}

TEST(source_lines_come_from_libdw)
{
    pk_table *flat = view("flat " WORDS "gmon.out");
    if (strcmp(row(flat, "name|file", "main"), "?") == 0) {
        assert_has(refusal(PK_ERROR_INPUT, "annotate " WORDS "gmon.out"), "libdw");
        return;
    }
    assert_has(row(flat, "name|file", "main"), "words.cpp");
    assert_near(sum(view("flat " WORDS "gmon.out --by=line"), "self"), 4.25, 1e-6);
    assert_near(sum(view("flat " WORDS "gmon.out --by=line --where='line BETWEEN 44 AND 55'"), "self"), 4.24, 1e-6);
    assert_has(rows(view("annotate " WORDS "gmon.out --source-dir=" WORDS), "text"), "while (*a && *a == *b)");
}

TEST(gprof_text_in_both_styles_and_pasted)
{
    check_case("text-full", GMON "text-full/report.txt");
    check_case("text-traditional", GMON "text-traditional/report.txt");
    output("tr -d '\\f' <" GMON "text-full/report.txt | tr -s ' \\n' | sed 's/^ //' >pasted.txt");
    check_case("text-full", "pasted.txt");
}

TEST(either_half_of_gprof_text)
{
    char *text = slurp(GMON "text-full/report.txt", NULL), *graph = strstr(text, "Call graph");
    put("graph.txt", graph);
    put_bytes("flat.txt", text, (size_t)(graph - text));
    check_case("text-full", "graph.txt");
    assert_agrees(view("flat flat.txt"), GMON "text-full/expected-flat.tsv", "name", "self|calls", 0.01);
    assert_has(refusal(PK_ERROR_INPUT, "calls flat.txt"), "no calls");
}

TEST(a_cut_gprof_table_keeps_its_stated_shares)
{
    put("cut.txt", "Each sample counts as 0.01 seconds.\n% cumulative self self total\n"
                   "time seconds seconds calls ms/call ms/call name\n"
                   "40.00 2.00 2.00 10 200.00 200.00 f(int, char)\n20.00 3.00 1.00 g\n...\n");
    assert_rows(view("flat cut.txt --sort=name"), "name|self|self_percent|calls",
                "[not listed]|2|40|?\nf(int, char)|2|40|10\ng|1|20|?\n");
    assert_has(warnings(), "cut short");
}

TEST(gprof_text_keeps_two_functions_of_one_name_apart)
{
    put("in", "Each sample counts as 0.01 seconds.\ntime seconds seconds calls ms/call ms/call name\n"
              "75.00 0.30 0.30 3 100.00 100.00 update\n25.00 0.40 0.10 5 20.00 20.00 update\n\n"
              "index % time self children called name\n<spontaneous>\n[1] 100.0 0.00 0.40 main [1]\n"
              "0.30 0.00 3/3 update [2]\n0.10 0.00 5/5 update [3]\n--------------------\n"
              "0.30 0.00 3/3 main [1]\n[2] 75.0 0.30 0.00 3 update [2]\n--------------------\n"
              "0.10 0.00 5/5 main [1]\n[3] 25.0 0.10 0.00 5 update [3]\n--------------------\n");
    assert_rows(view("flat in --strict"), "name|self|inclusive|calls",
                "update|0.3|0.3|3\nupdate|0.1|0.1|5\nmain|0|0.4|?\n");
}

TEST(the_one_object_of_a_profile_is_its_binary)
{
    assert_rows(view("flat " PIE "gmon.out --by=object"), "name|self_percent", "[the binary]|100\n");
}

TEST(a_debug_probes_range_is_that_of_its_samples)
{
    assert_rows(view("flat " GMON "sampled-range/gmon.out " GMON "sampled-range/program --strict"), "name|self",
                "filter|7\nchecksum|2.5\nreset|0.5\n");
}

TEST(gprof_text_above_100_hz_has_the_samples_of_its_profile)
{
    assert_rows(view("flat " GMON "text-fast-rate/flat.txt --strict"), "name|samples",
                "filter|343\nchecksum|149\nreset|48\nnever|40\n");
    pk_table *flat = view("flat " GMON "text-fast-rate/report.txt --strict --where='self > 0'");
    assert_rows(flat, "name|samples", "leaf|10\nexpr|6\nfactor|6\nfib|5\nterm|2\n");
    assert_row(flat, "name|inclusive|estimated", "leaf", "0.01|0");
    flat = view("flat " GMON "text-fast-rate/report.txt");
    assert_near(strtod(row(flat, "name|inclusive_percent", "statement"), NULL), 80.7, 0.2);
    assert_lacks(notes(), "hundredths");
}

TEST(gprof_text_says_when_its_rounding_leaves_the_total_open)
{
    put("in", "Each sample counts as 0.001 seconds.\ntime seconds seconds calls Ts/call Ts/call name\n"
              "75.00 0.02 0.02 f\n25.00 0.02 0.01 g\n");
    assert_rows(view("flat in"), "name|self_percent", "f|75\ng|25\n");
    assert_has(notes(), "hundredths of a second");
}

TEST(gprof_text_above_100_hz_is_noticed_without_its_rate)
{
    output("grep -v 'Each sample' " GMON "text-fast-rate/flat.txt >flat.txt");
    assert_near(strtod(row(view("flat flat.txt"), "name|self_percent", "filter"), NULL), 59.14, 0.02);
    put("graph.txt", strstr(slurp(GMON "text-fast-rate/report.txt", NULL), "Call graph"));
    view("flat graph.txt");
    assert_has(notes(), "give the flat profile too");
    put("graph.txt", strstr(slurp(GMON "text-full/report.txt", NULL), "Call graph"));
    view("flat graph.txt");
    assert_lacks(notes(), "hundredths");
}
