/* Memcheck's XML is often not well-formed: fork, exec and kill all break it. So each element that is wanted is cut out
 * of the stream and parsed alone, and every whole record survives. */
#include "formats/memcheck/elements.h"
#include "io/lines.h"
#include "io/prefix.h"

#include "base/bounds.h"

struct cutter {
    struct memcheck_xml xml;
    struct lines lines;
    char name[32]; /* of the element being gathered; empty between elements */
    uint64_t first_line;
    struct text element;
    bool skipping; /* in <threadname>, which Valgrind does not escape */
    bool overwritten;
};

static void warn(struct cutter *cutter, uint64_t line, const char *text)
{
    struct memcheck_xml *xml = &cutter->xml;
    if (!xml->input)
        xml->input = reading_input(xml->reading, FORMAT_MEMCHECK, 1);
    builder_warn(xml->reading->builder, xml->input, "%s:%" PRIu64 ": %s", xml->reading->path, line, text);
}

static void drop_element(struct cutter *cutter)
{
    if (*cutter->name)
        warn(cutter, cutter->first_line,
             "the element is cut short or damaged, and is left out; give each process a "
             "file of its own, with --xml-file=NAME.%p.xml");
    *cutter->name = '\0';
    cutter->skipping = false;
}

static void add_escaped(struct text *text, struct span words)
{
    for (size_t i = 0; i < words.len; i++) {
        struct span rest = span_from(words, i);
        bool is_entity = span_starts(rest, "&amp;") || span_starts(rest, "&lt;") || span_starts(rest, "&gt;");
        if (*rest.at == '<' || *rest.at == '>' || (*rest.at == '&' && !is_entity))
            text_put(text, *rest.at == '<' ? "&lt;" : *rest.at == '>' ? "&gt;" : "&amp;");
        else
            text_char(text, *rest.at);
    }
}

/* Valgrind leaves some texts unescaped, such as a socket's "<unbound> <-> <unbound>" and the name of a file. */
static void escape_texts(struct span element, struct text *escaped)
{
    static const char *const tags[][2] = {{"<what>", "</what>"},
                                          {"<auxwhat>", "</auxwhat>"},
                                          {"<path>", "</path>"},
                                          {"<text>", "</text>"},
                                          {"<event>", "</event>"}};
    while (element.len) {
        const char *end = NULL;
        size_t len = 1;
        for (size_t i = 0; i < COUNT_OF(tags) && len == 1; i++)
            if (span_starts(element, tags[i][0])) {
                end = span_find(element, tags[i][1]);
                len = end ? strlen(tags[i][0]) : element.len;
            }
        text_add(escaped, (struct span){.at = element.at, .len = len});
        element = span_from(element, len);
        if (end) {
            add_escaped(escaped, span_between(element.at, end));
            element = span_between(end, span_end(element));
        }
    }
}

static void parse(struct builder *builder, const struct text *text, xmlDoc **document)
{
    pk_error *no_memory = markup_parse_xml(text_span(text), document);
    builder_allocated(builder, !no_memory && !text->failed);
    pk_error_free(no_memory);
}

static void parse_element(struct cutter *cutter)
{
    struct builder *builder = cutter->xml.reading->builder;
    AUTO(markup_free) xmlDoc *document = NULL;
    AUTO(text_free) struct text escaped = {0};
    parse(builder, &cutter->element, &document);
    if (!document) {
        escape_texts(text_span(&cutter->element), &escaped);
        parse(builder, &escaped, &document);
    }
    const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (root) {
        xml_take_element(&cutter->xml, root, cutter->first_line);
        *cutter->name = '\0';
    }
    drop_element(cutter);
}

static void gather(struct cutter *cutter, struct span text)
{
    if (*cutter->name && !cutter->skipping)
        text_repaired(&cutter->element, text);
}

/* `tag` is what stands between the angle brackets. Returns false if that is of no concern here. */
static bool take_tag(struct cutter *cutter, struct span before, struct span tag)
{
    bool inside = *cutter->name, closes = span_take(&tag, "/");
    if (span_is(tag, "valgrindoutput")) {
        drop_element(cutter);
        closes ? xml_close_document(&cutter->xml, cutter->lines.number)
               : xml_open_document(&cutter->xml, cutter->lines.number);
    } else if (inside && span_is(tag, "threadname")) {
        gather(cutter, before);
        cutter->skipping = !closes;
    } else if (inside && closes && span_is(tag, cutter->name)) {
        gather(cutter, span_between(before.at, span_end(tag) + 1));
        parse_element(cutter);
    } else if (!closes && (inside ? span_is(tag, "error") : span_among(tag, xml_elements))) {
        drop_element(cutter);
        memcpy(cutter->name, tag.at, tag.len);
        cutter->name[tag.len] = '\0';
        cutter->first_line = cutter->lines.number;
        cutter->element.len = 0;
        gather(cutter, span_between(tag.at - 1, span_end(tag) + 1));
    } else {
        return false;
    }
    return true;
}

static pk_error *take_line(struct cutter *cutter, struct span line)
{
    const char *path = cutter->xml.reading->path;
    if (!cutter->overwritten && (cutter->overwritten = memchr(line.at, '\0', line.len) != NULL))
        warn(cutter, cutter->lines.number,
             "another process wrote over the file, so records are lost; give each a file "
             "of its own, with --xml-file=NAME.%p.xml");
    line = span_trim_start(line);
    for (const char *at = line.at, *end = span_end(line); (at = memchr(at, '<', (size_t)(end - at))); at++) {
        struct span tag = {.at = at + 1};
        while (tag.len < sizeof cutter->name - 1 && span_end(tag) < end && tag.at[tag.len] != '>')
            tag.len++;
        if (span_starts(tag, "!DOCTYPE"))
            return errorf(PK_ERROR_INPUT,
                          "%s:%" PRIu64 ": Valgrind writes no DOCTYPE, and profkit follows none; delete it", path,
                          cutter->lines.number);
        if (span_end(tag) < end && tag.at[tag.len] == '>' && take_tag(cutter, span_between(line.at, at), tag))
            line = span_between((at = span_end(tag)) + 1, end);
    }
    gather(cutter, span_between(line.at, span_end(line) + (line.len && span_end(line)[-1] != '>')));
    TRY_ALLOC(!cutter->element.failed);
    if (*cutter->name && cutter->element.len > LIMIT_LINE)
        return errorf(PK_ERROR_INPUT, "%s:%" PRIu64 ": the element is longer than the limit of %d MiB; delete it", path,
                      cutter->first_line, LIMIT_LINE >> 20);
    return reading_check(cutter->xml.reading, cutter->lines.number);
}

static pk_error *cut_elements(struct cutter *cutter)
{
    struct memcheck_xml *xml = &cutter->xml;
    for (struct span block = {"", 1}; block.len;) {
        TRY(lines_block(&cutter->lines, &block));
        for (struct span rest = block; rest.len && !xml->other_tool;)
            TRY(take_line(cutter, prefix_strip(lines_take(&cutter->lines, &rest))));
        if (xml->other_tool && xml->input)
            return errorf(PK_ERROR_INPUT, "%s:%" PRIu64 ": from here on, %s", xml->reading->path, cutter->lines.number,
                          xml->other_tool);
        if ((xml->reading->hint = xml->other_tool))
            return NULL;
    }
    drop_element(cutter);
    if (xml->input)
        xml_end(xml);
    return reading_check(xml->reading, cutter->lines.number);
}

static pk_error *xml_read(struct reading *reading)
{
    struct cutter cutter = {.xml = {.reading = reading, .records = {.builder = reading->builder}},
                            .lines = {.source = reading->source, .pasted = true}};
    pk_error *error = cut_elements(&cutter);
    records_free(&cutter.xml.records);
    draft_free(&cutter.xml.draft);
    vec_free(&cutter.xml.documents);
    set_free(&cutter.xml.uniques);
    lines_free(&cutter.lines);
    text_free(&cutter.element);
    return error;
}

static enum bid xml_bid(const struct peek *peek)
{
    const char *tag = span_find(peek->text, "<valgrindoutput>");
    struct span rest = tag ? span_between(tag, span_end(peek->text)) : span_of("");
    return span_find(rest, "<protocolversion>") || span_find(rest, "<error>") ? BID_LIKELY : BID_NONE;
}

const struct reader memcheck_xml_reader = {.formats = FORMAT_BIT(FORMAT_MEMCHECK), .bid = xml_bid, .read = xml_read};
