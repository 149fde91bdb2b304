#include "base/bounds.h"
#include "formats/defects/record.h"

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
        builder_fail(builder,
                     errorf(PK_ERROR_INPUT, "a record has more frames than the limit of %d; have the tool print fewer",
                            LIMIT_FRAMES));
}

struct frame frame_intern(struct builder *builder, const struct frame_text *frame)
{
    struct item item = {.kind = ITEM_FRAME,
                        .name = builder_text(builder, frame->function.len ? frame->function : span_of("???")),
                        .file = builder_optional_text(builder, frame->path.len ? frame->path : frame->file),
                        .object = builder_optional_text(builder, frame->object)};
    uint32_t id = set_find(&builder_facts(builder)->items, &item);
    if (!id) {
        item.flags = frame_flags(frame) | (frame->path.len ? ITEM_BY_BASE_NAME : 0U);
        id = builder_item(builder, item);
        if (frame->path.len) /* for --hide-file to find */
            builder_text(builder, frame->file);
    }
    uint32_t line = frame->line > 0 && frame->line <= UINT32_MAX ? (uint32_t)frame->line : 0;
    return (struct frame){.step = {.item = id, .line = line},
                          .address = hash_bytes(frame->address.at, frame->address.len)};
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

void draft_extend_headline(struct builder *builder, struct draft *draft, const char *separator, struct span more)
{
    draft->words.len -= draft->words.len > 0;
    text_put(&draft->words, separator);
    add_words(builder, draft, more);
}

void draft_drop_frames(struct draft *draft)
{
    draft->addresses = draft->steps.len = 0;
}

void draft_free(struct draft *draft)
{
    vec_free(&draft->steps);
    text_free(&draft->words);
}
