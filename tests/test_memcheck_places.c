/* Which of a Memcheck record's frames is the user's. */
#include "support/support.h"

/* A loss record whose frames are separated by '|'. */
static char *leak(int number, const char *frames)
{
    char *text = format("==5== %d bytes in 1 blocks are definitely lost in loss record %d of 9\n"
                        "==5==    at 0x1: malloc (vg_replace_malloc.c:1)\n",
                        10 * number, number);
    for (char *rest = format("%s", frames), *frame; (frame = strsep(&rest, "|"));)
        text = format("%s==5==    by 0x%d: %s\n", text, number, frame);
    return format("%s==5== \n", text);
}

static char *place_of(const char *frames)
{
    put("in", leak(1, format("%s|main (app.cpp:1)", frames)));
    return rows(view("memcheck in"), "function");
}

TEST(inlined_frames_of_the_cxx_library_are_known_by_their_headers)
{
    assert_string_equal(place_of("lock (std_mutex.h:100)|emplace (optional:12)|fill() (app.cpp:4)"), "fill()\n");
    assert_string_equal(place_of("_M_grow (random.h:7)|fill() (app.cpp:4)"), "fill()\n");
    assert_string_equal(place_of("swap (/usr/include/c++/12/bits/move.h:7)|fill() (/src/app.cpp:4)"), "fill()\n");
}

TEST(a_users_function_may_have_a_name_of_the_c_librarys)
{
    assert_string_equal(place_of("read (connection.cpp:5)"), "read\n");
    assert_string_equal(place_of("invoke (/src/invoke.h:5)"), "invoke\n");
    assert_string_equal(place_of("__cxx_global_var_init (app.cpp:5)"), "__cxx_global_var_init\n");
    assert_string_equal(place_of("__vfprintf (vfprintf.cpp:9)|printf (stdio.cpp:5)"), "main\n");
    assert_string_equal(place_of("read (read.c:26)"), "main\n");
    assert_string_equal(place_of("strdup (strdup.cpp:3)"), "main\n");
}

TEST(what_the_resolver_calls_is_the_librarys)
{
    assert_string_equal(
        place_of("make_request (check_pf.c:52)|__check_pf (check_pf.c:9)|getaddrinfo (getaddrinfo.c:33)"), "main\n");
    assert_string_equal(place_of("grow (buffer.c:2)|getaddrinfo (resolver.c:33)"), "grow\n");
}

TEST(what_the_library_calls_back_is_the_users)
{
    assert_string_equal(place_of("compare (app.c:3)|msort_with_tmp (msort.c:64)|qsort_r (msort.c:296)"), "compare\n");
    assert_string_equal(place_of("on_alarm (app.c:3)|??? (in /lib/libc.so.6)|getaddrinfo (getaddrinfo.c:33)"),
                        "on_alarm\n");
    assert_string_equal(place_of("fill (cookie.c:3)|_IO_file_underflow (fileops.c:66)|getdelim (iogetdelim.c:33)"),
                        "fill\n");
}

static void put_callers_of(const char *wrapper)
{
    char *log = format("%s", "");
    for (int i = 1; i <= 3; i++)
        log = format("%s%s", log, leak(i, format("%s (util.cpp:4)|user%d (app.c:%d)", wrapper, i, i)));
    put("in", log);
}

TEST(a_wrapper_of_the_allocator_is_noticed_and_can_be_hidden)
{
    put_callers_of("xmalloc");
    assert_rows(view("memcheck in --by=function"), "function|bytes", "xmalloc|60\n");
    assert_has(notes(), "--hide '^xmalloc");
    assert_rows(view("memcheck in --hide=^xmalloc"), "function|file|line|bytes",
                "user3|app.c|3|30\nuser2|app.c|2|20\nuser1|app.c|1|10\n");
    assert_lacks(notes(), "--hide");
}

TEST(the_suggested_pattern_works_when_it_is_pasted)
{
    static const char *const wrappers[] = {
        "(anonymous namespace)::grab(int)", "char* grab<char>(int)", "Pool::operator new[](unsigned long)",
        "main::{lambda()#1}::operator()() const", "main::'lambda'()::operator()() const"};
    for (size_t i = 0; i < LENGTH_OF(wrappers); i++) {
        put_callers_of(wrappers[i]);
        view("memcheck in");
        const char *start = strstr(notes(), "--hide"), *end = strstr(notes(), " shows its callers");
        assert_true(start && end);
        assert_string_equal(output("profkit memcheck in --csv --columns function %.*s", (int)(end - start), start),
                            "function\r\nuser3\r\nuser2\r\nuser1\r\n");
    }
}

TEST(stacks_share_their_callers_in_whatever_order_they_come)
{
    const char *first = "first (app.c:2)|main (app.c:1)", *second = "second (app.c:3)|main (app.c:1)";
    put("in", format("%s%s%s%s", leak(1, first), leak(2, second), leak(3, first), leak(4, second)));
    assert_rows(view("memcheck in --by=function"), "function|bytes", "second|60\nfirst|40\n");
    output("profkit import in");
    /* main, and under it each function with its malloc. */
    assert_rows(view("sql 'SELECT count(*) FROM stack'"), NULL, "5\n");
}

TEST(the_standard_library_of_rust_is_no_place)
{
    assert_rows(view("memcheck $DATA/memcheck/rust/report.txt --where=records"), "function", "l::second\nl::first\n");
    assert_string_equal(place_of("alloc (alloc.rs:95)|do_alloc<alloc::alloc::Global> (src/raw/alloc.rs:19)|"
                                 "<&str as <alloc::ffi::CString>::new::Spec>::new (c_str.rs:302)|"
                                 "<alloc::raw_vec::RawVecInner>::finish_grow (in /app)|app::load (mod.rs:4)"),
                        "app::load\n");
    assert_string_equal(place_of("<app::Name as core::fmt::Display>::fmt (name.rs:4)"),
                        "<app::Name as core::fmt::Display>::fmt\n");
    assert_string_equal(place_of("grow (/home/app/src/alloc.rs:4)"), "grow\n");
    assert_string_equal(place_of("core::Engine::start() (in /app)"), "core::Engine::start()\n");
}

TEST(code_can_be_hidden_by_its_file_or_its_object)
{
    put("in", leak(1, "inflate (in /opt/libz.so)|unpack (vendor.c:3)|main (app.c:1)"));
    assert_rows(view("memcheck in --hide-object=libz"), "function", "unpack\n");
    assert_rows(view("memcheck in --hide-object=libz --hide-file=^vendor"), "function", "main\n");
    assert_string_equal(notes(), "");
    view("memcheck in --hide-file=vendr");
    assert_has(notes(), "matches no");
}

TEST(xml_has_a_frames_directory_and_object_to_hide_it_by)
{
    put("in", "<valgrindoutput><error><kind>InvalidRead</kind><stack>"
              "<frame><obj>/opt/libz.so</obj><fn>inflate</fn><dir>/src/vendor</dir><file>z.c</file></frame>"
              "<frame><obj>/app</obj><fn>main</fn><dir>/src</dir><file>app.c</file></frame></stack></error>");
    assert_rows(view("memcheck in --columns=file,object"), NULL, "z.c|?\n");
    assert_rows(view("memcheck in --hide-file=/vendor/"), "function", "main\n");
    assert_rows(view("memcheck in --hide-file=^z"), "function", "main\n");
    assert_rows(view("memcheck in --hide-object=libz"), "function", "main\n");
}
