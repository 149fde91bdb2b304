/* Callgrind's format, for KCachegrind and callgrind_annotate. */
#include "export/callgrind_gather.h"
#include "export/export.h"

#include <inttypes.h>

enum space { OBJECT, SOURCE, FUNCTION, INNER_FUNCTION, SPACES };

/* A cost in the order of the file. */
struct ordered_cost {
    struct exported_cost cost;
    uint32_t id;
};

struct writer {
    const struct exported_profile *profile;
    struct text *out;
    uint32_t *numbers; /* by text id and space; 0 until it has been spelt out */
    uint32_t names;
    int64_t *totals; /* by event */
    bool *is_called; /* by function */
};

/* A name is spelt out at its first use, and goes by its number after that. */
static void add_name(struct writer *writer, const char *key, enum space space, text_id id)
{
    uint32_t *number = &writer->numbers[(size_t)id * SPACES + space];
    bool is_new = !*number;
    *number = is_new ? ++writer->names : *number;
    text_put(writer->out, key);
    text_put(writer->out, "=(");
    text_integer(writer->out, *number);
    text_char(writer->out, ')');
    if (is_new) {
        struct span name = facts_text(writer->profile->facts, id);
        text_char(writer->out, ' ');
        text_printable(writer->out, span_trim(name).len ? name : span_of("???"));
        text_put(writer->out, space == INNER_FUNCTION ? "'2" : "");
    }
    text_char(writer->out, '\n');
}

static void add_function(struct writer *writer, const struct exported_function *function, bool is_callee)
{
    add_name(writer, is_callee ? "cob" : "ob", OBJECT, function->label.object);
    add_name(writer, is_callee ? "cfi" : "fl", SOURCE, function->label.file);
    add_name(writer, is_callee ? "cfn" : "fn", function->is_inner ? INNER_FUNCTION : FUNCTION, function->label.name);
}

/* An event's name in the file is one word, so a sampler's own goes on an `event:` line with its unit. */
static void add_event_name(struct writer *writer, const struct exported_event *event)
{
    struct span name = facts_text(writer->profile->facts, event->name);
    if (!event->is_sampled) {
        text_printable(writer->out,
                       span_among(span_of(event->unit), "nanoseconds billionths") ? span_of(event->unit) : name);
        return;
    }
    for (size_t i = 0; i < name.len; i++)
        text_char(writer->out, (char)(is_letter(name.at[i]) || (i && is_digit(name.at[i])) ? name.at[i] : '_'));
}

static void add_header(struct writer *writer)
{
    const struct exported_profile *profile = writer->profile;
    struct text *out = writer->out;
    text_put(out, "# callgrind format\nversion: 1\ncreator: profkit-" PROFKIT_VERSION "\ncmd: ");
    text_add(out, text_span(&profile->inputs));
    text_put(out, profile->uncounted ? "\ndesc: Calls: not counted, so each is given as 1" : "");
    text_put(out, profile->estimated ? "\ndesc: Call costs: estimated from call counts" : "");
    text_put(out, profile->has_inner ? "\ndesc: Recursion: inner activations are marked with '2" : "");
    text_put(out, profile->lacks_callers ? "\ndesc: Callers: not recorded" : "");
    text_put(out, "\npositions: line\n");
    for (size_t i = 0; i < profile->events.len && profile->events.at[i].is_sampled; i++) {
        text_put(out, "event: ");
        add_event_name(writer, &profile->events.at[i]);
        text_put(out, " : ");
        text_printable(out, facts_text(profile->facts, profile->events.at[i].name));
        text_printf(out, " (%s)\n", profile->events.at[i].unit);
    }
    text_put(out, "events:");
    for (size_t i = 0; i < profile->events.len; i++) {
        text_char(out, ' ');
        add_event_name(writer, &profile->events.at[i]);
    }
    text_char(out, '\n');
}

/* callgrind_annotate takes the cost after calls=0 for the caller's own, so a count is at least 1. Zeros at the end of a
 * line can be left out. */
static void add_cost(struct writer *writer, const struct exported_cost *cost, uint32_t id)
{
    const struct exported_profile *profile = writer->profile;
    if (cost->callee) {
        const struct exported_function *callee = &profile->functions.at[cost->callee];
        add_function(writer, callee, true);
        text_printf(writer->out, "calls=%" PRId64 " %" PRIu32 "\n", amount_max(cost->calls, 1), callee->label.line);
    }
    uint32_t count = (uint32_t)profile->events.len;
    while (count > 1 && !amount_at(&profile->amounts, count - 1, id))
        count--;
    text_integer(writer->out, cost->line);
    for (uint32_t event = 0; event < count; event++) {
        int64_t amount = amount_at(&profile->amounts, event, id);
        text_char(writer->out, ' ');
        text_integer(writer->out, amount);
        writer->totals[event] = amount_capped_sum(writer->totals[event], cost->callee ? 0 : amount);
    }
    text_char(writer->out, '\n');
}

static int by_place(const void *a, const void *b)
{
    const struct exported_cost *left = a, *right = b;
    if (left->function != right->function)
        return ORDER(left->function, right->function);
    if (left->file != right->file)
        return ORDER(left->file, right->file);
    return left->line != right->line ? ORDER(left->line, right->line) : ORDER(left->callee, right->callee);
}

/* A function opens with its first line at no cost, which is how the format says where it is. One that is known
 * only as a callee stays so, or it would seem to cost nothing. */
static void add_functions(struct writer *writer, const struct ordered_cost *costs, size_t count, struct sink *sink)
{
    const struct exported_profile *profile = writer->profile;
    size_t at = 0;
    for (uint32_t id = 1; id < profile->functions.len && sink_drain(sink); id++) {
        const struct exported_function *function = &profile->functions.at[id];
        if (writer->is_called[id] && (at == count || costs[at].cost.function != id))
            continue;
        text_char(writer->out, '\n');
        add_function(writer, function, false);
        text_printf(writer->out, "%" PRIu32 " 0\n", function->label.line);
        for (text_id file = 0; at < count && costs[at].cost.function == id; at++) {
            if (costs[at].cost.file != file)
                add_name(writer, "fi", SOURCE, costs[at].cost.file);
            file = costs[at].cost.file;
            add_cost(writer, &costs[at].cost, costs[at].id);
        }
    }
}

static pk_error *write_profile(const struct exported_profile *profile, struct sink *sink)
{
    AUTO(arena_free) struct arena arena = {0};
    struct writer writer = {
        .profile = profile,
        .out = &sink->out,
        .numbers = arena_array(&arena, profile->facts->strings.texts.len * SPACES, uint32_t),
        .totals = arena_array(&arena, profile->events.len, int64_t),
        .is_called = arena_array(&arena, profile->functions.len, bool),
    };
    struct ordered_cost *costs = arena_array(&arena, profile->costs.len, struct ordered_cost);
    size_t count = 0;
    TRY_ALLOC(!arena.failed && !profile->inputs.failed);
    FOR_IDS (id, profile->costs) {
        costs[count++] = (struct ordered_cost){.cost = profile->costs.at[id], .id = id};
        writer.is_called[profile->costs.at[id].callee] = true;
    }
    array_sort(costs, count, sizeof *costs, by_place);
    add_header(&writer);
    add_functions(&writer, costs, count, sink);
    text_put(writer.out, "\ntotals:");
    for (size_t event = 0; event < profile->events.len; event++)
        text_printf(writer.out, " %" PRId64, writer.totals[event]);
    text_char(writer.out, '\n');
    return NULL;
}

static void exported_free(struct exported_profile *profile)
{
    text_free(&profile->inputs);
    vec_free(&profile->events);
    set_free(&profile->functions);
    set_free(&profile->costs);
    amounts_free(&profile->amounts);
}

/* Valgrind's contexts are what makes inclusive costs exact in a cycle, so they are passed on; but not where functions
 * are hidden, since a pattern is meant for the names without them. */
pk_error *export_callgrind(const struct export *export)
{
    pk_options options = *export->options;
    AUTO(exported_free)
    struct exported_profile profile = {
        .folds_contexts = !options.keep_contexts && !options.hide,
    };
    struct export with_contexts = *export;
    with_contexts.options = &options;
    options.keep_contexts |= profile.folds_contexts;
    TRY(export_each_metric(&with_contexts, callgrind_gather, &profile));
    return write_profile(&profile, export->sink);
}
