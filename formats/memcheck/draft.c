#include "base/bounds.h"
#include "formats/memcheck/records.h"

/* Web pages drop the space after a comma, so one is a separator only before exactly three digits. */
bool take_count(struct span *s, int64_t *count)
{
    struct span rest = span_trim_start(*s);
    if (!span_take_number(&rest, count))
        return false;
    while (rest.len >= 4 && rest.at[0] == ',' && is_digit(rest.at[1]) && is_digit(rest.at[2]) && is_digit(rest.at[3]) &&
           (rest.len == 4 || !is_digit(rest.at[4]))) {
        int64_t group = 0;
        rest = span_from(rest, 1);
        span_take_number(&rest, &group);
        if (__builtin_mul_overflow(*count, 1000, count) || !amount_add(count, group))
            return false;
    }
    rest = span_trim_start(rest);
    if (span_take(&rest, "(+") || span_take(&rest, "(-"))
        span_until(&rest, ')');
    *s = span_trim_start(rest);
    return true;
}

uint32_t pid_in(struct span text)
{
    int64_t pid;
    return take_count(&text, &pid) && pid <= UINT32_MAX ? (uint32_t)pid : 0;
}

/* "5,080 (16 direct, 5,064 indirect) bytes in 1 blocks are definitely lost in loss record 6 of 7". */
struct leak parse_leak(struct span headline)
{
    struct span s = headline;
    struct leak leak = {.kind = NOT_A_LEAK};
    if (!take_count(&s, &leak.bytes))
        return leak;
    int64_t both = leak.bytes;
    if (span_take(&s, "(") && !take_count(&s, &leak.bytes))
        return leak;
    leak.indirect = amount_max(both - leak.bytes, 0);
    const char *unit = span_find(s, "bytes in ");
    s = unit ? span_between(unit + strlen("bytes in "), span_end(s)) : span_from(s, s.len);
    if (!take_count(&s, &leak.blocks) || !span_take_any_case(&s, "blocks are "))
        return leak;
    leak.kind = LEAK_DEFINITE;
    while (leak.kind < LEAK_KINDS && !span_take_any_case(&s, leak_phrases[leak.kind]))
        leak.kind++;
    const char *record = span_find(s, "record ");
    s = record ? span_between(record + strlen("record "), span_end(s)) : span_from(s, s.len);
    if (!take_count(&s, &leak.number))
        leak.number = UNKNOWN;
    return leak;
}

static void add_words(struct builder *builder, struct draft *draft, struct span words)
{
    text_add(&draft->words, span_trim(span_until(&words, '\n')));
    text_char(&draft->words, '\n');
    builder_allocated(builder, !draft->words.failed);
}

void draft_start(struct builder *builder, struct draft *draft, struct span headline)
{
    draft->addresses = draft->steps.len = draft->words.len = 0;
    draft->past_first_stack = false;
    add_words(builder, draft, headline);
}

struct span draft_headline(const struct draft *draft)
{
    struct span words = text_span(&draft->words);
    return span_until(&words, '\n');
}

static void add_step(struct builder *builder, struct draft *draft, struct step step)
{
    if (draft->steps.len < LIMIT_FRAMES)
        builder_allocated(builder, vec_push(&draft->steps, step));
    else if (!builder_failed(builder))
        builder_fail(
            builder,
            errorf(PK_ERROR_INPUT, "a record has more frames than the limit of %d; lower --num-callers", LIMIT_FRAMES));
}

static text_id text_or_none(struct builder *builder, struct span text)
{
    return text.len ? builder_text(builder, text) : 0;
}

struct frame frame_intern(struct builder *builder, struct frame_text frame)
{
    if (!frame.function.len)
        frame.function = span_of("???");
    /* The text names an object only where it has no file, and the XML is made to agree. */
    struct item item = {ITEM_FRAME, builder_text(builder, frame.function), text_or_none(builder, frame.file),
                        .object = frame.file.len ? 0 : text_or_none(builder, frame.object)};
    uint32_t id = set_find(&builder_facts(builder)->items, &item);
    if (!id) {
        item.flags = frame_flags(frame);
        id = builder_item(builder, item);
    }
    uint32_t line = frame.line > 0 && frame.line <= UINT32_MAX ? (uint32_t)frame.line : 0;
    return (struct frame){{id, line}, hash_bytes(frame.address.at, frame.address.len)};
}

void draft_frame(struct builder *builder, struct draft *draft, struct frame frame)
{
    if (!draft->past_first_stack)
        draft->addresses = hash_mix(draft->addresses + frame.step.item, frame.address);
    add_step(builder, draft, frame.step);
}

void draft_caption(struct builder *builder, struct draft *draft, struct span caption)
{
    draft->past_first_stack = true;
    add_words(builder, draft, caption);
    add_step(builder, draft, (struct step){0});
}

void draft_free(struct draft *draft)
{
    vec_free(&draft->steps);
    text_free(&draft->words);
}
