#include "frames.h"

static void close_binary(void *object)
{
    struct binary *binary = object;
    binary_close(&binary);
}

struct binary *open_binary(const char *path)
{
    struct binary *binary;
    assert_ok(binary_try(path, options_or_defaults(NULL), &binary));
    assert_non_null(binary);
    assert_ok(binary_find_debug(keep(binary, close_binary), options_or_defaults(NULL)));
    return binary;
}

char *frames_at(struct binary *binary, uint64_t address, enum lookup_detail detail)
{
    AUTO(vec_free) source_frames frames = {0};
    AUTO(text_free) struct text text = {0};
    assert_ok(binary_lookup(binary, address, detail, &frames));
    for (size_t i = 0; i < frames.len; i++) {
        const struct source_frame *frame = &frames.at[i];
        assert_int_equal(frame->inlined, i + 1 < frames.len);
        text_separate(&text, " < ");
        text_add(&text, frame->function);
        if (frame->line)
            text_printf(&text, " %.*s:%u", SPAN_SHOWN(span_base_name(frame->file)), frame->line);
    }
    return format("%s", frames.len ? text_string(&text) : "-");
}

char *all_frames(struct binary *binary, enum lookup_detail detail)
{
    char *all = format("\n");
    for (size_t i = 0; i < binary->code.len; i++)
        for (uint64_t address = binary->code.at[i].start; address < binary->code.at[i].end; address++) {
            const char *found = frames_at(binary, address, detail);
            if (!strstr(all, format("\n%s\n", found)))
                all = format("%s%s\n", all, found);
        }
    return all + 1;
}
