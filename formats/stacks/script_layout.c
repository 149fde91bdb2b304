/* Recognising the text of `perf script` by its start. */
#include "formats/stacks/script_layout.h"

#include "formats/stacks/samples.h"
#include "formats/stacks/script_lines.h"
#include "io/prefix.h"

/* Looks for a heading with a frame in it or under it. Only perf's header and side records may come before, or a few
 * lines of prose. */
static bool has_headings(struct span text, bool *prefixed)
{
    for (size_t others = 0; text.len && others < MOST_LINES_OF_PROSE;) {
        struct span raw = span_until(&text, '\n'), line = prefix_strip(raw), next = text;
        struct script_heading heading;
        struct script_frame frame;
        if (span_starts(span_trim_start(line), "#"))
            continue;
        if (!script_heading(line, &heading)) {
            others += !script_frame(line, &frame) && span_trim(line).len;
            continue;
        }
        bool has_frame =
            script_last_frame(heading.rest, &frame) || script_frame(prefix_strip(span_until(&next, '\n')), &frame);
        bool is_usual = heading.time != UNKNOWN && heading.tid != NO_THREAD_ID;
        if (is_sample(&heading) && has_frame && (frame.has_object || is_usual)) {
            *prefixed = line.len < raw.len;
            return true;
        }
        others += heading.time == UNKNOWN;
    }
    return false;
}

/* The first stack must start the file, after at most its heading, and the next must follow it in the same way. */
static bool has_bare_headings(struct span text)
{
    size_t stacks = 0, others = 0;
    for (bool in_stack = false; text.len && stacks < 2 && others < 2;) {
        struct span line = span_until(&text, '\n');
        bool is_blank_line = !span_trim(line).len, is_frame = script_frame_is_exact(line);
        stacks += is_frame && !in_stack;
        in_stack = is_frame || (in_stack && !is_blank_line);
        others = in_stack ? 0 : others + (!is_blank_line && !span_starts(line, "#"));
    }
    return stacks == 2;
}

struct script_layout script_layout(struct span text)
{
    struct script_layout layout = {0};
    layout.is_script = has_headings(text, &layout.prefixed);
    layout.has_bare_headings = !layout.is_script && has_bare_headings(text);
    layout.is_script |= layout.has_bare_headings;
    return layout;
}
