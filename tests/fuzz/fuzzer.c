/* libFuzzer's entry. The environment variable FUZZ_TARGET names the target; see the script "run". */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const struct target *chosen_target(void)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < target_count; i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    (void)fputs("FUZZ_TARGET must name a directory of tests/fuzz/corpus\n", stderr);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { ONE_QUESTION_IN = 67 }; /* all of them would leave little time for the reader */
    bool loaded;
    pk_error *error = target_run(chosen_target(), (struct span){(const char *)bytes, size}, ONE_QUESTION_IN, &loaded);
    if (error) {
        (void)fprintf(stderr, "%s\n", pk_error_message(error));
        abort();
    }
    return 0;
}
