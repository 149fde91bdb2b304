#include "cli.h"
#include "messages.h"
#include "output.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

/* A large profile is read in a few tenths of a second, of which a fifth goes on faulting in 4 KB pages and on missing
 * the TLB. So the heap is asked to come in huge pages, and to keep what is freed. That is a choice for a program to
 * make, and not for the library. */
static void prefer_huge_pages(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    enum { RESERVED = 128 << 20, USUAL_PAD = 128 << 10, LARGEST_IN_HEAP = 32 << 20, SMALL_JOB = 2 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
    mallopt(M_TOP_PAD, RESERVED);
    void *volatile first = malloc(SMALL_JOB); /* makes the heap grow by the pad, which takes only addresses */
    char *end = sbrk(0);
    if (first && (uintptr_t)end - (uintptr_t)first > RESERVED &&
        (uintptr_t)end - (uintptr_t)first < 2 * (uintptr_t)RESERVED)
        madvise(end - RESERVED, RESERVED, MADV_HUGEPAGE);
    free(first);
    mallopt(M_TOP_PAD, USUAL_PAD);
#endif
}

/* Every file that is read comes by here, also one that was found and not named. */
static int on_progress(void *context, const char *path, uint64_t done, uint64_t size)
{
    (void)context;
    progress_show(path, done, size);
    return !done && output_is_input(path);
}

static enum status run(int count, char **arguments, struct invocation *invocation)
{
    const char *store = getenv("PROFKIT_DB");
    enum status status = fail_with(pk_options_new(&invocation->options));
    if (status || (store && *store && (status = fail_with(pk_options_set(invocation->options, "db", store)))))
        return status;
    if ((status = fail_with(use_all_cores(invocation->options))))
        return status;
    messages_attach(invocation->options);
    pk_options_on_progress(invocation->options, on_progress, NULL);
    if ((status = parse_arguments(count, arguments, invocation)))
        return status;
    bool informs = invocation->wants_version || invocation->wants_help;
    output_start(informs ? NULL : invocation->output);
    if (invocation->wants_version)
        printf("profkit %s\n", pk_version());
    else if (invocation->wants_help)
        print_help(invocation->command, stdout);
    return informs ? output_finish_printed() : invocation->command->run(invocation);
}

int main(int count, char **arguments)
{
    prefer_huge_pages();
    char **operands = calloc((size_t)count + 1, sizeof *operands); /* with room for the value of --to */
    struct invocation invocation = {.operands = operands, .to_position = -1};
    enum status status =
        operands && commands_start() ? run(count, arguments, &invocation) : fail(STATUS_FAILED, "out of memory");
    messages_flush();
    pk_options_free(invocation.options);
    commands_free();
    free(operands);
    return (int)status;
}
