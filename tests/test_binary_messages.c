/* What a user is told when a recording's binary is missing or is another build. The recording is a sanitizer's report,
 * whose frame at 0x104bc lies in hidden() of library-aarch64.so. */
#include "support/support.h"

#define SYMBOLS "$DATA/symbols/"

static void put_report(const char *build_id)
{
    put("log", format("==7==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000\n"
                      "    #0 0x7f00104bc  (/data/libgame.so+0x104bc)%s\n\n"
                      "SUMMARY: AddressSanitizer: SEGV (/data/libgame.so+0x104bc)\n==7==ABORTING\n",
                      build_id));
}

#define BUILD_ID " (BuildId: d36047b17b2ed3a9d84a2abec8df164fe963fc74)"

TEST(a_missing_binary_is_a_note_with_its_share)
{
    put_report(BUILD_ID);
    view("memcheck log");
    assert_has(notes(), "100.0% of the frames have no name, in libgame.so (build id d36047b1), which was not found");
    assert_string_equal(warnings(), "");
}

TEST(a_stripped_binary_is_a_note)
{
    put_report(BUILD_ID);
    view("memcheck log " SYMBOLS "stripped.so");
    assert_has(notes(), "stripped.so is stripped");
    assert_rows(view("memcheck log " SYMBOLS "stripped.so " SYMBOLS "library.debug"), "function|line", "hidden|4\n");
    assert_string_equal(notes(), "");
}

TEST(another_build_that_the_user_gave_is_a_warning)
{
    put_report(BUILD_ID);
    output("mkdir lib && cp " SYMBOLS "library-arm.so lib/libgame.so");
    assert_lacks(rows(view("memcheck log --debug-dir=lib"), "function"), "hidden");
    assert_has(warnings(), "lib/libgame.so is another build");
    view("memcheck log " SYMBOLS "library-arm.so");
    assert_has(notes(), "library-arm.so is not used");
}

TEST(names_without_a_build_id_are_said_to_be_unchecked)
{
    put_report("");
    output("cp " SYMBOLS "library-aarch64.so libgame.so");
    assert_rows(view("memcheck log"), "function", "hidden\n");
    assert_has(notes(), "no build id, such as libgame.so");
}
