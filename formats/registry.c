#include "formats/reader.h"

const struct format formats[FORMATS] = {
    [FORMAT_GMON] = {"gmon", FAMILY_PROFILE},
    [FORMAT_GPROF] = {"gprof", FAMILY_PROFILE},
    [FORMAT_CALLGRIND] = {"callgrind", FAMILY_PROFILE},
    [FORMAT_PHASES] = {"phases", FAMILY_PHASES},
    [FORMAT_LLVM] = {"llvm", FAMILY_PASSES},
    [FORMAT_GCC] = {"gcc", FAMILY_PASSES},
    [FORMAT_TIME_TRACE] = {"time-trace", FAMILY_PASSES},
    [FORMAT_GRADLE] = {"gradle", FAMILY_TASKS},
    [FORMAT_MEMCHECK] = {"memcheck", FAMILY_MEMCHECK},
    [FORMAT_KOTLIN] = {"kotlin", FAMILY_SIZE},
    [FORMAT_KLIB] = {"klib", FAMILY_SIZE},
};

extern const struct reader gmon_reader, elf_reader, kotlin_reader, klib_reader, callgrind_reader, trace_reader,
    gradle_reader, memcheck_xml_reader, log_reader;

const struct reader *const readers[READERS] = {&gmon_reader,   &elf_reader,          &kotlin_reader,
                                               &klib_reader,   &callgrind_reader,    &trace_reader,
                                               &gradle_reader, &memcheck_xml_reader, &log_reader};

uint32_t reading_input(struct reading *reading, enum format_id format, int64_t tick)
{
    struct builder *builder = reading->builder;
    return builder_input(builder, (struct input){builder_string(builder, reading->path),
                                                 builder_string(builder, formats[format].name),
                                                 .family = formats[format].family, .tick = tick, .elapsed = UNKNOWN});
}
