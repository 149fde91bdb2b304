/* The reports of the sanitizers. */
#include "support/support.h"

#define REPORTS "$DATA/sanitizers/"
#define CLEAN "--format=sanitizer"

static char *report(const char *name)
{
    return slurp(format(REPORTS "%s/report.txt", name), NULL);
}

static char *up_to(char *text, const char *part)
{
    return format("%.*s", (int)(strstr(text, part) - text), text);
}

/* The log without its lines from the one that holds `first` to the one before that which holds `next`. */
static char *without(char *log, const char *first, const char *next)
{
    char *from = strstr(log, first), *to = strstr(from, next);
    while (from > log && from[-1] != '\n')
        from--;
    while (to[-1] != '\n')
        to--;
    return format("%.*s%s", (int)(from - log), log, to);
}

/* A crash whose frames are separated by '|'. */
static char *crash(int pid, const char *frames)
{
    char *text = format("==%d==ERROR: AddressSanitizer: SEGV on unknown address 0x10 (pc 0x1 T0)\n", pid);
    int number = 0;
    for (char *rest = format("%s", frames), *frame; (frame = strsep(&rest, "|"));)
        text = format("%s    #%d 0x55b7 %s\n", text, number++, frame);
    return format("%s\nSUMMARY: AddressSanitizer: SEGV a.c:1 in f\n==%d==ABORTING\n", text, pid);
}

static char *place_of(const char *frames)
{
    put("in", crash(7, frames));
    return rows(view("defects in"), "function|file|line");
}

TEST(recorded_reports_are_placed_at_their_lines)
{
    static const char *const cases[] = {"asan-ci-log",       "asan-double-free",    "asan-recover", "asan-segv",
                                        "asan-stack-colour", "asan-use-after-free", "hwasan",       "lsan",
                                        "tsan-lock-order",   "tsan-race",           "ubsan-stacks"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_agrees(view("defects " REPORTS "%s/report.txt", cases[i]), format(REPORTS "%s/expected.tsv", cases[i]),
                      "kind|function|line", "occurrences|bytes", 0);
        assert_string_equal(warnings(), "");
    }
    assert_rows(view("defects " REPORTS "ubsan-plain/report.txt"), "function|file|line|occurrences",
                "?|maths.c|6|2\n?|maths.c|10|2\n?|maths.c|15|1\n?|maths.c|19|1\n");
}

TEST(further_stacks_keep_their_captions)
{
    const char *stacks = rows(view("defects " REPORTS "hwasan/report.txt --columns=stacks"), NULL);
    assert_has(stacks, "Cause: use-after-free\n");
    assert_has(strstr(stacks, "freed by thread T0 here:\n"), "  by drop_note (/src/demo/bugs/notes.c:17)\n");
    assert_has(strstr(stacks, "previously allocated by thread T0 here:\n"), "new_note");
    assert_has(rows(view("defects " REPORTS "tsan-race/report.txt --columns=stacks"), NULL),
               "Previous write of size 8 at 0x555b58fb0870 by thread T1:\n  at deposit (");
}

TEST(one_line_is_one_row_whatever_the_process_the_caller_or_the_file)
{
    put("a", format("%s%s", crash(7, "in get a.c:3|in one a.c:8"), crash(8, "in get a.c:3|in two a.c:9")));
    put("b", format("%s%s", crash(9, "in get a.c:3|in one a.c:8"), crash(10, "in get a.c:4|in one a.c:8")));
    assert_rows(view("defects a b --columns=line,occurrences,pid,tool"), NULL, "3|3|?|asan\n4|1|10|asan\n");
    assert_has(output("profkit defects a b"), "2 memory errors in 4 reports");
    assert_rows(view("defects a b --hide=^get"), "function|occurrences", "one|3\ntwo|1\n");
}

TEST(frames_as_each_system_prints_them)
{
    assert_string_equal(place_of("in f(int, char) /my files/a.cpp:3:7"), "f(int, char)|/my files/a.cpp|3\n");
    assert_string_equal(place_of("in f(int, char) C:\\my files\\a.cpp:3"), "f(int, char)|C:\\my files\\a.cpp|3\n");
    assert_string_equal(place_of("in wrap_free+0x94 (libclang_rt.asan_osx_dynamic.dylib:arm64e+0x53124)|in f a.c:3"),
                        "f|a.c|3\n");
    assert_string_equal(place_of("in f+0x18 (app:arm64+0x100003f44)|in start+0x1b8 (dyld:arm64e+0x6b94)"), "f|?|?\n");
    assert_string_equal(place_of(" (<unknown module>)|in f a.c:3"), "f|a.c|3\n");
}

TEST(an_interceptor_in_the_program_is_no_place_but_a_library_without_sources_is)
{
    assert_string_equal(place_of("in getpwnam_r (/bin/app+0x8e8e6)|in f a.c:3"), "f|a.c|3\n");
    assert_string_equal(place_of("in decode (/opt/libcodec.so+0x8e6)|in f a.c:3"), "decode|?|?\n");
    assert_rows(view("defects in --hide-object=libcodec"), "function", "f\n");
    assert_string_equal(place_of(" (/opt/libcodec.so+0x8e6)|in f a.c:3"), "[libcodec.so]|?|?\n");
    assert_rows(view("defects in '--hide-object=codec.so$'"), "function", "f\n");
}

TEST(frames_without_symbols_get_them_from_the_binary)
{
    assert_rows(view("defects " REPORTS "hwasan-logcat/report.txt"), "function|occurrences", "[libnotes.so]|1\n");
    assert_has(notes(), "--debug-dir");
    assert_has(output("profkit defects " REPORTS "hwasan-logcat/report.txt"), "libnotes.so+0x146c");
    assert_rows(view("defects " REPORTS "hwasan-logcat/report.txt --debug-dir=" REPORTS "hwasan-logcat/bin"),
                "function", "rate\n");
    assert_rows(view("defects " REPORTS "tsan-unsymbolised/report.txt " REPORTS "tsan-unsymbolised/bin/bank-gcc"),
                "function", "audit\nstamp\n");
}

TEST(a_binary_of_another_build_is_not_used)
{
    put("in", replace(report("hwasan-logcat"), "BuildId: d14f", "BuildId: 0000"));
    assert_rows(view("defects in --debug-dir=" REPORTS "hwasan-logcat/bin"), "function", "[libnotes.so]\n");
}

TEST(logcat_keeps_apart_processes_that_write_at_once)
{
    static const char *const prefixes[] = {"03-14 09:26:53.101  PID  PID I app     : ", "I/app     ( PID): ",
                                           "2025-03-14 09:26:53.101  PID-PID  wrap.sh  com.example  I  "};
    for (size_t i = 0; i < LENGTH_OF(prefixes); i++) {
        char *log = "", *first = crash(71, "in f a.c:3|in main a.c:9"), *second = crash(82, "in g b.c:4|in main b.c:9");
        while (first)
            log = format("%s%s%s\n%s%s\n", log, replace(prefixes[i], "PID", "71"), strsep(&first, "\n"),
                         replace(prefixes[i], "PID", "82"), strsep(&second, "\n"));
        put("in", log);
        assert_rows(view("defects in --columns=pid,stack"), NULL, "71|f:3 < main:9\n82|g:4 < main:9\n");
        assert_string_equal(warnings(), "");
    }
}

TEST(a_crash_dump_alone_counts_once_and_a_clipped_copy_is_no_damage)
{
    char *log = report("hwasan-logcat");
    put("dump", strstr(log, "--------- beginning of crash"));
    assert_rows(view("defects dump"), "kind|occurrences|pid", "tag-mismatch|1|3618\n");
    put("clipped", up_to(log, "03-14 09:26:53.175"));
    assert_rows(view("defects clipped"), "occurrences", "1\n");
    assert_string_equal(warnings(), "");
}

TEST(a_report_that_lost_lines_warns_and_passes_no_gate)
{
    const char *const logs[][2] = {
        {report("asan-cut"), "cut short"},
        {without(report("hwasan"), "#3 0x", "#4 0x"), "lost lines"},
        {without(report("hwasan"), "#0 0x", "#2 0x"), "lost lines"},
        {without(report("lsan"), "Direct leak of 300", "Direct leak of 24"), "2452 leaked bytes and its records 2152"},
        {without(report("tsan-race"), "Read of size 8", "Write of size 4"), "2 warnings and the log has 1"},
        {format("%s%s", up_to(report("asan-segv"), "    #2"), report("hwasan")), "torn"},
        {strstr(report("asan-segv"), "    #2"), "this summary ends is missing"},
        {strstr(report("asan-segv"), "==27866==ABORTING"), "report is missing"},
        {up_to(report("asan-segv"), "=========="), "report is missing"},
        {"==7==LeakSanitizer has encountered a fatal error.\n", "a sanitizer failed"},
        {"FATAL: ThreadSanitizer: unexpected memory mapping 0x5e-0x5f\n", "a sanitizer failed"},
    };
    for (size_t i = 0; i < LENGTH_OF(logs); i++) {
        put("in", logs[i][0]);
        view("defects in");
        assert_has(warnings(), logs[i][1]);
        refusal(PK_ERROR_INPUT, "defects in " CLEAN " --fail-if='line = 999'");
    }
}

TEST(a_log_without_reports_is_clean_only_if_the_user_says_so)
{
    put("in", "ok\npanic: runtime error: index out of range\nmain.go:3: runtime error: nil map\n#0 0x1 in f a.c:3\n");
    assert_has(refusal(PK_ERROR_INPUT, "defects in"), "--format sanitizer");
    assert_null(pk_table_tripped(view("defects in " CLEAN " --fail-if='records > 0'")));
    assert_has(output("profkit defects in " CLEAN), "no reports");
}

TEST(no_new_defect_against_the_base)
{
#define GATE " " CLEAN " --fail-if=\"status = 'added'\""
    put("clean", "");
    put("old", report("ubsan-stacks"));
    put("moved", replace(report("ubsan-stacks"), "maths.c:1", "maths.c:2"));
    put("new", format("%s%s", report("ubsan-stacks"), report("lsan")));
    assert_null(pk_table_tripped(view("diff old --to moved" GATE)));
    assert_null(pk_table_tripped(view("diff old --to clean" GATE)));
    assert_has(pk_table_tripped(view("diff old --to new" GATE)), "forget_buffer");
    assert_has(output("profkit diff old new"), "definitely lost 0 B -> 2,324 B");
}

TEST(a_process_that_stopped_has_not_shown_that_the_others_are_gone)
{
    const char *const stopped[] = {report("asan-segv"), report("hwasan"),
                                   up_to(report("asan-stack-colour"), "Shadow byte legend"),
                                   up_to(report("tsan-race"), "ThreadSanitizer: reported")};
    put("clean", "");
    for (size_t i = 0; i < LENGTH_OF(stopped); i++) {
        put("in", stopped[i]);
        view("diff in --to in");
        assert_has(notes(), "may only be hidden");
        assert_has(refusal(PK_ERROR_INPUT, "diff in --to in" GATE), "stopped");
        assert_null(pk_table_tripped(view("diff in --to clean" GATE)));
    }
    put("recovered", report("asan-recover"));
    put("once", up_to(report("asan-recover"), "test rate"));
    assert_null(pk_table_tripped(view("diff recovered --to once" GATE)));
}

TEST(a_defect_with_no_function_cannot_hide_behind_an_old_one)
{
    put("old", "a.c:3:1: runtime error: shift\n");
    put("new", "a.c:3:1: runtime error: shift\na.c:90:1: runtime error: overflow\n");
    assert_null(pk_table_tripped(view("diff old --to old" GATE)));
    assert_has(refusal(PK_ERROR_INPUT, "diff old --to new" GATE), "print_stacktrace=1");
    assert_has(pk_table_tripped(view("diff old --to new --fail-if='change > 0'")), "a.c");
    assert_null(pk_table_tripped(view("defects new --fail-if='line = 5'")));
    refusal(PK_ERROR_INPUT, "defects new --fail-if=\"function = 'f'\"");
    put("bare", up_to(report("tsan-unsymbolised"), "==================\n=="));
    put("bare", format("%sThreadSanitizer: reported 1 warnings\n", slurp("bare", NULL)));
    assert_has(refusal(PK_ERROR_INPUT, "defects bare --fail-if=\"file = 'bank.c'\""), "--debug-dir");
}

TEST(the_files_of_log_path_are_one_run)
{
    for (int pid = 1; pid <= 3; pid++) {
        put(format("old.%d", pid), "a.c:3:1: runtime error: shift\n");
        put(format("new.%d", pid), repeat("a.c:3:1: runtime error: shift\n", pid == 3 ? 9 : 1));
    }
    assert_row(view("diff old.1 old.2 old.3 --to new.1 new.2 new.3"), "name|old|new", "[total]", "3|11");
}

TEST(a_later_leak_check_replaces_the_figures_of_an_earlier)
{
    char *first = report("lsan"), *second = replace(replace(first, "leak of 2000", "leak of 3000"), "2452", "3452");
    put("in", format("%s%s", first, second));
    assert_near(sum(view("defects in"), "bytes"), 3452, 0);
    put("in", format("%s%s", first, replace(second, "==28002==", "==28003==")));
    assert_near(sum(view("defects in"), "bytes"), 2452 + 3452, 0);
}

TEST(leaks_that_max_leaks_leaves_out_keep_their_bytes)
{
    put("in", replace(without(report("lsan"), "Direct leak of 300", "SUMMARY"), "SUMMARY",
                      "Omitting 4 more leak(s).\nSUMMARY"));
    assert_rows(view("defects in"), "function|bytes", "forget_buffer|2000\n?|452\n");
    assert_string_equal(warnings(), "");
}

TEST(ubsan_keeps_its_place_when_its_stack_has_none)
{
    put("in", "a.c:3:1: runtime error: shift\n    #0 0x1  (/bin/absent+0x10)\n\nubsan: add-overflow by 0x55d0\n");
    assert_rows(view("defects in"), "kind|file|line", "undefined-behavior|a.c|3\nadd-overflow|?|?\n");
}

TEST(valgrind_and_a_sanitizer_in_one_log)
{
    put("in", format("%s%s", slurp(WORDS "memcheck.log", NULL), crash(20885, "in f a.c:3")));
    assert_rows(view("defects in --columns=tool,line"), NULL, "memcheck|116\nasan|3\nmemcheck|61\nmemcheck|98\n");
    assert_string_equal(warnings(), "");
    import("in");
    assert_rows(view("sql 'SELECT tool, count(*) FROM memcheck GROUP BY 1'"), NULL, "asan|1\nmemcheck|3\n");
    assert_rows(view("defects profkit.db --columns=tool,line"), NULL,
                "memcheck|116\nasan|3\nmemcheck|61\nmemcheck|98\n");
}

/* Frames and shadow bytes that start their lines are taken in runs, and the others one at a time. */
TEST(the_fast_path_agrees_with_the_plain_one)
{
    static const char *const cases[] = {"asan-recover", "asan-use-after-free", "hwasan",
                                        "lsan",         "tsan-race",           "ubsan-stacks"};
    const char *request = "defects %s --columns=kind,message,occurrences,bytes,pid,stacks";
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        put("fast", report(cases[i]));
        put("plain", replace(report(cases[i]), "\n", "\nweb-1  | "));
        assert_rows(view(request, "fast"), NULL, rows(view(request, "plain"), NULL));
    }
}
