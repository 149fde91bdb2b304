/* From addresses to functions and lines. */
#include "formats/gmon/gmon.h"
#include "symbols/demangle.h"

/* Every call to a function has one address, and hashing that is quicker than searching the symbols. */
struct callee {
    uint64_t address;
    uint32_t item;
};

struct charger {
    struct builder *builder;
    struct program *program;
    struct text scratch;
    SET(struct callee, 2) callees;
};

uint32_t overhead_flag(struct span name, bool ndk)
{
    static const char anywhere[] = "mcount _mcount __mcount __mcount_internal _gprof_mcount _mcount_private __fentry__ "
                                   "__gnu_mcount_nc _mcleanup __mcleanup moncleanup monstartup __monstartup moncontrol "
                                   "profCount histogram_bin_incr";
    static const char of_ndk[] = "systemMessage read_maps free_maps get_real_address";
    bool possible = name.len && name.len < 20;
    return possible && (span_among(name, anywhere) || (ndk && span_among(name, of_ndk))) ? ITEM_OVERHEAD : 0;
}

static text_id source_file(struct charger *charger, text_id file)
{
    return file ? builder_text(charger->builder, strings_get(&charger->program->binary->files, file)) : 0;
}

static uint32_t new_item(struct charger *charger, size_t at)
{
    struct builder *builder = charger->builder;
    struct program *program = charger->program;
    const struct symbol *symbol = &program->binary->symbols.at[at];
    struct span name = demangle(span_of(symbol->name), &charger->scratch);
    struct item item = {ITEM_FUNCTION,
                        builder_text(builder, name),
                        source_file(charger, symbol->file),
                        program->object,
                        .flags = ITEM_DEFINED | overhead_flag(name, program->ndk),
                        .line = symbol->line};
    uint32_t id = builder_item(builder, item);
    if (!builder_allocated(builder, !charger->scratch.failed && vec_extend(&program->twins, (size_t)id + 1)))
        return 0;
    item.serial = program->twins.at[id]++;
    return program->items.at[at] = item.serial ? builder_item(builder, item) : id;
}

static uint32_t item_of(struct charger *charger, size_t at)
{
    if (at < charger->program->items.len)
        return charger->program->items.at[at] ? charger->program->items.at[at] : new_item(charger, at);
    return builder_item(charger->builder,
                        (struct item){ITEM_FUNCTION, builder_string(charger->builder, "[no function]"),
                                      .object = charger->program->object, .flags = ITEM_DEFINED});
}

static int64_t overlap(struct bin bin, uint64_t start, uint64_t end)
{
    uint64_t from = start / 2 > bin.start ? start / 2 : bin.start, to = end / 2 < bin.end ? end / 2 : bin.end;
    return to > from ? (int64_t)(to - from) : 0;
}

/* A line gets the part of the function's share that it covers. */
static void charge_lines(struct charger *charger, uint32_t item, struct bin part, int64_t share)
{
    const struct binary *binary = charger->program->binary;
    struct apportioner apportioner = {share, (int64_t)(part.end - part.start)};
    size_t at = 0;
    for (size_t count = binary->lines.len; count; count /= 2)
        at += binary->lines.at[at + count / 2].end / 2 <= part.start ? count - count / 2 : 0;
    for (; at < binary->lines.len && binary->lines.at[at].start / 2 < part.end; at++) {
        const struct line_range *range = &binary->lines.at[at];
        uint32_t line =
            builder_line(charger->builder, (struct source_line){item, source_file(charger, range->file), range->line});
        builder_line_cost(charger->builder, METRIC_TIME, line,
                          apportion(&apportioner, overlap(part, range->start, range->end)));
    }
}

/* A bin is shared among the functions in it, by its own width, so that no sample is lost or made up. */
static void charge_bin(struct charger *charger, struct bin bin, int64_t time)
{
    struct builder *builder = charger->builder;
    const struct binary *binary = charger->program->binary;
    const struct symbol *symbols = binary->symbols.at;
    size_t first = binary_symbol_from(binary, 2 * bin.start), end = first;
    struct apportioner apportioner = {time, 0};
    for (; end < binary->symbols.len && symbols[end].start / 2 < bin.end; end++)
        apportioner.weight += overlap(bin, symbols[end].start, symbols[end].end);
    if (!apportioner.weight)
        builder_self_cost(builder, METRIC_TIME, item_of(charger, SIZE_MAX), time);
    for (size_t at = first; at < end; at++) {
        int64_t width = overlap(bin, symbols[at].start, symbols[at].end), share = apportion(&apportioner, width);
        if (!share)
            continue;
        uint32_t item = item_of(charger, at);
        uint64_t start = symbols[at].start / 2 > bin.start ? symbols[at].start / 2 : bin.start;
        builder_self_cost(builder, METRIC_TIME, item, share);
        charge_lines(charger, item, (struct bin){start, .end = start + (uint64_t)width}, share);
    }
}

static uint32_t callee_at(struct charger *charger, uint64_t address)
{
    const struct binary *binary = charger->program->binary;
    struct callee callee = {.address = address};
    uint32_t id = set_find(&charger->callees, &callee);
    if (id)
        return charger->callees.at[id].item;
    size_t at = binary_symbol_from(binary, address);
    callee.item = item_of(charger, at < binary->symbols.len && binary->symbols.at[at].start <= address ? at : SIZE_MAX);
    builder_allocated(charger->builder, set_add(&charger->callees, &callee) != 0);
    return callee.item;
}

/* The address was rounded down, so it can lie just before its function. `last` and the next are tried first, since the
 * file is in the order of its callers. */
static size_t caller_at(const struct binary *binary, uint64_t address, size_t last)
{
    const struct symbol *symbols = binary->symbols.at;
    for (size_t near = last; near < binary->symbols.len && near - last < 2; near++)
        if (symbols[near].start <= address && address < symbols[near].end)
            return near;
    size_t at = binary_symbol_from(binary, address);
    if (at < binary->symbols.len &&
        (symbols[at].start <= address || symbols[at].start - address < 2 * (uint64_t)binary->word_size))
        return at;
    return at && address - symbols[at - 1].end < 2 * (uint64_t)binary->word_size ? at - 1 : SIZE_MAX;
}

pk_error *gmon_charge(struct reading *reading, const struct gmon *gmon, struct program *program, uint64_t bias)
{
    struct builder *builder = reading->builder;
    struct charger charger = {builder, .program = program};
    builder_whole(builder, gmon->input, METRIC_TIME, 0);
    for (size_t i = 0; i < gmon->bins.len && !builder_failed(builder); i++) {
        struct bin bin = gmon->bins.at[i];
        int64_t time =
            bin.samples * amount_share(SECOND, 1, reading->options->rate ? reading->options->rate : bin.rate);
        bin.start -= bias / 2;
        bin.end -= bias / 2;
        charge_bin(&charger, bin, time);
        builder_whole(builder, gmon->input, METRIC_TIME, time);
    }
    size_t caller = SIZE_MAX;
    builder_expect_arcs(builder, gmon->arcs.len);
    for (size_t i = 0; i < gmon->arcs.len && !builder_failed(builder); i++) {
        const struct gmon_arc *arc = &gmon->arcs.at[i];
        caller = caller_at(program->binary, arc->from - bias, caller);
        uint32_t from = item_of(&charger, caller), to = callee_at(&charger, arc->self - bias);
        if (builder_fits(builder, arc->count <= INT64_MAX))
            builder_arc(builder, from, to, (int64_t)arc->count);
    }
    text_free(&charger.scratch);
    set_free(&charger.callees);
    return error_at(builder_check(builder), "%s", gmon->path);
}
