/* A flame graph as one SVG, with its root at the top, so that a tall one opens on what matters. Each bar is an inner
 * picture, which clips its label; so the bars can be placed in per cent, and no text needs measuring. */
#include "base/set.h"
#include "base/utf8.h"
#include "render/render.h"

extern const char flame_js[];

enum { WIDTH = 1200, MARGIN = 12, HEAD = 76, ROW = 18, NARROWEST_LABEL = 24 };

static const char style[] =
    "text{font:12px Helvetica,Arial,sans-serif;fill:#1c1c1c}"
    "#title{font-size:15px;font-weight:bold}#subtitle,#status{fill:#555}"
    "#search{text-anchor:end;fill:#0b57d0;cursor:pointer}"
    ".bar rect{stroke:#fff;stroke-width:.6}"
    ".live .bar{cursor:pointer}.bar:hover rect{stroke:#1c1c1c}"
    ".above{opacity:.55}.found rect{fill:#9ecbff}"
    ".away,.narrow text,#search,#status{display:none}.live #search,.live #status{display:inline}";

static void add_escaped(struct text *out, const char *string)
{
    for (struct span rest = span_of(string); rest.len;) {
        const char *start = rest.at;
        uint32_t code = utf8_next(&rest);
        if (code == '<' || code == '>' || code == '&')
            text_put(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;");
        else
            text_add(out, xml_allows(code) ? span_between(start, rest.at) : span_of(UTF8_REPLACEMENT));
    }
}

static void add_line(struct text *out, const char *id, int baseline, const char *string)
{
    text_printf(out, "<text id=\"%s\" x=\"%d\" y=\"%d\">", id, MARGIN, baseline);
    add_escaped(out, string);
    text_put(out, "</text>\n");
}

/* A name has one colour wherever it is, and the colour means nothing else. */
static const char *colour_of(const struct flame_bar *bar)
{
    static const char *const warm[] = {"#ffd98a", "#ffcc7a", "#ffbf73", "#ffb36e",
                                       "#ffa66b", "#ff9a6b", "#f7c59a", "#f9e08f"};
    return bar->is_stand_in ? "#d9dce1" : warm[hash_bytes(bar->label, strlen(bar->label)) % COUNT_OF(warm)];
}

static void add_bar(struct text *out, const struct flame_bar *bar)
{
    text_printf(out, "<svg class=\"bar%s\" x=\"%.5f%%\" y=\"%u\" width=\"%.5f%%\" height=\"%d\"><title>",
                bar->width * WIDTH < NARROWEST_LABEL ? " narrow" : "", 100 * bar->left, HEAD + ROW * bar->depth,
                100 * bar->width, ROW);
    add_escaped(out, bar->full_name);
    text_char(out, '\n');
    add_escaped(out, bar->figures);
    text_printf(out, "</title><rect width=\"100%%\" height=\"%d\" fill=\"%s\"/><text x=\"3\" y=\"13\">", ROW - 1,
                colour_of(bar));
    add_escaped(out, bar->label);
    text_put(out, "</text></svg>\n");
}

pk_error *render_flame(const struct flame *flame, struct sink *sink)
{
    struct text *out = &sink->out;
    uint32_t rows = 0;
    for (size_t i = 0; i < flame->bars.len; i++)
        rows = flame->bars.at[i].depth < rows ? rows : flame->bars.at[i].depth + 1;
    text_printf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\">\n<style>%s</style>\n"
                "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                WIDTH, HEAD + ROW * rows + MARGIN, style);
    add_line(out, "title", 24, flame->title);
    add_line(out, "subtitle", 44, flame->subtitle);
    add_line(out, "status", 64, "Click a bar to zoom into it. Esc shows all again, and / searches.");
    text_printf(out, "<text id=\"search\" x=\"100%%\" dx=\"-%d\" y=\"24\">Search</text>\n", MARGIN);
    for (size_t i = 0; i < flame->bars.len && sink_drain(sink); i++)
        add_bar(out, &flame->bars.at[i]);
    text_printf(out, "<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_js);
    return sink_finish(sink);
}
