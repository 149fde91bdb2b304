#include "load/workers.h"

#include "base/c_locale.h"
#include "io/files.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_JOBS = 64,
    RESULTS_FOR_EACH_JOB = 3, /* so that one long file does not leave the other threads idle */
    STACK_SIZE = 1 << 20,     /* musl's and macOS's own are too small for a reader's buffers */
};

struct result {
    const struct reader *reader;
    void *parsed;
    bool is_done;
};

struct workers {
    pk_options options; /* without the host's callbacks, which only its own thread may call */
    const path_vec *paths;
    unsigned formats, details;
    pthread_t threads[MOST_JOBS];
    size_t thread_count, most_held;
    atomic_bool is_stopping;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t changed;
    size_t started, taken; /* how many of the paths */
    size_t held;           /* files that are being parsed, or that wait to be taken */
    struct result results[];
};

static bool parses_ahead(const struct reader *reader, unsigned formats)
{
    return reader->parse && (reader->formats & formats);
}

static pk_error *parse_file(struct workers *workers, const char *path, struct result *result)
{
    USE_C_LOCALE;
    AUTO(source_close) struct source *source = NULL;
    struct peek peek = {.path = path, .text = span_of("")};
    if (!path_is_file(path)) /* a pipe can be read only once */
        return NULL;
    TRY(source_open_path(path, &workers->options, &source));
    TRY(source_head(source, &peek.bytes));
    for (size_t i = 0; readers[i] && !result->reader; i++)
        if (parses_ahead(readers[i], workers->formats) && readers[i]->bid(&peek) == BID_CERTAIN)
            result->reader = readers[i];
    if (!result->reader)
        return NULL;
    struct reading reading = {
        .options = &workers->options, .source = source, .peek = &peek, .path = path, .details = workers->details};
    TRY(result->reader->parse(&reading, &result->parsed));
    return source_cut(source) ? errorf(PK_ERROR_INPUT, "%s is cut short", path) : NULL;
}

static void discard(struct result *result)
{
    if (result->parsed)
        result->reader->free_parsed(result->parsed);
    result->parsed = NULL;
}

/* With the lock held, parses the next file if there is room for its result, and otherwise waits for a change. A file
 * that gives any trouble is left to the load, which meets the same and reports it in its turn. */
static void work_or_wait(struct workers *workers)
{
    if (workers->started == workers->paths->len || workers->held == workers->most_held) {
        pthread_cond_wait(&workers->changed, &workers->lock);
        return;
    }
    size_t position = workers->started++;
    workers->held++;
    pthread_mutex_unlock(&workers->lock);
    struct result result = {.is_done = true};
    pk_error *error = parse_file(workers, workers->paths->at[position], &result);
    if (error)
        discard(&result);
    pk_error_free(error);
    pthread_mutex_lock(&workers->lock);
    workers->results[position] = result;
    workers->held -= !result.parsed;
    pthread_cond_broadcast(&workers->changed);
}

static void *run_thread(void *context)
{
    struct workers *workers = context;
    pthread_mutex_lock(&workers->lock);
    while (!workers->is_stopping && workers->started < workers->paths->len)
        work_or_wait(workers);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static int cancel_if_stopping(void *context, const char *path, uint64_t done, uint64_t size)
{
    (void)path, (void)done, (void)size;
    const struct workers *workers = context;
    return workers->is_stopping;
}

/* The host's signals stay with its own threads. If fewer threads can be had, the load is only slower. */
static void start_threads(struct workers *workers, size_t count)
{
    pthread_attr_t attributes;
    sigset_t all, before;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (workers->thread_count < count &&
           pthread_create(&workers->threads[workers->thread_count], &attributes, run_thread, workers) == 0)
        workers->thread_count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

pk_error *workers_start(const pk_options *options, const path_vec *paths, unsigned formats, unsigned details,
                        struct workers **workers)
{
    size_t jobs = (size_t)amount_min(amount_min(options->jobs, MOST_JOBS), (int64_t)paths->len), reader = 0;
    while (readers[reader] && !parses_ahead(readers[reader], formats))
        reader++;
    *workers = NULL;
    if (jobs < 2 || !readers[reader])
        return NULL;
    TRY_ALLOC(*workers = calloc(1, sizeof **workers + paths->len * sizeof(struct result)));
    **workers = (struct workers){
        .options = {.force = options->force, .on_progress = cancel_if_stopping, .progress_context = *workers},
        .paths = paths,
        .formats = formats,
        .details = details,
        .most_held = jobs * RESULTS_FOR_EACH_JOB,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    start_threads(*workers, jobs - 1); /* the load's own thread works while it waits */
    return NULL;
}

static struct result take_next(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (!workers->results[workers->taken].is_done)
        work_or_wait(workers);
    struct result result = workers->results[workers->taken++];
    workers->held -= result.parsed != NULL;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    return result;
}

void *workers_take(struct workers *workers, const char *path, const struct reader *reader)
{
    while (workers && reader->parse && workers->taken < workers->paths->len) {
        bool is_wanted = workers->paths->at[workers->taken] == path;
        struct result result = take_next(workers);
        if (is_wanted && result.reader == reader)
            return result.parsed;
        discard(&result);
        if (is_wanted)
            break;
    }
    return NULL;
}

void workers_stop(struct workers **stopped)
{
    struct workers *workers = *stopped;
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    for (size_t i = workers->taken; i < workers->started; i++)
        discard(&workers->results[i]);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
    *stopped = NULL;
}
