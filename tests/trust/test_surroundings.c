/* What goes wrong around a sound input: the disk, the pipe, the user's patience, and other threads. */
#include "specimens.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 8 };

static pk_error *answer_for(const struct specimen *specimen, struct span bytes, uint64_t *answer)
{
    AUTO(release_profile) pk_profile *profile = NULL;
    TRY(load_bytes(specimen->name, bytes, specimen->companion, NULL, &profile));
    TRY(ask_many(profile, 0, 1, digest, answer));
    return specimen == specimens ? pk_store_save(profile, NULL, NULL) : NULL;
}

struct worker {
    pthread_t thread;
    const struct span *inputs;
    uint64_t answer;
    pk_error *error;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    for (size_t i = 0; i < specimen_count && !worker->error; i++)
        worker->error = answer_for(&specimens[i], worker->inputs[i], &worker->answer);
    return NULL;
}

/* It comes first, so that the threads also race to start the libraries. */
TEST(eight_threads_get_the_answers_of_one_and_share_a_store)
{
    struct span *inputs = keep(calloc(specimen_count, sizeof *inputs), free);
    for (size_t i = 0; i < specimen_count; i++)
        inputs[i] = compressed(bytes_of(&specimens[i]), i % 2 ? "gzip" : "zstd");
    struct worker workers[THREADS], alone = {.inputs = inputs};
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = alone;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    assert_ok((work(&alone), alone.error));
    for (size_t i = 0; i < THREADS; i++) {
        assert_ok(workers[i].error);
        assert_int_equal(workers[i].answer, alone.answer);
    }
    assert_int_equal(pk_table_rows(view("runs")), THREADS + 1);
}

static int refuse_bytes(void *calls, const void *bytes, size_t size)
{
    (void)bytes, (void)size;
    ++*(int *)calls;
    return ENOSPC;
}

TEST(every_output_stops_at_a_failed_write)
{
    pk_profile *profile = load(format("'%s/callgrind/contexts.out' '%s/phases/build.log'", FUZZ_CORPUS, FUZZ_CORPUS));
    size_t failures = 0;
    for (size_t i = 0; i < question_count; i++) {
        int calls = 0;
        pk_error *error = unless_refusal(ask(profile, &questions[i], refuse_bytes, &calls));
        assert_int_equal(calls, error != NULL);
        if (error)
            assert_has(message_of(error, PK_ERROR_OUTPUT), strerror(ENOSPC));
        failures += error != NULL;
    }
    assert_true(failures > question_count / 2);
}

static void put_large_profile(void)
{
    struct text text = {0};
    text_put(&text, "events: Ir\n");
    for (int i = 0; i < 20000; i++)
        text_printf(&text, "fn=function_%d\n1 %d\n", i, i + 1);
    write_whole("large", kept_text(&text));
}

TEST(a_full_disk_is_an_error)
{
    if (access("/dev/full", W_OK) != 0)
        skip();
    put_large_profile();
    assert_has(complaint(1, "profkit flat large --csv > /dev/full"), strerror(ENOSPC));
    assert_has(complaint(1, "profkit flat large --top 1 > /dev/full"), strerror(ENOSPC));
    assert_has(complaint(1, "profkit export --to callgrind large > /dev/full"), strerror(ENOSPC));
}

/* A limit on the size of files stands in for a disk that fills. */
TEST(a_file_or_a_store_that_cannot_grow_stays_as_it_was)
{
    put_large_profile();
    put("rows.csv", "earlier");
    assert_has(complaint(1, "trap '' XFSZ; ulimit -f 64; profkit flat large -o rows.csv"), "rows.csv");
    assert_string_equal(output("ls -A; cat rows.csv"), "large\nrows.csv\nearlier");
    import("'%s/phases/build.log' --label=earlier", FUZZ_CORPUS);
    assert_has(complaint(1, "trap '' XFSZ; ulimit -f 1000; profkit import large"), "the store is as it was");
    assert_rows(view("runs"), "label", "earlier\n");
}

TEST(a_closed_pipe_ends_the_program_without_a_word)
{
    put_large_profile();
    struct outcome outcome = run("profkit flat large --csv --columns name | head -n 2");
    assert_string_equal(outcome.out, "name\r\nfunction_19999\r\n");
    assert_string_equal(outcome.err, "");
}

static int cancel_at_zero(void *countdown, const char *path, uint64_t done, uint64_t size)
{
    (void)path, (void)done, (void)size;
    return --*(int *)countdown == 0;
}

/* Under a sanitizer, this also shows that a cancelled load frees everything. */
static void cancel_at_every_turn(const char *name, struct span bytes, const char *companion)
{
    pk_options *options = options_of("");
    for (int turn = 1, countdown = 0; countdown <= 0; turn++) {
        AUTO(release_profile) pk_profile *profile = NULL;
        countdown = turn;
        pk_options_on_progress(options, cancel_at_zero, &countdown);
        pk_error *error = load_bytes(name, bytes, companion, options, &profile);
        assert_int_equal(profile != NULL, countdown > 0);
        if (error)
            assert_has(message_of(error, PK_ERROR_CANCELLED), "cancelled");
        else
            assert_true(turn > 2);
    }
}

TEST(a_load_can_be_cancelled_at_every_turn)
{
    FOR_SPECIMENS (each) {
        cancel_at_every_turn(each->name, bytes_of(each), each->companion);
        cancel_at_every_turn(each->name, compressed(bytes_of(each), "xz"), each->companion);
    }
    put_large_profile();
    cancel_at_every_turn("large", span_of(slurp("large", NULL)), FUZZ_CORPUS "/time-trace");
}
