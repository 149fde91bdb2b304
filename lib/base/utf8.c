#include "base/utf8.h"

uint32_t utf8_next(struct span *s)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)s->at;
    size_t len = bytes[0] < 0x80 ? 1 : bytes[0] < 0xC0 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    bool valid = len && len <= s->len && bytes[0] < 0xF8;
    uint32_t code = len == 1 ? bytes[0] : bytes[0] & (0x7FU >> len);
    for (size_t i = 1; valid && i < len; i++) {
        valid = (bytes[i] & 0xC0) == 0x80;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    valid = valid && code >= least[len] && code < UTF8_INVALID && (code < 0xD800 || code > 0xDFFF);
    *s = span_from(*s, valid ? len : 1);
    return valid ? code : UTF8_INVALID;
}

bool utf8_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

static size_t columns(uint32_t code)
{
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {{0x300, 0x36F, 0},   {0x1100, 0x115F, 2}, {0x200B, 0x200F, 0},   {0x2E80, 0xA4CF, 2},
                  {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2}, {0xFE00, 0xFE0F, 0},   {0xFE30, 0xFE6F, 2},
                  {0xFF00, 0xFF60, 2}, {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

size_t utf8_width(struct span s)
{
    size_t width = 0;
    while (width < s.len && (unsigned char)s.at[width] < 0x80) /* most text is all ASCII */
        width++;
    for (s = width ? span_from(s, width) : s; s.len;)
        width += columns(utf8_next(&s));
    return width;
}

struct span utf8_fit(struct span s, size_t width)
{
    for (struct span rest = s; rest.len;) {
        const char *start = rest.at;
        size_t taken = columns(utf8_next(&rest));
        if (taken > width)
            return span_between(s.at, start);
        width -= taken;
    }
    return s;
}
