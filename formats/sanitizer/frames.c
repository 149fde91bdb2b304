#include "formats/sanitizer/frames.h"

#include "formats/recording.h"

struct printed_frame {
    struct frame_text frame;
    struct span offset, build_id; /* in hex */
};

static struct span take_hex(struct span *s)
{
    struct span digits = {.at = s->at};
    while (digits.len < s->len && hex_digit(s->at[digits.len]) >= 0)
        digits.len++;
    *s = span_from(*s, digits.len);
    return digits;
}

/* Android's own backtraces have "#00 pc", and gdb's two spaces. */
bool find_frame_line(struct span line, struct frame_line *frame)
{
    for (span_until(&line, '#'); line.len; span_until(&line, '#')) {
        if (!span_take_number(&line, &frame->number) || !span_take(&line, " "))
            continue;
        frame->has_address = span_take(&line, "0x") && take_hex(&line).len;
        frame->text = span_trim(line);
        if (frame->has_address ? span_starts(frame->text, "in ") || span_starts(frame->text, "(")
                               : span_ends(frame->text, ")") && !span_starts(line, "pc ") &&
                                     (span_find(line, "+0x") || span_starts(line, "<null>") || span_find(line, " (0x")))
            return true;
    }
    return false;
}

/* Takes "(...)" off the end. The path in it may hold parentheses of its own. */
static bool take_last_bracket(struct span *text, struct span *inside)
{
    size_t depth = 0;
    for (size_t i = span_ends(*text, ")") ? text->len : 0; i--;) {
        depth += text->at[i] == ')';
        if (text->at[i] == '(' && !--depth) {
            *inside = span_between(text->at + i + 1, span_end(*text) - 1);
            *text = span_trim_end(span_between(text->at, text->at + i));
            return true;
        }
    }
    return false;
}

/* "(/bin/notes+0x1776) (BuildId: 0064fd)", or on macOS "(notes:arm64+0x1776)". */
static bool take_module(struct span *text, struct printed_frame *printed)
{
    struct span rest = *text, inside;
    if (!take_last_bracket(&rest, &inside))
        return false;
    if (span_take(&inside, "BuildId: ")) {
        printed->build_id = inside;
        *text = rest;
        if (!take_last_bracket(&rest, &inside))
            return false;
    }
    const char *plus = span_find_last(inside, "+0x");
    if (plus) {
        struct span object = span_between(inside.at, plus);
        const char *colon = span_find_last(object, ":");
        if (colon && span_among(span_between(colon + 1, plus), "arm64 arm64e x86_64 x86_64h i386"))
            object = span_between(object.at, colon);
        printed->frame.object = object;
        printed->offset = span_between(plus + strlen("+0x"), span_end(inside));
    } else if (!span_is(inside, "<unknown module>") && !span_starts(inside, "0x")) {
        return false;
    }
    *text = rest;
    return true;
}

/* FILE[:LINE[:COLUMN]] */
static void parse_place(struct span place, struct frame_text *frame)
{
    frame->file = place;
    int64_t number;
    for (int i = 0; i < 2 && span_take_last_number(&place, &number) && span_take_end(&place, ":"); i++) {
        frame->line = number;
        frame->file = place;
    }
}

/* Both a function and a path can hold spaces. A path that starts at the root shows where it does. */
static const char *space_before_place(struct span text)
{
    const char *rooted = span_find(text, " /"), *drive = span_find(text, ":\\");
    if (drive && drive - text.at > 2 && drive[-2] == ' ')
        return drive - 2;
    return rooted && !span_starts(span_between(rooted, span_end(text)), " / ") ? rooted : span_find_last(text, " ");
}

static struct printed_frame parse_frame(const struct frame_line *line)
{
    struct printed_frame printed = {0};
    struct span text = line->text;
    if (line->has_address)
        span_take(&text, "in ");
    bool has_module = take_module(&text, &printed);
    const char *space = !has_module || !line->has_address ? space_before_place(text) : NULL;
    if (space) {
        struct span place = span_between(space + 1, span_end(text));
        if (!span_is(place, "<null>") && !span_starts(place, "<null>:"))
            parse_place(place, &printed.frame);
        text = span_trim_end(span_between(text.at, space));
    }
    const char *plus = span_find_last(text, "+0x"); /* macOS adds the offset within the function */
    if (!span_is(text, "<null>"))
        printed.frame.function = plus ? span_between(text.at, plus) : text;
    return printed;
}

static void add_step(struct frame_cache *cache, struct builder *builder, struct frame_run *run,
                     const struct frame_text *frame)
{
    run->count += builder_allocated(builder, vec_push(&cache->steps, frame_intern(builder, frame).step));
    run->has_source |= frame->file.len > 0;
}

/* Gives 0 after a failure. */
static uint32_t find_binary(struct frame_cache *cache, struct reading *reading, const struct printed_frame *printed)
{
    struct builder *builder = reading->builder;
    struct text *key = &cache->scratch;
    struct span path = printed->frame.object;
    key->len = 0;
    text_add(key, path);
    build_id_from_hex(printed->build_id, key);
    uint32_t id = key->failed ? 0 : strings_add(&cache->binary_keys, text_span(key));
    if (!builder_allocated(builder, id && vec_extend(&cache->binaries, (size_t)id + 1)))
        return 0;
    struct binary_use *use = &cache->binaries.at[id];
    if (!use->path.at) {
        use->path = facts_text(builder_facts(builder), builder_text(builder, path));
        struct binary_request request = {
            .path = use->path, .build_id = span_from(text_span(key), path.len), .profile = reading->path};
        pk_error *error = binaries_find(reading->binaries, reading->options, &request, &use->match);
        if (error)
            builder_fail(builder, error);
    }
    return id;
}

/* An offset is an address in the binary's own terms, and a return address has already been moved into its call. */
static void look_up(struct frame_cache *cache, struct reading *reading, const struct printed_frame *printed,
                    struct frame_run *run)
{
    run->binary = find_binary(cache, reading, printed);
    struct binary *binary = run->binary ? cache->binaries.at[run->binary].match.binary : NULL;
    if (!binary)
        return;
    uint64_t address = 0;
    struct span offset = printed->offset;
    span_take_hex(&offset, &address);
    pk_error *error = binary_lookup(binary, address, LOOKUP_INLINED, &cache->found);
    if (error) {
        builder_fail(reading->builder, error);
        return;
    }
    /* A stripped binary knows less than the report did. */
    if (!cache->found.len || (printed->frame.function.len && !cache->found.at[0].file.len))
        return;
    for (size_t i = 0; i < cache->found.len; i++) {
        const struct source_frame *found = &cache->found.at[i];
        add_step(cache, reading->builder, run,
                 &(struct frame_text){.function = found->function,
                                      .file = found->file,
                                      .line = found->line,
                                      .object = printed->frame.object});
    }
    run->has_symbol = true;
}

/* It is named for its object, which stays the same from one build to the next; the offset goes with the path. */
static void add_unnamed_step(struct frame_cache *cache, struct builder *builder, struct frame_run *run,
                             const struct printed_frame *printed)
{
    struct span object = printed->frame.object;
    struct text *text = &cache->scratch;
    text->len = 0;
    recording_name_unnamed(text, object);
    size_t name_len = text->len;
    text_add(text, object);
    text_put(text, "+0x");
    text_add(text, printed->offset);
    if (builder_allocated(builder, !text->failed))
        add_step(cache, builder, run,
                 &(struct frame_text){.function = {.at = text->at, .len = name_len},
                                      .object = span_from(text_span(text), name_len)});
}

static struct frame_run resolve(struct frame_cache *cache, struct reading *reading, const struct frame_line *line)
{
    struct printed_frame printed = parse_frame(line);
    struct frame_run run = {.first = (uint32_t)cache->steps.len, .has_symbol = printed.frame.function.len > 0};
    /* The place is never in the runtime, so its binaries are not worth opening, nor asking for. */
    if (!printed.frame.file.len && printed.frame.object.len && !frame_flags(&printed.frame))
        look_up(cache, reading, &printed, &run);
    if (run.count)
        return run;
    if (run.has_symbol || !printed.frame.object.len)
        add_step(cache, reading->builder, &run, &printed.frame);
    else
        add_unnamed_step(cache, reading->builder, &run, &printed);
    return run;
}

struct frame_run frame_cache_get(struct frame_cache *cache, struct reading *reading, const struct frame_line *line)
{
    text_id id = strings_find(&cache->texts, line->text);
    if (!id) {
        if (!builder_allocated(reading->builder, vec_extend(&cache->runs, cache->texts.texts.len + 2) &&
                                                     (id = strings_add(&cache->texts, line->text))))
            return (struct frame_run){0};
        cache->runs.at[id] = resolve(cache, reading, line);
    }
    struct frame_run run = cache->runs.at[id];
    cache->frames_read++;
    if (run.binary) {
        cache->binaries.at[run.binary].cost++;
        cache->binaries.at[run.binary].unnamed += !run.has_symbol;
    }
    return run;
}

struct frame frame_of_place(struct builder *builder, struct span place)
{
    struct frame_text frame = {0};
    if (span_take(&place, "(") && span_take_end(&place, ")"))
        frame.object = place;
    else
        parse_place(place, &frame);
    struct item item = {.kind = ITEM_FRAME,
                        .file = builder_optional_text(builder, frame.file),
                        .object = builder_optional_text(builder, frame.object)};
    return (struct frame){
        .step = {.item = builder_item(builder, item), .line = frame.line <= UINT32_MAX ? (uint32_t)frame.line : 0}};
}

void frame_cache_report(struct frame_cache *cache, struct reading *reading, uint32_t input)
{
    if (cache->binaries.len > 1)
        reading_report_binaries(reading, input, cache->binaries.at + 1, cache->binaries.len - 1, cache->frames_read,
                                "frames");
}

void frame_cache_free(struct frame_cache *cache)
{
    strings_free(&cache->texts);
    vec_free(&cache->runs);
    vec_free(&cache->steps);
    strings_free(&cache->binary_keys);
    vec_free(&cache->binaries);
    vec_free(&cache->found);
    text_free(&cache->scratch);
}
