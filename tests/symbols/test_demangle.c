#include "frames.h"
#include "symbols/demangle.h"

#include <dlfcn.h>

static char *plain(const char *name)
{
    AUTO(text_free) struct text scratch = {0};
    struct span result = demangle(span_of(name), &scratch);
    assert_false(scratch.failed);
    return format("%.*s", (int)result.len, result.at);
}

TEST(only_mangled_names_change)
{
    assert_string_equal(plain("_ZN4Mesh4skinERK4Pose"), "Mesh::skin(Pose const&)");
    assert_string_equal(plain("__ZN4Mesh4skinEv"), "Mesh::skin()");
    assert_string_equal(plain("_Znwm@plt"), "operator new(unsigned long)@plt");
    const char *const others[] = {"f", "_Z", "_Zebra", "_Read", "kfun:main(){}", ""};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        assert_string_equal(plain(others[i]), others[i]);
}

/* The system's libc++abi is optional, and may be older than the name. */
static bool libcxxabi_reads(const char *name)
{
    void *library = dlopen("libc++abi.so.1", RTLD_LAZY | RTLD_LOCAL);
    char *(*function)(const char *, char *, size_t *, int *) = library ? dlsym(library, "__cxa_demangle") : NULL;
    int status = -1;
    if (function)
        free(function(name, NULL, NULL, &status));
    return status == 0;
}

TEST(names_of_clang_18_are_read)
{
    if (!libcxxabi_reads("_Z6thriceITk5SmalliET_S0_"))
        skip();
    assert_string_equal(plain("_Z6thriceITk5SmalliET_S0_"), "int thrice<int>(int)");
    assert_string_equal(plain("_Z5twiceIiTnNSt9enable_ifIXsr3std11is_integralIT_EE5valueEiE4typeELi0EES1_S1_"),
                        "int twice<int, 0>(int)");
}

TEST(both_of_rusts_schemes_are_read)
{
#ifndef HAVE_LIBIBERTY
    skip();
#endif
    assert_string_equal(plain("_ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE"),
                        "std::rt::lang_start::{{closure}}");
    assert_string_equal(plain("_RNvMNtCs1234_4game4meshNtB2_4Mesh4skin"), "<game::mesh::Mesh>::skin");
}

static char digit(int value)
{
    return "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value];
}

/* P<A, A>, then P of two of that, and so on. */
static char *doubling(int times)
{
    char *name = format("1A1PIS_S_E");
    for (int i = 1; i < times; i++)
        name = format("%sS0_IS%c_S%c_E", name, digit(i), digit(i));
    return name;
}

TEST(a_name_that_would_be_huge_stays_mangled)
{
    assert_has(plain(format("_Z1f%s", doubling(3))), "f(A, P<A, A>, P<P<A, A>, P<A, A>");
    const char *const names[] = {
        format("_Z1f%s", doubling(35)),
        format("_Z1f%s", doubling(16)),
        format("_Z1fITk5SmalliEv%s", doubling(35)), /* for LLVM's demangler */
        format("_Z1fDpFv%sE", doubling(35)),        /* the search for the pack prints nothing */
        format("_Z1fITk1CiJ%sEEv%si%s", repeat("i", 500), repeat("Dp1PIT0_", 8), repeat("E", 8)),
        format("_Z1f%si", repeat("P", 100000)),
        format("_Z1f%si", repeat("P", 10000)),
        "_RNvMINtC1a1bFGzzzzzzzzz_EuEu1f",
    };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        assert_string_equal(plain(names[i]), names[i]);
}
