/* libFuzzer's entry. The script "run" sets the environment: FUZZ_TARGET names the target, and FUZZ_SECONDS is the
 * length of the run. Both limits here are in processor time, where libFuzzer's own go by the clock, so a busy machine
 * neither shortens a run nor makes an input look endless. */
#include "tests/fuzz/targets.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

enum {
    SECONDS_FOR_AN_INPUT = 30,
    ONE_QUESTION_IN = 67, /* all of them would leave little time for the reader */
};

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const struct target *target;
static long seconds;

static void fail(const char *why)
{
    (void)fprintf(stderr, "%s\n", why);
    abort();
}

static void on_endless_input(int signal_number)
{
    (void)signal_number;
    abort();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter): libFuzzer's prototype */
{
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET"), *length = getenv("FUZZ_SECONDS");
    for (size_t i = 0; name && i < target_count; i++)
        if (strcmp(targets[i].name, name) == 0)
            target = &targets[i];
    if (!target || !length)
        fail("FUZZ_TARGET must name a directory of tests/fuzz/corpus, and FUZZ_SECONDS must be set");
    seconds = strtol(length, NULL, 10);
    (void)signal(SIGPROF, on_endless_input);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    bool loaded;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SECONDS_FOR_AN_INPUT}, NULL);
    pk_error *error = target_run(target, (struct span){(const char *)bytes, size}, ONE_QUESTION_IN, &loaded);
    if (error)
        fail(pk_error_message(error));
    if (clock() / CLOCKS_PER_SEC >= seconds)
        (void)raise(SIGUSR1); /* libFuzzer's signal to end well */
    return 0;
}
