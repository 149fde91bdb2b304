/* Past a limit comes a refusal that names it. Most inputs here never end, and all are read under caps. */
#include "base/bounds.h"
#include "specimens.h"

#include <archive.h>
#include <archive_entry.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif

/* Sanitizers and emulators need far more address space and time, and macOS caps no address space. */
static const char *caps(int mebibytes)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || __has_feature(address_sanitizer) ||                 \
    __has_feature(thread_sanitizer) || defined __APPLE__
    mebibytes = 0;
#endif
    return mebibytes && !*EMULATOR ? format("ulimit -t 20 && ulimit -v %d", mebibytes << 10) : "ulimit -t 300";
}

static void expect_refusal(int mebibytes, const char *writer, const char *arguments, const char *reason)
{
    assert_has(complaint(1, "%s && { %s; } | profkit %s", caps(mebibytes), writer, arguments), reason);
}

#define ENDLESS(text) "yes '" text "' | tr -d '\\n'"

TEST(a_line)
{
    expect_refusal(300, ENDLESS("aaaaaaaaaaaaaaa"), "-", "line is longer than the limit of 16 MiB");
    expect_refusal(300, "{ echo 'events: Ir'; " ENDLESS("aaaaaaaaaaaaaaa") "; } | gzip -1", "-", "limit of 16 MiB");
}

TEST(a_name)
{
    put("longest", format("events: Ir\nfn=%s\n1 5\n", repeat("a", LIMIT_NAME)));
    assert_rows(view("flat longest"), "self", "5\n");
    put("longer", format("events: Ir\nfn=%s\n1 5\n", repeat("a", LIMIT_NAME + 1)));
    expect_refusal(300, "cat longer", "-", "name is longer than the limit of 1 MiB");
    expect_refusal(300, "printf '{\"traceEvents\":[{\"name\":\"'; " ENDLESS("aaaaaaaaaaaaaaa"), "-", "limit of 1 MiB");
}

TEST(nesting)
{
    expect_refusal(300, "printf '{\"traceEvents\":'; " ENDLESS("["), "-", "deeper than the limit of 200");
    put("log", format("%sLowering: 1 msec\n", repeat("\t", LIMIT_NESTING + 1)));
    expect_refusal(300, "cat log", "-", "deeper than the limit of 200");
    put("Deep.kt", repeat("\"${", LIMIT_NESTING + 1));
    expect_refusal(300, ":", "size Deep.kt", "limit of 200");
    expect_refusal(300, ":", format("info $(mkdir -p %s; echo d)", repeat("d/", LIMIT_NESTING + 2)), "limit of 200");
}

/* libxml2 stops at its own limits, and returns what it has read so far as if it were all. */
TEST(a_gradle_page_that_the_parser_gives_up_on)
{
    const char *page = bytes_of(specimen_named("gradle/profile.html")).at, *heading = "<h2>Task Execution";
    put("deep", replace(page, heading, format("%s%s", repeat("<div>", 300), heading)));
    expect_refusal(300, "cat deep", "tasks -", "limit");
    put("long", replace(page, heading, format("<p>%s</p>%s", repeat("some words\n", 1000000), heading)));
    expect_refusal(300, "cat long", "tasks -", "limit");
}

TEST(events)
{
    expect_refusal(300, "printf events:; seq -f ' E%g' 257 | tr -d '\\n'; printf '\\nfn=f\\n1 1\\n'", "-",
                   "limit of 256");
}

TEST(memcheck_records)
{
    expect_refusal(300, "echo '==1== Invalid read of size 4'; yes '==1==    by 0x1: f (a.c:1)'", "-", "limit of 10000");
    expect_refusal(300, "echo '<valgrindoutput><error>'; yes '<what>aaaaaaaaaaaaaaa</what>'", "-", "limit of 16 MiB");
}

TEST(distinct_names)
{
    expect_refusal(1500, "echo 'events: Ir'; awk 'BEGIN { for (i = 0; ; i++) print \"fn=f\" i \"\\n1 1\" }'", "flat -",
                   "limit of 5000000");
}

TEST(files_that_are_held_whole)
{
    expect_refusal(3500, "printf 'gmon\\1'; cat /dev/zero", "-", "limit of 1024 MiB");
    expect_refusal(1000, "echo '<title>Profile report</title>'; yes \"$(printf %9999s)\"", "-", "limit of 256 MiB");
}

TEST(a_klib_that_unpacks_to_too_much)
{
    struct archive *zip = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    static char zeros[1 << 20];
    archive_entry_set_pathname(entry, "default/ir/files.knf");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, LIMIT_KLIB_ENTRY + sizeof zeros);
    assert_true(archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                archive_write_set_options(zip, "compression-level=1") == ARCHIVE_OK &&
                archive_write_open_filename(zip, "large.klib") == ARCHIVE_OK &&
                archive_write_header(zip, entry) == ARCHIVE_OK);
    for (size_t size = 0; size <= LIMIT_KLIB_ENTRY; size += sizeof zeros)
        assert_int_equal(archive_write_data(zip, zeros, sizeof zeros), sizeof zeros);
    archive_entry_free(entry);
    assert_int_equal(archive_write_free(zip), ARCHIVE_OK);
    expect_refusal(200, ":", "size large.klib", "limit of 256 MiB");
}

TEST(a_count_in_a_file_sizes_no_allocation)
{
    enum { BIN_COUNT = 20 + 1 + 8 + 8 };
    struct span gmon = bytes_of(specimen_named("gmon/gmon.out"));
    memset((char *)gmon.at + BIN_COUNT, 0x7F, 4);
    write_whole("gmon.out", gmon);
    expect_refusal(200, ":", "info gmon.out", "truncated");
    put("ids", "events: Ir\nfn=(4000000000) f\n4000000000 5\nfn=(4000000000)\n1 2\n");
    assert_string_equal(output("%s && profkit flat ids --csv --columns name,self", caps(200)), "name,self\r\nf,7\r\n");
}

TEST(a_sum_that_overflows)
{
    put("half", "events: Ir\nfn=f\n1 5000000000000000000\n");
    assert_rows(view("flat half"), "self", "5000000000000000000\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat half half"), "64");
    put("two", "events: Ir\nfn=f\n1 5000000000000000000\nfn=g\n1 5000000000000000000\n");
    assert_has(refusal(PK_ERROR_INPUT, "flat two"), "64");
    put("log", repeat("Lowering: 99999999999 msec\n", 100));
    assert_has(refusal(PK_ERROR_INPUT, "phases log"), "64");
}
