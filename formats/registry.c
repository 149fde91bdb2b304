#include "formats/reader.h"

/* Measured stacks yield to a profile of calls, to which they cannot be added. Ninja yields to Gradle, which runs it in
 * an Android build and so has its time already. */
const struct format formats[FORMATS] = {
    [FORMAT_GMON] = {.name = "gmon", .contents = CONTENT_PROFILE},
    [FORMAT_GPROF] = {.name = "gprof", .contents = CONTENT_PROFILE},
    [FORMAT_CALLGRIND] = {.name = "callgrind", .contents = CONTENT_PROFILE},
    [FORMAT_PERF_SCRIPT] = {.name = "perf-script",
                            .contents = CONTENT_PROFILE,
                            .has_times = true,
                            .yields_to = CONTENT_PROFILE},
    [FORMAT_PPROF] = {.name = "pprof", .contents = CONTENT_PROFILE, .yields_to = CONTENT_PROFILE},
    [FORMAT_FOLDED] = {.name = "folded", .contents = CONTENT_PROFILE, .yields_to = CONTENT_PROFILE},
    [FORMAT_MASSIF] = {.name = "massif", .contents = CONTENT_PROFILE | CONTENT_HEAP, .yields_to = CONTENT_PROFILE},
    [FORMAT_DHAT] = {.name = "dhat", .contents = CONTENT_PROFILE, .yields_to = CONTENT_PROFILE},
    [FORMAT_PHASES] = {.name = "phases", .contents = CONTENT_PHASES},
    [FORMAT_LLVM] = {.name = "llvm", .contents = CONTENT_PASSES, .comes_in_numbers = true},
    [FORMAT_GCC] = {.name = "gcc", .contents = CONTENT_PASSES, .comes_in_numbers = true},
    [FORMAT_TIME_TRACE] = {.name = "time-trace", .contents = CONTENT_PASSES, .comes_in_numbers = true},
    [FORMAT_RUSTC] = {.name = "rustc", .contents = CONTENT_PASSES, .comes_in_numbers = true},
    [FORMAT_GRADLE] = {.name = "gradle", .contents = CONTENT_TASKS, .usual_directory = "build/reports/profile"},
    [FORMAT_NINJA] = {.name = "ninja",
                      .contents = CONTENT_TASKS | CONTENT_TIMELINE,
                      .hidden_name = ".ninja_log",
                      .is_last_resort = true,
                      .yields_to = CONTENT_TASKS},
    [FORMAT_NINJA_GRAPH] = {.name = "ninja-graph",
                            .contents = CONTENT_TASKS | CONTENT_TIMELINE,
                            .is_last_resort = true,
                            .yields_to = CONTENT_TASKS},
    [FORMAT_GRADLE_TRACE] = {.name = "gradle-trace",
                             .contents = CONTENT_TASKS | CONTENT_TIMELINE,
                             .is_last_resort = true},
    [FORMAT_KOTLIN_REPORT] = {.name = "kotlin-report",
                              .contents = CONTENT_TASKS | CONTENT_PHASES | CONTENT_TIMELINE,
                              .comes_in_numbers = true,
                              .usual_directory = "build/reports/kotlin-build",
                              .is_last_resort = true},
    [FORMAT_MEMCHECK] = {.name = "memcheck", .contents = CONTENT_DEFECTS, .may_be_empty = true},
    [FORMAT_SANITIZER] = {.name = "sanitizer", .contents = CONTENT_DEFECTS, .may_be_empty = true},
    [FORMAT_KOTLIN] = {.name = "kotlin", .contents = CONTENT_SIZE, .comes_in_numbers = true},
    [FORMAT_KLIB] = {.name = "klib", .contents = CONTENT_SIZE, .comes_in_numbers = true},
    [FORMAT_PERF] = {.name = "perf", .contents = CONTENT_PROFILE, .has_times = true, .yields_to = CONTENT_PROFILE},
};

/* clang-format off */
extern const struct reader gmon_reader;
extern const struct reader elf_reader;
extern const struct reader perf_reader;
extern const struct reader kotlin_reader;
extern const struct reader klib_reader;
extern const struct reader massif_reader;
extern const struct reader dhat_reader;
extern const struct reader callgrind_reader;
extern const struct reader trace_reader;
extern const struct reader gradle_reader;
extern const struct reader ninja_log_reader;
extern const struct reader ninja_graph_reader;
extern const struct reader gradle_trace_reader;
extern const struct reader kotlin_report_reader;
extern const struct reader memcheck_xml_reader;
extern const struct reader script_reader;
extern const struct reader pprof_reader;
extern const struct reader folded_reader;
extern const struct reader log_reader;

const struct reader *const readers[] = {
    &gmon_reader,
    &elf_reader,
    &perf_reader,
    &kotlin_reader,
    &klib_reader,
    &trace_reader,
    &massif_reader,
    &dhat_reader,
    &callgrind_reader,
    &gradle_reader,
    &ninja_log_reader,
    &ninja_graph_reader,
    &gradle_trace_reader,
    &kotlin_report_reader,
    &memcheck_xml_reader,
    &script_reader,
    &pprof_reader,
    &folded_reader,
    &log_reader,
    NULL,
};
/* clang-format on */

_Static_assert(COUNT_OF(readers) <= MOST_READERS && FORMATS <= 32, "a load has room for each, and a bit for each");

uint32_t reading_input(struct reading *reading, enum format_id format, int64_t tick)
{
    struct builder *builder = reading->builder;
    return builder_input(builder, (struct input){.path = builder_string(builder, reading->path),
                                                 .format = builder_string(builder, formats[format].name),
                                                 .contents = formats[format].contents,
                                                 .tick = tick,
                                                 .elapsed = UNKNOWN});
}
