#include "formats/gmon/charge.h"

#include "formats/gmon/arcs.h"
#include "formats/gmon/match.h"
#include "formats/gmon/overhead.h"
#include "formats/gmon/threads.h"
#include "symbols/demangle.h"

/* Turns the addresses of one profile into items. */
struct resolver {
    struct builder *builder;
    struct program *program;
    struct text scratch;
};

static text_id source_file(struct resolver *resolver, text_id file)
{
    return file ? builder_text(resolver->builder, strings_get(&resolver->program->binary->files, file)) : 0;
}

static uint32_t new_item(struct resolver *resolver, size_t at)
{
    struct builder *builder = resolver->builder;
    struct program *program = resolver->program;
    const struct symbol *symbol = &program->binary->symbols.at[at];
    struct span name = demangle(span_of(symbol->name), &resolver->scratch);
    struct item item = {.kind = ITEM_FUNCTION,
                        .name = builder_text(builder, name),
                        .file = source_file(resolver, symbol->file),
                        .object = program->object,
                        .flags = ITEM_DEFINED | overhead_flag(name, program->ndk),
                        .line = symbol->line};
    uint32_t id = builder_item(builder, item);
    if (!builder_allocated(builder, !resolver->scratch.failed && vec_extend(&program->name_uses, (size_t)id + 1)))
        return 0;
    item.serial = program->name_uses.at[id]++;
    return program->items.at[at] = item.serial ? builder_item(builder, item) : id;
}

static uint32_t no_function(struct resolver *resolver)
{
    return builder_item(resolver->builder, (struct item){.kind = ITEM_FUNCTION,
                                                         .name = builder_string(resolver->builder, "[no function]"),
                                                         .object = resolver->program->object,
                                                         .flags = ITEM_DEFINED});
}

static inline uint32_t item_of(struct resolver *resolver, size_t at)
{
    if (at >= resolver->program->items.len)
        return no_function(resolver);
    return resolver->program->items.at[at] ? resolver->program->items.at[at] : new_item(resolver, at);
}

static int64_t overlap(struct bin bin, uint64_t start, uint64_t end)
{
    uint64_t from = start / 2 > bin.start ? start / 2 : bin.start, to = end / 2 < bin.end ? end / 2 : bin.end;
    return to > from ? (int64_t)(to - from) : 0;
}

/* A line gets the part of the function's share that it covers. */
static void charge_lines(struct resolver *resolver, uint32_t item, struct bin part, int64_t share)
{
    const struct binary *binary = resolver->program->binary;
    struct apportioner apportioner = {.amount = share, .weight = (int64_t)(part.end - part.start)};
    size_t at = 0;
    for (size_t count = binary->lines.len; count; count /= 2)
        at += binary->lines.at[at + count / 2].end / 2 <= part.start ? count - count / 2 : 0;
    for (; at < binary->lines.len && binary->lines.at[at].start / 2 < part.end; at++) {
        const struct line_range *range = &binary->lines.at[at];
        uint32_t line = builder_line(
            resolver->builder,
            (struct source_line){.item = item, .file = source_file(resolver, range->file), .line = range->line});
        builder_line_cost(resolver->builder, METRIC_TIME, line,
                          apportion(&apportioner, overlap(part, range->start, range->end)));
    }
}

/* A bin is shared among the functions in it, by its own width, so that no sample is lost or made up. */
static void charge_bin(struct resolver *resolver, struct bin bin, int64_t time)
{
    struct builder *builder = resolver->builder;
    const struct binary *binary = resolver->program->binary;
    const struct symbol *symbols = binary->symbols.at;
    size_t first = binary_symbol_from(binary, 2 * bin.start), end = first;
    struct apportioner apportioner = {.amount = time};
    for (; end < binary->symbols.len && symbols[end].start / 2 < bin.end; end++)
        apportioner.weight += overlap(bin, symbols[end].start, symbols[end].end);
    if (!apportioner.weight)
        builder_self_cost(builder, METRIC_TIME, no_function(resolver), time);
    for (size_t at = first; at < end; at++) {
        int64_t width = overlap(bin, symbols[at].start, symbols[at].end), share = apportion(&apportioner, width);
        if (!share)
            continue;
        uint32_t item = item_of(resolver, at);
        uint64_t start = symbols[at].start / 2 > bin.start ? symbols[at].start / 2 : bin.start;
        builder_self_cost(builder, METRIC_TIME, item, share);
        charge_lines(resolver, item, (struct bin){.start = start, .end = start + (uint64_t)width}, share);
    }
}

static void add_samples(struct resolver *resolver, const struct gmon *gmon, uint64_t bias, int64_t rate)
{
    struct builder *builder = resolver->builder;
    int64_t total = 0;
    for (size_t i = 0; i < gmon->bins.len && !builder_failed(builder); i++) {
        struct bin bin = gmon->bins.at[i];
        int64_t time = bin.samples * amount_share(SECOND, 1, rate ? rate : bin.rate);
        bin.start -= bias / 2;
        bin.end -= bias / 2;
        charge_bin(resolver, bin, time);
        builder_fits(builder, amount_add(&total, time));
    }
    builder_whole(builder, gmon->input, METRIC_TIME, total);
}

static void add_calls(struct resolver *resolver, const struct gmon *gmon, uint64_t bias)
{
    struct builder *builder = resolver->builder;
    AUTO(vec_free) VEC(struct arc_ends) ends = {0};
    if (!builder_allocated(builder, vec_reserve(&ends, gmon->arcs.len + 1) &&
                                        gmon_find_arc_ends(gmon, resolver->program->binary, bias, ends.at)))
        return;
    builder_expect_arcs(builder, gmon->arcs.len);
    for (size_t i = 0; i < gmon->arcs.len && !builder_failed(builder); i++) {
        uint32_t caller = item_of(resolver, ends.at[i].caller), callee = item_of(resolver, ends.at[i].callee);
        if (builder_fits(builder, gmon->arcs.at[i].count <= INT64_MAX))
            builder_arc(builder, caller, callee, (int64_t)gmon->arcs.at[i].count);
    }
}

/* What the figures cannot be trusted for. It is said once for each binary. */
static void note_limits(const struct reading *reading, const struct gmon *gmon, struct program *program)
{
    const struct binary *binary = program->binary;
    if (program->is_noted || !binary->symbols.len)
        return;
    program->is_noted = true;
    if (gmon->arcs.len && gmon_starts_threads(binary))
        note(reading->options,
             "%s can start threads, and with threads the calls are too few: mcount drops a call that one thread "
             "makes while it counts another's; Callgrind counts them all (valgrind --tool=callgrind)",
             binary->path);
    if (gmon->bins.len && !gmon_shows_build(gmon, binary))
        note(reading->options,
             "%s has no calls and a range of its own, so nothing shows that %s is the very build that ran", gmon->path,
             binary->path);
}

pk_error *gmon_charge(struct reading *reading, const struct gmon *gmon, struct program *program, uint64_t bias)
{
    struct resolver resolver = {.builder = reading->builder, .program = program};
    note_limits(reading, gmon, program);
    add_samples(&resolver, gmon, bias, reading->options->rate);
    add_calls(&resolver, gmon, bias);
    text_free(&resolver.scratch);
    return error_at(builder_check(reading->builder), "%s", gmon->path);
}
