/* The rules of `explain` for a running program: the few things that its figures alone can prove. docs/explain.md gives
 * each one's thresholds. */
#include "base/paths.h"
#include "families/functions/functions.h"

#include <math.h>

/* An inlined function has frames too, so it is charged to the function that really holds its code. */
static const struct rows_wanted functions = {
    .view = "flat", .columns = "self_percent inclusive_percent calls samples object", .no_inline = true};
static const struct rows_wanted arcs = {.view = "calls", .columns = "inclusive_percent calls", .no_inline = true};
static const struct rows_wanted call_lines = {
    .view = "calls", .by = "line", .columns = "inclusive_percent file line", .no_inline = true};

static bool is_of_memory(const struct query *rows)
{
    return span_among(span_of(rows->table->unit), "bytes blocks");
}

/* Gives no rows for a profile of memory. */
static pk_error *fetch_functions(struct advisor *advisor, const struct query **rows)
{
    TRY(advisor_rows(advisor, &functions, rows));
    if (is_of_memory(*rows))
        *rows = NULL;
    return NULL;
}

static bool starts_with_any(struct span name, const char *prefixes)
{
    for (struct span rest = span_of(prefixes), prefix; (prefix = span_word(&rest)).len;)
        if (span_has_prefix(name, prefix))
            return true;
    return false;
}

static bool is_allocator(struct span name)
{
    if (span_starts(name, "operator new") || span_starts(name, "operator delete"))
        return !span_find(name, ", void*)"); /* placement new allocates nothing */
    if (starts_with_any(
            name, "_int_malloc _int_free _int_realloc tcache_ unlink_chunk je_ _rjem_ tc_ tcmalloc:: mi_ _mi_ "
                  "scudo:: scudo_ __rust_alloc __rust_dealloc __rust_realloc szone_ nanov2_ tiny_malloc tiny_free"))
        return true;
    struct span rest = name;
    name = span_until(&rest, '@');
    span_take(&name, "__GI_");
    span_take(&name, "__libc_");
    return span_among(name, "malloc calloc realloc free cfree memalign posix_memalign aligned_alloc malloc_consolidate "
                            "sysmalloc");
}

/* Code that allocates only because its caller asks. */
static bool is_go_between(struct advisor *advisor, struct span name)
{
    struct span brief = span_of(advisor_brief_name(advisor, name));
    span_take(&name, "<"); /* of a Rust method */
    return is_allocator(name) || starts_with_any(brief, "std:: __gnu_cxx:: strdup strndup") ||
           starts_with_any(name, "alloc:: core:: std::");
}

static const struct row *costliest_call_to(const struct query *calls, struct span callee)
{
    const struct row *best = NULL;
    FOR_ROWS (row, calls->table)
        if (span_equal(row_text(calls, row, "callee"), callee) && !span_equal(row_text(calls, row, "caller"), callee))
            best = row_with_more(calls, best, row, "inclusive_percent");
    return best;
}

/* " at parse.c:12", or nothing. */
static pk_error *find_line(struct advisor *advisor, const struct query *calls, const struct row *call,
                           const char **place)
{
    const struct query *lines;
    const struct row *best = NULL;
    TRY(advisor_rows(advisor, &call_lines, &lines));
    FOR_ROWS (row, lines->table)
        if (span_equal(row_text(lines, row, "caller"), row_text(calls, call, "caller")) &&
            span_equal(row_text(lines, row, "callee"), row_text(calls, call, "callee")))
            best = row_with_more(lines, best, row, "inclusive_percent");
    *place = row_number(lines, best, "line") > 0
                 ? advisor_text(advisor, " at %s:%.0f", span_base_name(row_text(lines, best, "file")).at,
                                row_number(lines, best, "line"))
                 : "";
    return NULL;
}

/* From the costliest call into the allocator, up through the standard library to the first of the program's own. */
static pk_error *name_the_caller(struct advisor *advisor, const struct query *calls, const struct row *entry,
                                 struct finding *finding)
{
    enum { MOST_STEPS = 32 };
    const struct row *call = entry;
    const char *place;
    for (int steps = 0; steps < MOST_STEPS && is_go_between(advisor, row_text(calls, call, "caller")); steps++) {
        const struct row *above = costliest_call_to(calls, row_text(calls, call, "caller"));
        if (!above)
            break;
        call = above;
    }
    TRY(find_line(advisor, calls, call, &place));
    const char *caller = advisor_brief_name(advisor, row_text(calls, call, "caller"));
    finding->subject = row_text(calls, call, "caller").at;
    finding->evidence =
        advisor_text(advisor, "%s The costliest way into it is from %s%s, which calls %s.", finding->evidence, caller,
                     place, advisor_brief_name(advisor, row_text(calls, call, "callee")));
    finding->advice = advisor_text(advisor,
                                   "In %s%s, reuse one buffer or object, reserve its size beforehand, or take the "
                                   "blocks from an arena.",
                                   caller, place);
    return NULL;
}

static pk_error *find_allocator_heavy(struct advisor *advisor)
{
    const struct query *rows, *calls;
    const struct row *costliest = NULL, *entry = NULL;
    double own = 0, with_callees = 0;
    TRY(fetch_functions(advisor, &rows));
    if (!rows)
        return NULL;
    FOR_ROWS (row, rows->table)
        if (is_allocator(row_text(rows, row, "name"))) {
            own += row_number(rows, row, "self_percent");
            costliest = row_with_more(rows, costliest, row, "self_percent");
        }
    if (own <= 15)
        return NULL;
    TRY(advisor_rows(advisor, &arcs, &calls));
    FOR_ROWS (row, calls->table)
        if (is_allocator(row_text(calls, row, "callee")) && !is_allocator(row_text(calls, row, "caller"))) {
            with_callees += row_number(calls, row, "inclusive_percent");
            entry = row_with_more(calls, entry, row, "inclusive_percent");
        }
    struct finding finding = {
        .subject = row_text(rows, costliest, "name").at,
        .at_most_percent = fmax(own, with_callees),
        .evidence = advisor_text(advisor, "The allocator's own code takes %s of the %s.", advisor_percent(advisor, own),
                                 advisor_amount(advisor, query_whole(rows), rows->table->unit)),
        .advice = "Record call stacks, as with perf record -g, to see who allocates; then reuse its buffers.",
    };
    if (entry)
        TRY(name_the_caller(advisor, calls, entry, &finding));
    advise(advisor, finding);
    return NULL;
}

/* Functions of a few instructions, which any level of optimisation inlines. */
static bool is_always_inlined(struct advisor *advisor, struct span name)
{
    if (!span_find(name, "std::") && !span_find(name, "__gnu_cxx::"))
        return span_starts(name, "core::") && span_ends(name, "::precondition_check");
    struct span brief = span_of(advisor_brief_name(advisor, name));
    if (span_starts(brief, "__gnu_cxx::__normal_iterator") || span_starts(brief, "__gnu_cxx::operator"))
        return true;
    if (!span_take(&brief, "std::"))
        return false;
    const char *colons = span_find_last(brief, "::");
    struct span last = span_between(colons ? colons + strlen("::") : brief.at, span_end(brief));
    return span_among(last, "forward __addressof addressof __niter_base __get_helper __to_address _M_data _M_head "
                            "size begin end") ||
           (span_is(last, "operator[]") && !span_find(brief, "map"));
}

/* A brief name keeps the arguments of an operator. */
static const char *without_arguments(struct advisor *advisor, struct span name)
{
    struct span rest = span_of(advisor_brief_name(advisor, name)), brief = span_until(&rest, '<');
    return advisor_text(advisor, "%.*s", SPAN_SHOWN(brief));
}

/* Text such as folded stacks can name inlined functions without saying so. A count of calls proves a real one. */
static pk_error *find_unoptimized(struct advisor *advisor)
{
    enum { LEAST_FUNCTIONS = 3 };
    const struct facts *facts = advisor->facts;
    bool marks_inlining = span_is(facts_text(facts, facts_first_input(facts, CONTENT_PROFILE)->format), "perf");
    const struct query *rows;
    const struct row *costliest = NULL;
    double share = 0, count = 0, own = 0, with_callees = 0;
    TRY(fetch_functions(advisor, &rows));
    if (!rows)
        return NULL;
    FOR_ROWS (row, rows->table)
        if ((marks_inlining || row_number(rows, row, "calls") > 0) && !path_is_system(row_text(rows, row, "object")) &&
            is_always_inlined(advisor, row_text(rows, row, "name"))) {
            share += row_number(rows, row, "self_percent");
            count++;
            costliest = row_with_more(rows, costliest, row, "self_percent");
        }
    if (count < LEAST_FUNCTIONS || share < 0.5)
        return NULL;
    struct span object = row_text(rows, costliest, "object");
    FOR_ROWS (row, rows->table)
        if (span_equal(row_text(rows, row, "object"), object)) {
            own += row_number(rows, row, "self_percent");
            with_callees = fmax(with_callees, row_number(rows, row, "inclusive_percent"));
        }
    if (own <= 25)
        return NULL;
    const char *binary = object.len ? span_base_name(object).at : "the program";
    advise(advisor,
           (struct finding){
               .subject = binary,
               .at_most_percent = fmax(own, with_callees),
               .evidence = advisor_text(
                   advisor,
                   "%s functions that any optimiser inlines, such as %s, take %s in calls of their own, so "
                   "all or part of %s was built without optimisation.",
                   advisor_count(advisor, count), without_arguments(advisor, row_text(rows, costliest, "name")),
                   advisor_percent(advisor, share), binary),
               .advice = "Build with -O2 (CMake: -DCMAKE_BUILD_TYPE=RelWithDebInfo; Cargo: --release), and record "
                         "again before you change any code."});
    return NULL;
}

static pk_error *find_few_samples(struct advisor *advisor)
{
    enum { ENOUGH = 100 };
    const struct query *rows;
    struct cell samples = {0};
    TRY(fetch_functions(advisor, &rows));
    if (!rows)
        return NULL;
    FOR_ROWS (row, rows->table)
        samples = cell_sum(samples, table_get(rows->table, row, "samples"));
    double count = round(cell_number(samples));
    if (samples.type == PK_UNKNOWN || count >= ENOUGH)
        return NULL;
    bool has_fixed_rate = facts_input_flags(advisor->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM;
    advise(advisor,
           (struct finding){
               .subject = "samples",
               .at_most_percent = NAN,
               .evidence = count > 0 ? advisor_text(advisor,
                                                    "The number of samples is only %.0f, so a share of 50%% may be "
                                                    "out by %.0f points.",
                                                    count, fmin(50, 98 / sqrt(count)))
                                     : "There is no sample, so nothing is known of where the time goes.",
               .advice = has_fixed_rate
                             ? "Give the program ten seconds of work or more, name the gmon.out of several runs "
                               "together, or use valgrind --tool=callgrind."
                             : "Record for longer, or more often, as with perf record -F 4000; a thousand "
                               "samples give a share to within 3 points."});
    return NULL;
}

static bool is_nameless(struct span name)
{
    return span_starts(name, "0x") || span_is(name, "???") ||
           (span_starts(name, "[") && span_ends(name, "]") && !span_find(name, " "));
}

static pk_error *find_missing_symbols(struct advisor *advisor)
{
    const struct query *rows;
    const struct row *costliest = NULL;
    double share = 0;
    TRY(advisor_rows(advisor, &functions, &rows));
    FOR_ROWS (row, rows->table)
        if (is_nameless(row_text(rows, row, "name")) &&
            !(is_of_memory(rows) && path_is_system(row_text(rows, row, "object")))) { /* as libstdc++'s reserve */
            share += row_number(rows, row, "self_percent");
            costliest = row_with_more(rows, costliest, row, "self_percent");
        }
    if (share <= 25)
        return NULL;
    struct span object = row_text(rows, costliest, "object");
    object = object.len ? span_base_name(object) : row_text(rows, costliest, "name");
    advise(advisor,
           (struct finding){
               .subject = object.at,
               .at_most_percent = NAN,
               .evidence =
                   advisor_text(advisor, "%s of the cost is in code without a name, the largest piece of it in %s.",
                                advisor_percent(advisor, share), object.at),
               .advice = span_find(object, "kernel")
                             ? "Record as root or with kernel.kptr_restrict=0, or leave the kernel out with --all-user."
                             : advisor_text(advisor,
                                            "Record with a copy of %s that is not stripped; for perf.data and "
                                            "gmon.out, it is enough to name its folder with --debug-dir.",
                                            object.at)});
    return NULL;
}

const struct advice_rule function_rules[] = {
    {.code = "allocator-heavy", .contents = CONTENT_PROFILE, .apply = find_allocator_heavy},
    {.code = "unoptimized", .contents = CONTENT_PROFILE, .apply = find_unoptimized},
    {.code = "few-samples", .contents = CONTENT_PROFILE, .apply = find_few_samples},
    {.code = "missing-symbols", .contents = CONTENT_PROFILE, .apply = find_missing_symbols},
    {0},
};
