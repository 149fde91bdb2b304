/* What holds of every profile, tried on random runs whose true figures are known. The seeds are fixed. */
#include "model/profile.h"
#include "specimens.h"

enum { SEEDS = 40, FUNCTIONS = 8, PARTS = 3, DEEPEST = 6 };

struct simulation {
    uint64_t random;
    bool recursive;
    int active[FUNCTIONS];
    int64_t total, self[FUNCTIONS], inclusive[FUNCTIONS], calls[FUNCTIONS];
    struct text part;
};

static int64_t below(uint64_t *random, int64_t bound)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(*random >> 33) % bound;
}

/* Runs one activation, writes it in Callgrind's format, and returns its cost. NOLINTNEXTLINE(misc-no-recursion) */
static int64_t simulate(struct simulation *run, int64_t function, int depth)
{
    int64_t cost = 1 + below(&run->random, 1000), first = run->recursive ? 1 : function + 1;
    run->self[function] += cost;
    run->total += cost;
    run->active[function]++;
    text_printf(&run->part, "fn=f%d\n1 %d\n", (int)function, (int)cost);
    for (int64_t calls = depth < DEEPEST && first < FUNCTIONS ? below(&run->random, 3) + !depth : 0; calls--;) {
        int64_t callee = first + below(&run->random, FUNCTIONS - first), spent = simulate(run, callee, depth + 1);
        text_printf(&run->part, "fn=f%d\ncfn=f%d\ncalls=1 1\n2 %d\n", (int)function, (int)callee, (int)spent);
        run->calls[callee]++;
        cost += spent;
    }
    run->inclusive[function] += --run->active[function] ? 0 : cost;
    return cost;
}

/* Writes the files part0, part1 and part2, and "whole", which has all three. */
static struct simulation record(uint64_t seed)
{
    struct simulation run = {seed, .recursive = seed % 2};
    const char *whole = "";
    for (int i = 0; i < PARTS; i++) {
        int cost = (int)simulate(&run, 0, 0);
        const char *part =
            format("part: %d\nevents: Ir\nsummary: %d\n%stotals: %d\n", i + 1, cost, text_string(&run.part), cost);
        put(format("part%d", i), part);
        whole = format("%s%s", whole, part);
        text_free(&run.part);
    }
    put("whole", whole);
    return run;
}

static int64_t figure(const pk_table *table, size_t at, const char *column)
{
    return pk_table_integer(table, at, pk_table_column(table, column));
}

TEST(costs_are_those_of_the_run)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct simulation run = record(seed);
        const pk_table *flat = view("flat whole");
        assert_string_equal(warnings(), "");
        assert_int_equal(sum(flat, "self"), run.total);
        assert_near(sum(flat, "self_percent"), 100, 1e-6);
        assert_int_equal(sum(view("flat whole '--hide=f[357]'"), "self"), run.total);
        for (size_t i = 0; i < pk_table_rows(flat); i++) {
            int function = pk_table_text(flat, i, pk_table_column(flat, "name"))[1] - '0';
            assert_int_equal(figure(flat, i, "self"), run.self[function]);
            assert_int_equal(figure(flat, i, "calls"), run.calls[function]);
            assert_in_range(figure(flat, i, "inclusive"), run.self[function], run.total);
            if (!figure(flat, i, "cycle") && !figure(flat, i, "estimated"))
                assert_int_equal(figure(flat, i, "inclusive"), run.inclusive[function]);
        }
    }
}

TEST(a_file_and_its_parts_agree_in_any_order)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        record(seed);
        const char *whole = rows(view("flat whole --sort=name"), "name|self|inclusive|calls");
        assert_rows(view("flat part0 part1 part2 --sort=name"), "name|self|inclusive|calls", whole);
        assert_rows(view("flat part2 part0 part1 --sort=name"), "name|self|inclusive|calls", whole);
    }
}

TEST(an_export_keeps_its_totals)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int64_t total = record(seed).total;
        put("again", document("callgrind whole"));
        assert_rows(view("flat again --sort=name"), "name|self|calls",
                    rows(view("flat whole --sort=name"), "name|self|calls"));
        for (struct span rest = span_of(document("folded whole")); rest.len;)
            total -= strtoll(span_find_last(span_until(&rest, '\n'), " "), NULL, 10);
        assert_int_equal(total, 0);
    }
}

/* Writes a phase and, before it as the compiler does, its children. NOLINTNEXTLINE(misc-no-recursion) */
static int64_t log_phase(uint64_t *random, struct text *log, size_t depth)
{
    int64_t time = 1 + below(random, 100);
    for (int64_t children = depth < 3 ? below(random, 4) : 0; children--;)
        time += log_phase(random, log, depth + 1);
    text_printf(log, "%sStep%zu%c: %d msec\n", repeat("\t", depth), depth, (char)('a' + below(random, 4)), (int)time);
    return time;
}

TEST(phases_count_nothing_twice_in_any_order)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct text first = {0}, second = {0};
        uint64_t random = seed;
        int64_t total = log_phase(&random, &first, 0);
        total += log_phase(&random, &second, 0);
        put("first", kept_text(&first).at);
        put("second", kept_text(&second).at);
        put("both", format("%s%s", first.at, second.at));
        const char *columns = "--sort=name --columns=name,count,total_ms,self_ms,median_ms";
        const pk_table *both = view("phases both %s", columns);
        assert_near(sum(both, "self_ms"), (double)total, 1e-6);
        assert_near(sum(view("build first second"), "self_ms"), (double)total, 1e-6);
        assert_rows(view("phases second first %s", columns), NULL, rows(both, NULL));
    }
}

TEST(a_run_differs_from_itself_and_from_its_stored_copy_by_nothing)
{
    FOR_SPECIMENS (each) {
        const char *files = format("'%s' '%s'", path_of(each), each->companion ? each->companion : "/dev/null");
        int id = (int)import("%s", files);
        const pk_table *change = view("diff %s --to @%d", files, id);
        assert_true(pk_table_rows(change) > 1);
        assert_rows(change, "status", repeat("same\n", pk_table_rows(change)));
        assert_rows(change, "old", rows(change, "new"));
        pk_profile *direct = load(files);
        direct->load_notes.len = 0; /* they are about the load, and a store keeps only facts */
        assert_string_equal(all_answers(load(format("@%d", id))).at, all_answers(direct).at);
    }
}
