/* No one demangler will do. GNU's, in libiberty, reads Rust too, can be stopped part of the way, and spells names as
 * perf and Valgrind do; but it cannot read a seventh of what clang 18 and later write for libc++. LLVM's, in libc++abi,
 * reads those. So GNU's is asked first. Where there is no libiberty, as on macOS, the C++ runtime's takes its place. */
#include "symbols/demangle.h"

#include "symbols/expansion.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/* Demanglers recurse for each letter of a name such as "PPPP...", and C++'s cannot be stopped once it has started. */
enum { LONGEST_MANGLED = 4096 };
static const double MOST_UNSTOPPABLE_WORK = 0x1p26;

typedef char *cxa_demangle_fn(const char *mangled, char *buffer, size_t *size, int *status);

/* Each of the demanglers adds to `plain`, and says whether it read the name. */
static bool demangle_with(cxa_demangle_fn *function, const char *mangled, struct text *plain)
{
    struct span name = span_of(mangled);
    int status;
    if (!function || name.len > LONGEST_MANGLED || !span_starts(name, "_Z") ||
        expansion_bound(name).all > MOST_UNSTOPPABLE_WORK)
        return false;
    char *result = function(mangled, NULL, NULL, &status);
    bool fits = result && strlen(result) <= LIMIT_DEMANGLED;
    plain->failed |= status == -1;
    if (fits)
        text_put(plain, result);
    free(result);
    return fits;
}

#ifdef HAVE_LIBIBERTY

#include <libiberty/demangle.h>
#include <setjmp.h>

static const double MOST_SILENT_WORK = 0x1p32;

struct output {
    struct text *plain;
    size_t room;
    jmp_buf overflow;
};

static void add_output(const char *bytes, size_t count, void *context)
{
    struct output *output = context;
    if (count > output->room)
        longjmp(output->overflow, 1);
    output->room -= count;
    text_add(output->plain, (struct span){bytes, count});
}

static bool demangle_first(const char *mangled, struct text *plain)
{
    struct output output = {.plain = plain, .room = LIMIT_DEMANGLED};
    size_t start = plain->len;
    if (setjmp(output.overflow))
        return false;
    /* Rust's older names are also valid C++, so Rust comes first. */
    if (!has_huge_binder(span_of(mangled)) && rust_demangle_callback(mangled, 0, add_output, &output))
        return true;
    plain->len = start;
    return mangled[1] == 'Z' && strlen(mangled) <= LONGEST_MANGLED &&
           expansion_bound(span_of(mangled)).silent <= MOST_SILENT_WORK &&
           cplus_demangle_v3_callback(mangled, DMGL_PARAMS, add_output, &output);
}

#else

cxa_demangle_fn __cxa_demangle;

static bool demangle_first(const char *mangled, struct text *plain)
{
    return demangle_with(__cxa_demangle, mangled, plain);
}

#endif

static cxa_demangle_fn *llvm_demangler;

/* Linking libc++abi would replace the exception handling of a host that uses libstdc++, so it is loaded privately. */
static void load_llvm_demangler(void)
{
    void *library = dlopen("libc++abi.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library)
        llvm_demangler = (cxa_demangle_fn *)dlsym(library, "__cxa_demangle");
}

static bool demangle_second(const char *mangled, struct text *plain)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_llvm_demangler);
    return demangle_with(llvm_demangler, mangled, plain);
}

struct span demangle(struct span name, struct text *scratch)
{
    struct span version = name, mangled = span_until(&version, '@');
    if (span_starts(mangled, "__Z") || span_starts(mangled, "__R")) /* Mach-O's extra underscore */
        mangled = span_from(mangled, 1);
    if (!span_starts(mangled, "_Z") && !span_starts(mangled, "_R")) /* or a C function f would become "float" */
        return name;
    char copy[4 * LONGEST_MANGLED];
    if (mangled.len >= sizeof copy || memchr(mangled.at, '\0', mangled.len))
        return name;
    memcpy(copy, mangled.at, mangled.len);
    copy[mangled.len] = '\0';
    scratch->len = 0;
    if (!demangle_first(copy, scratch)) {
        scratch->len = 0;
        if (!demangle_second(copy, scratch))
            return name;
    }
    text_add(scratch, span_between(span_end(mangled), span_end(name)));
    return text_span(scratch);
}
