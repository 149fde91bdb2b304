/* Gives every file of corpus/ to its target, and asks every question. It needs no libFuzzer. */
#include "io/files.h"
#include "support/support.h"
#include "tests/fuzz/targets.h"

TEST(the_corpus_is_read_or_refused)
{
    for (const struct target *target = targets; target < targets + target_count; target++) {
        AUTO(directory_free) struct directory directory = {0};
        bool any_loaded = false;
        assert_ok(directory_list(format("%s/%s", FUZZ_CORPUS, target->name), &directory));
        for (size_t i = 0; i < directory.entries.len; i++) {
            struct span input;
            bool loaded = false;
            input.at = slurp(directory.entries.at[i].path, &input.len);
            assert_ok(target_run(target, input, 1, &loaded));
            any_loaded |= loaded;
        }
        if (!any_loaded)
            fail_msg("the target %s refuses all its inputs, so fuzzing would start from nothing", target->name);
    }
}
