/* The numbers of perf.data, from the kernel's interface and from what perf and simpleperf add to it. They are spelt out
 * here because a recording is also read where there is no <linux/perf_event.h>. */
#pragma once

#include "io/cursor.h"

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_THROTTLE = 5,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_SWITCH = 14,
    RECORD_SWITCH_CPU_WIDE = 15,
    RECORD_CALLCHAIN_DEFERRED = 22,

    RECORD_FIRST_OF_TOOLS = 64, /* from here on the recorder wrote them, and they have no time */
    RECORD_ATTRIBUTE = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,

    RECORD_FIRST_OF_SIMPLEPERF = 32768, /* these keep the high half of their size in `misc` */
    RECORD_KERNEL_SYMBOLS = 32769,
    RECORD_SPLIT = 32772,
    RECORD_SPLIT_END = 32773,
    RECORD_EVENT_IDS = 32774,
};

enum { RECORD_HEADER_SIZE = 8 };

/* One record, whose bytes are borrowed. */
struct perf_record {
    uint32_t type, misc;
    struct cursor body; /* what follows the header */
    uint64_t position;  /* in the file; that of the compressed record, for one that was inside it */
};

/* A record's `misc`. The meaning of the high bits depends on its type. */
enum {
    MISC_MODE = 7,
    MISC_MMAP_DATA = 1 << 13,
    MISC_COMM_EXEC = 1 << 13,
    MISC_FORK_EXEC = 1 << 13,
    MISC_SWITCH_OUT = 1 << 13,
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_BUILD_ID_SIZE = 1 << 15,
    MISC_LOST_BY_FILTER = 1 << 15,
};

enum cpu_mode { MODE_UNKNOWN, MODE_KERNEL, MODE_USER, MODE_HYPERVISOR, MODE_GUEST_KERNEL, MODE_GUEST_USER };

enum sample_field {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDRESS = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCHES = 1 << 11,
    SAMPLE_USER_REGISTERS = 1 << 12,
    SAMPLE_USER_STACK = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
};

enum read_field {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4,
};

enum branch_flag { BRANCH_CALL_STACK = 1 << 11, BRANCH_HARDWARE_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

enum event_flag {
    EVENT_INHERIT = 1 << 1,
    EVENT_EXCLUDE_USER = 1 << 4,
    EVENT_EXCLUDE_KERNEL = 1 << 5,
    EVENT_FREQUENCY = 1 << 10,
    EVENT_SAMPLE_ID_ALL = 1 << 18,
    EVENT_CONTEXT_SWITCH = 1 << 26,
};

enum event_type { EVENT_HARDWARE = 0, EVENT_SOFTWARE = 1, EVENT_TRACEPOINT = 2, EVENT_RAW = 4 };

/* A chain's markers say whose addresses follow. */
#define CHAIN_FIRST_MARKER ((uint64_t)-4095)
#define CHAIN_KERNEL ((uint64_t)-128)
#define CHAIN_USER ((uint64_t)-512)
#define CHAIN_USER_DEFERRED ((uint64_t)-640)

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_COMMAND_LINE = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_DIRECTORY = 24,
    FEATURE_FILES = 128, /* simpleperf's, from here on */
    FEATURE_META_INFO = 129,
    FEATURE_FILES2 = 132,
    FEATURE_FIRST_MAPPINGS = 134,
    FEATURES = 256
};

enum { BUILD_ID_SIZE = 20, PROTECTION_JIT = 0x4000 };

/* The pid of the kernel's mappings. */
#define KERNEL_PID UINT32_MAX

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_uint(cursor, sizeof(uint32_t));
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    return cursor_uint(cursor, sizeof(uint64_t));
}
