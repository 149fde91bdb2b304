/* The main() of a program made of TESTs. The linker leaves it out of a program that has its own. */
#include "support.h"

enum { MOST_TESTS = 100 };

static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;

void register_test(const char *name, CMUnitTestFunction function)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count++] = (struct CMUnitTest){
        .name = name, .test_func = function, .setup_func = enter_scratch, .teardown_func = leave_scratch};
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("tests", tests, test_count, NULL, NULL) != 0;
}
