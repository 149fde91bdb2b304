#include "io/lines.h"

#include "base/bounds.h"
#include "io/prefix.h"

#include <inttypes.h>

enum { READ_SIZE = 128 << 10, ESCAPE = 0x1B };

/* Turns CRLF and CR into LF, in place, and returns the new length. */
static size_t unify_line_ends(char *bytes, size_t len, bool *after_cr)
{
    char *out = bytes;
    struct span rest = {bytes, len};
    while (rest.len) {
        if (*after_cr && span_take(&rest, "\n"))
            *after_cr = false;
        size_t before = rest.len;
        struct span run = span_until(&rest, '\r');
        if (out != run.at)
            memmove(out, run.at, run.len);
        out += run.len;
        /* CR CR LF, left by a second conversion to CRLF, is one line end too. */
        bool repeated = *after_cr && run.len == 0 && rest.len && *rest.at == '\n';
        *after_cr = run.len < before;
        if (*after_cr && !repeated)
            *out++ = '\n';
    }
    return (size_t)(out - bytes);
}

/* Takes the rest of a sequence whose ESC has been taken, and returns its last byte. */
static char take_escape(struct span *rest)
{
    bool control = span_take(rest, "[");
    if (!control && !span_take(rest, "("))
        return 0;
    while (control && rest->len && *rest->at >= ' ' && *rest->at <= '?')
        *rest = span_from(*rest, 1);
    if (!rest->len)
        return 0;
    *rest = span_from(*rest, 1);
    return (char)(control ? rest->at[-1] : 0);
}

/* Gradle's rich console draws its progress, moves the cursor up (ESC [ n A) and prints the real line over it. */
static char *copy_without_escapes(char *start, struct span line)
{
    char *out = start;
    while (line.len) {
        size_t before = line.len;
        struct span run = span_until(&line, ESCAPE);
        memmove(out, run.at, run.len);
        out += run.len;
        if (run.len < before && take_escape(&line) == 'A')
            out = start;
    }
    return out;
}

/* Cleans whole lines in place, and returns their new length. Most blocks need nothing, which one memchr() shows. */
static size_t clean(char *bytes, size_t len, bool strip_prefixes)
{
    if (!strip_prefixes && !memchr(bytes, ESCAPE, len))
        return len;
    char *out = bytes;
    for (struct span rest = {bytes, len}; rest.len;) {
        struct span line = span_between(out, copy_without_escapes(out, span_until(&rest, '\n')));
        if (strip_prefixes) {
            line = prefix_strip(line);
            memmove(out, line.at, line.len);
        }
        out += line.len;
        *out++ = '\n';
    }
    return (size_t)(out - bytes);
}

/* Replaces a character by a shorter text, in place, and returns the new length. */
static size_t replace_character(char *bytes, size_t len, const char *character, const char *shorter)
{
    char *out = bytes;
    for (struct span rest = {bytes, len}; rest.len;) {
        const char *lead = memchr(rest.at, *character, rest.len);
        struct span run = span_between(rest.at, lead ? lead : span_end(rest));
        if (out != run.at)
            memmove(out, run.at, run.len);
        out += run.len;
        rest = span_from(rest, run.len);
        if (span_take(&rest, character)) {
            for (const char *c = shorter; *c; c++)
                *out++ = *c;
        } else if (rest.len) {
            *out++ = *rest.at;
            rest = span_from(rest, 1);
        }
    }
    return (size_t)(out - bytes);
}

/* Web pages and mail keep columns aligned with no-break spaces, and cat leaves each file's mark where it was. */
static size_t undo_pasting(char *bytes, size_t len)
{
    return replace_character(bytes, replace_character(bytes, len, "\xC2\xA0", " "), "\xEF\xBB\xBF", "");
}

/* Reads until the buffer holds a line end, and gives the length of its whole lines; 0 at the end of the source. */
static pk_error *fill(struct lines *lines, size_t *whole)
{
    struct text *buffer = &lines->buffer;
    for (size_t got = 1; got;) {
        size_t searched = buffer->len;
        TRY_ALLOC(text_reserve(buffer, READ_SIZE + LINES_SLACK));
        TRY(source_read(lines->source, buffer->at + searched, READ_SIZE, &got));
        buffer->len += unify_line_ends(buffer->at + searched, got, &lines->after_cr);
        memset(buffer->at + buffer->len, 0, LINES_SLACK + 1);
        const char *first = memchr(buffer->at + searched, '\n', buffer->len - searched);
        if ((first ? (size_t)(first - buffer->at) : buffer->len) > LIMIT_LINE)
            return errorf(PK_ERROR_INPUT,
                          "%s:%" PRIu64 ": the line is longer than the limit of %d MiB; if the rest is "
                          "a profile or a log, delete that line",
                          lines->source->name, lines->number + 1, LIMIT_LINE >> 20);
        if (first) {
            for (*whole = buffer->len; buffer->at[*whole - 1] != '\n';)
                --*whole;
            return NULL;
        }
    }
    *whole = 0;
    return NULL;
}

pk_error *lines_block(struct lines *lines, struct span *block)
{
    struct text *buffer = &lines->buffer;
    if (lines->consumed)
        memmove(buffer->at, buffer->at + lines->consumed, buffer->len - lines->consumed);
    buffer->len -= lines->consumed;
    TRY(fill(lines, &lines->consumed));
    if (!lines->consumed && buffer->len) {
        lines->unterminated = true;
        buffer->at[buffer->len++] = '\n';
        lines->consumed = buffer->len;
    }
    size_t len = lines->pasted ? undo_pasting(buffer->at, lines->consumed) : lines->consumed;
    *block = (struct span){buffer->at, clean(buffer->at, len, lines->strip_prefixes)};
    return NULL;
}

void lines_free(struct lines *lines)
{
    text_free(&lines->buffer);
}

void lines_clean_head(struct span head, struct text *cleaned)
{
    bool after_cr = false;
    text_add(cleaned, head);
    text_char(cleaned, '\n');
    if (!cleaned->failed)
        cleaned->len = clean(cleaned->at, unify_line_ends(cleaned->at, cleaned->len, &after_cr), false);
}
