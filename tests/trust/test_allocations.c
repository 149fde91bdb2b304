/* Each allocation fails in turn. The call then reports that, or else gives the usual answer; and nothing is left
 * behind. The linker sends the library's own allocations here, and SQLite's come through its configuration. */
#include "specimens.h"
#include "support/traces.h"

#include <sqlite3.h>
#include <unistd.h>

enum allocator { NOBODY, PROFKIT, SQLITE };

static struct {
    enum allocator failing;
    size_t countdown; /* 0 once the failure has happened */
    bool tracking;
    void *live[4096];
    size_t live_count;
} heap;

static bool may_allocate(enum allocator allocator)
{
    return heap.failing != allocator || !heap.countdown || --heap.countdown;
}

static void *remember(void *block)
{
    if (heap.tracking && block) {
        if (heap.live_count == COUNT_OF(heap.live))
            abort();
        heap.live[heap.live_count++] = block;
    }
    return block;
}

static void forget(const void *block)
{
    for (size_t i = heap.live_count; i--;)
        if (heap.live[i] == block)
            heap.live[i] = heap.live[--heap.live_count];
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *block, size_t size);
char *__real_strdup(const char *text);
void __real_free(void *block);

void *__wrap_malloc(size_t size)
{
    return may_allocate(PROFKIT) ? remember(__real_malloc(size)) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate(PROFKIT) ? remember(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!may_allocate(PROFKIT))
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

char *__wrap_strdup(const char *text)
{
    return may_allocate(PROFKIT) ? remember(__real_strdup(text)) : NULL;
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static sqlite3_mem_methods sqlite_heap;

static void *sqlite_malloc(int size)
{
    return may_allocate(SQLITE) ? sqlite_heap.xMalloc(size) : NULL;
}

__attribute__((constructor)) static void hook_libraries(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_heap);
    sqlite3_mem_methods methods = sqlite_heap;
    methods.xMalloc = sqlite_malloc;
    if (sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) != SQLITE_OK)
        abort();
}

struct trial {
    const char *paths[2];
    const struct question *question;
    enum { WHILE_LOADING, WHILE_ASKING, WHILE_STORING } when;
    enum allocator allocator;
    size_t step;
};

static pk_error *load_paths(const char *const paths[2], pk_profile **profile)
{
    pk_loader *loader = NULL;
    pk_error *error = pk_loader_new(NULL, &loader);
    for (size_t i = 0; !error && i < 2 && paths[i]; i++)
        error = pk_loader_add_path(loader, paths[i]);
    if (!error)
        error = pk_loader_next(loader, profile);
    pk_loader_free(loader);
    return error;
}

static pk_error *use_store(pk_profile *profile, uint64_t *answer)
{
    AUTO(release_table) pk_table *runs = NULL;
    AUTO(release_table) pk_table *history = NULL;
    (void)remove("profkit.db");
    TRY(pk_store_save(profile, NULL, NULL));
    TRY(pk_store_runs(NULL, &runs));
    TRY(pk_store_history(NULL, &history));
    *answer += pk_table_rows(runs) + 10 * pk_table_rows(history);
    return pk_store_delete("1", NULL);
}

static pk_error *attempt(const struct trial *trial, uint64_t *answer)
{
    AUTO(release_profile) pk_profile *profile = NULL;
    heap.failing = trial->when == WHILE_LOADING ? trial->allocator : NOBODY;
    TRY(load_paths(trial->paths, &profile));
    heap.failing = trial->when == WHILE_LOADING ? NOBODY : trial->allocator;
    return trial->when == WHILE_STORING ? use_store(profile, answer) : ask(profile, trial->question, digest, answer);
}

static int first_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

/* Returns how many failures were tried; none if the question is not one for these files. */
static size_t fail_in_turn(struct trial trial)
{
    uint64_t usual = 0;
    heap.countdown = 0;
    pk_error *error = attempt(&trial, &usual);
    if (error) {
        assert_ok(unless_refusal(error));
        return 0;
    }
    int descriptor = first_free_descriptor();
    for (size_t turn = 1;; turn += trial.step) {
        uint64_t answer = 0;
        heap.countdown = turn;
        heap.tracking = true;
        error = attempt(&trial, &answer);
        heap.failing = NOBODY;
        char message[256];
        bool sound = error ? pk_error_code(error) == PK_ERROR_MEMORY : answer == usual;
        (void)snprintf(message, sizeof message, "%s", error ? pk_error_message(error) : "another answer");
        pk_error_free(error);
        size_t leaks = heap.live_count + (sqlite3_memory_used() != 0) + (first_free_descriptor() != descriptor);
        heap.tracking = false;
        heap.live_count = 0;
        if (!sound || leaks)
            fail_msg("%s, question %d, allocation %zu: %s", trial.paths[0], (int)(trial.question - questions), turn,
                     sound ? "a leak" : message);
        if (heap.countdown)
            return turn - 1;
    }
}

TEST(while_loading)
{
    FOR_SPECIMENS (each)
        assert_true(
            fail_in_turn((struct trial){{path_of(each), each->companion}, questions, WHILE_LOADING, PROFKIT, 1}));
}

TEST(while_finding_and_unpacking)
{
    static const char *const paths[] = {"gzip", "xz", "zstd", "wide", "found/gmon.out", "found", "profkit.db"};
    struct span log = span_of("Frontend: 12 msec\n");
    for (size_t i = 0; i < 3; i++)
        write_whole(paths[i], compressed(log, paths[i]));
    write_whole("wide", (struct span){"\xFF\xFE"
                                      "A\0:\0 \0"
                                      "1\0 \0m\0s\0e\0c\0\n\0",
                                      22});
    output("mkdir found && cp '%s/gmon/gmon.out' '%s/elf/program' found", FUZZ_CORPUS, FUZZ_CORPUS);
    import("found '%s/phases/build.log' '%s/memcheck/report.txt'", FUZZ_CORPUS, FUZZ_CORPUS);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(fail_in_turn((struct trial){{paths[i]}, questions, WHILE_LOADING, PROFKIT, 1}));
}

TEST(while_answering)
{
    static const char *const names[] = {"callgrind/contexts.out",    "memcheck/report.txt", "time-trace/report.json",
                                        "gradle/profile.html",       "klib/library.klib",   "massif/massif.out",
                                        "gradle-trace/trace-log.txt"};
    put("log", "> Task :app:link\n\tInline: 5 msec\nLowering: 12 msec\nLowering: 9 msec\n");
    put("walk.c", repeat("step();\n", 20));
    put("templates", trace_json("a.cc", 100, format("%s%s", INSTANCE("f<1>", 20, 10), INSTANCE("f<2>", 10, 40))));
    for (const struct question *question = questions; question < questions + question_count; question++) {
        /* What is asked of no view in particular is tried on every family, unless it takes hundreds of turns. */
        size_t enough = question->subject ? 1 : 200;
        size_t tried = fail_in_turn((struct trial){{"log"}, question, WHILE_ASKING, PROFKIT, 1});
        for (size_t i = 0; i < COUNT_OF(names) && tried < enough; i++)
            tried +=
                fail_in_turn((struct trial){{path_of(specimen_named(names[i]))}, question, WHILE_ASKING, PROFKIT, 1});
        if (!tried && !fail_in_turn((struct trial){{"templates"}, question, WHILE_ASKING, PROFKIT, 1}))
            fail_msg("question %d fits no input", (int)(question - questions));
    }
}

/* The others use up the turns of these questions before a timeline is reached. */
TEST(while_drawing_comparing_and_joining_a_timeline)
{
    const char *trace = path_of(specimen_named("gradle-trace/trace-log.txt"));
    const char *steps = format("%s/ninja", getenv("SAMPLES"));
    for (const struct question *question = questions; question < questions + question_count; question++) {
        if (question->kind == ASK_GRAPH || question->kind == ASK_DIFF)
            assert_true(fail_in_turn((struct trial){{trace}, question, WHILE_ASKING, PROFKIT, 1}));
        if (question->subject && strcmp(question->subject, "build") == 0)
            assert_true(fail_in_turn((struct trial){{steps}, question, WHILE_ASKING, PROFKIT, 1}));
    }
}

TEST(while_explaining)
{
    static const struct question explain = {.kind = ASK_VIEW, .subject = "explain", .format = "csv", .settings = ""};
    static const char *const paths[] = {
        SOURCE_DIR "/samples/compile/trace.json", SOURCE_DIR "/samples/kotlin/build.log",
        SOURCE_DIR "/samples/gradle/full-log.txt.gz", SOURCE_DIR "/samples/words/dhat.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(fail_in_turn((struct trial){{paths[i]}, &explain, WHILE_ASKING, PROFKIT, 1}));
}

TEST(while_drawing_and_exporting_profiles)
{
    static const char *const names[] = {"perf-script/script.txt", "callgrind/contexts.out"};
    for (const struct question *question = questions; question < questions + question_count; question++) {
        bool is_document = question->kind == ASK_GRAPH || question->kind == ASK_EXPORT;
        if (!is_document || (question->format && strcmp(question->format, "trace") == 0))
            continue;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            assert_true(
                fail_in_turn((struct trial){{path_of(specimen_named(names[i]))}, question, WHILE_ASKING, PROFKIT, 1}));
    }
}

TEST(while_storing)
{
    const char *path = path_of(specimen_named("callgrind/contexts.out"));
    assert_true(fail_in_turn((struct trial){{path}, questions, WHILE_STORING, PROFKIT, 1}));
}

/* SQLite makes thousands, so only some are tried. */
TEST(in_sqlite)
{
    const char *path = path_of(specimen_named("callgrind/contexts.out"));
    import("'%s'", path);
    assert_true(fail_in_turn((struct trial){{"profkit.db"}, questions, WHILE_LOADING, SQLITE, 7}));
    assert_true(fail_in_turn((struct trial){{path}, questions, WHILE_ASKING, SQLITE, 7}));
    assert_true(fail_in_turn((struct trial){{path}, questions, WHILE_STORING, SQLITE, 211}));
}
