#include "formats/valgrind_frame.h"

/* A function's name can hold spaces and parentheses, so the place is taken from the right. */
bool valgrind_parse_frame(struct span line, struct frame_text *frame)
{
    *frame = (struct frame_text){.address = span_until(&line, ':')};
    struct span rest = frame->function = span_trim_start(line);
    if (!span_take_end(&rest, ")"))
        return span_is(rest, "???");
    struct span place = rest;
    bool has_line = span_take_last_number(&place, &frame->line) && span_take_end(&place, ":");
    const char *opening = span_find_last(rest, has_line ? " (" : " (in ");
    if (!opening)
        return span_is(frame->function, "(below main)");
    frame->function = span_between(rest.at, opening);
    if (has_line)
        frame->file = span_between(opening + strlen(" ("), span_end(place));
    else
        frame->object = span_between(opening + strlen(" (in "), span_end(rest));
    frame->line = has_line ? frame->line : 0;
    return true;
}
