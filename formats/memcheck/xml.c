/* Valgrind's XML is often not well-formed: fork, exec and kill all break it. So each element that is wanted is cut out
 * of the stream and read alone, and every whole record survives. */
#include "formats/memcheck/elements.h"
#include "io/lines.h"
#include "io/prefix.h"

#include "base/bounds.h"

struct cutter {
    struct memcheck_xml xml;
    struct lines lines;
    uint64_t first_line; /* of the element that is being read, or 0 between elements */
    size_t size;         /* of that element so far */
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
    if (cutter->first_line)
        warn(cutter, cutter->first_line,
             "the element is cut short or damaged, and is left out; give each process a "
             "file of its own, with --xml-file=NAME.%p.xml");
    cutter->first_line = 0;
}

struct tag {
    struct span name;
    const char *end; /* just past it; NULL if the text starts with no tag */
    bool closes, is_empty;
};

/* The text starts with '<'. Valgrind's tags have no attributes. */
static struct tag parse_tag(struct span text)
{
    text = span_from(text, 1);
    struct tag tag = {.closes = span_take(&text, "/")};
    size_t len = 0, most = text.len < XML_NAME_SIZE - 1 ? text.len : XML_NAME_SIZE - 1;
    while (len < most && (is_letter(text.at[len]) || text.at[len] == '_' || is_digit(text.at[len])))
        len++;
    tag.name = (struct span){.at = text.at, .len = len};
    text = span_from(text, len);
    tag.is_empty = !tag.closes && span_take(&text, "/");
    tag.end = len && span_take(&text, ">") ? text.at : NULL;
    return tag;
}

static void take_inner_tag(struct cutter *cutter, struct tag tag)
{
    struct xml_tree *tree = &cutter->xml.tree;
    if (!tag.closes)
        xml_tree_open(tree, tag.name);
    if (tag.closes || tag.is_empty)
        xml_tree_close(tree, tag.name);
    if (tree->damaged) {
        drop_element(cutter);
    } else if (!tree->open && !tree->failed) {
        xml_take_element(&cutter->xml, cutter->first_line);
        cutter->first_line = 0;
    }
}

/* `before` is the text since the last tag. A document or an error starts
 * afresh wherever it stands, since another process may have written it. */
static void take_tag(struct cutter *cutter, struct span before, struct tag tag)
{
    struct xml_tree *tree = &cutter->xml.tree;
    bool inside = cutter->first_line, opens = !tag.closes && !tag.is_empty;
    if (span_is(tag.name, "valgrindoutput")) {
        drop_element(cutter);
        (tag.closes ? xml_close_document : xml_open_document)(&cutter->xml, cutter->lines.number);
    } else if (opens && (span_is(tag.name, "error") || (!inside && span_among(tag.name, xml_elements)))) {
        drop_element(cutter);
        xml_tree_start(tree, tag.name);
        cutter->first_line = cutter->lines.number;
        cutter->size = 0;
    } else if (inside && !tree->failed) {
        if (before.len)
            xml_tree_text(tree, before);
        /* The root's own end ends even a text that was cut short. */
        if (!tree->in_text ||
            (tag.closes && (xml_is_named(tree, tree->open, tag.name) || xml_is_named(tree, XML_ROOT, tag.name))))
            take_inner_tag(cutter, tag);
        else
            xml_tree_text(tree, span_between(span_end(before), tag.end));
    }
}

static pk_error *take_line(struct cutter *cutter, struct span line)
{
    struct xml_tree *tree = &cutter->xml.tree;
    const char *path = cutter->xml.reading->path;
    line = span_trim_start(line);
    cutter->size += line.len;
    if (cutter->first_line && cutter->size > LIMIT_LINE)
        return errorf(PK_ERROR_INPUT, "%s:%" PRIu64 ": the element is longer than the limit of %d MiB; delete it", path,
                      cutter->first_line, LIMIT_LINE >> 20);
    const char *end = span_end(line);
    for (const char *at = line.at; at < end && (*at == '<' || (at = memchr(at, '<', (size_t)(end - at))));) {
        struct tag tag = parse_tag(span_between(at, end));
        if (tag.end) {
            take_tag(cutter, span_between(line.at, at), tag);
            line = span_between(tag.end, end);
        } else if (span_starts(span_between(at, end), "<!DOCTYPE")) {
            return errorf(PK_ERROR_INPUT,
                          "%s:%" PRIu64 ": Valgrind writes no DOCTYPE, and profkit follows none; delete it", path,
                          cutter->lines.number);
        }
        at = tag.end ? tag.end : at + 1;
    }
    TRY_ALLOC(!tree->failed);
    if (cutter->first_line && (line.len || tree->in_text))
        xml_tree_text(tree, span_between(line.at, end + 1)); /* with its line end */
    return reading_check(cutter->xml.reading, cutter->lines.number);
}

/* A writer that goes on past the end of a file which another has emptied leaves a run of NUL bytes. */
static void warn_if_overwritten(struct cutter *cutter, struct span block)
{
    const char *hole = cutter->overwritten || !block.len ? NULL : memchr(block.at, '\0', block.len);
    if (!hole)
        return;
    uint64_t line = cutter->lines.number + 1;
    for (const char *at = block.at; at < hole; at++)
        line += *at == '\n';
    cutter->overwritten = true;
    warn(cutter, line,
         "another process wrote over the file, so records are lost; give each a file of its own, with "
         "--xml-file=NAME.%p.xml");
}

static pk_error *cut_elements(struct cutter *cutter)
{
    struct memcheck_xml *xml = &cutter->xml;
    for (struct span block = {"", 1}; block.len;) {
        TRY(lines_block(&cutter->lines, &block));
        warn_if_overwritten(cutter, block);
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
    xml_tree_free(&cutter.xml.tree);
    text_free(&cutter.xml.path);
    return error;
}

static enum bid xml_bid(const struct peek *peek)
{
    const char *tag = span_find(peek->text, "<valgrindoutput>");
    struct span rest = tag ? span_between(tag, span_end(peek->text)) : span_of("");
    return span_find(rest, "<protocolversion>") || span_find(rest, "<error>") ? BID_LIKELY : BID_NONE;
}

const struct reader memcheck_xml_reader = {.formats = FORMAT_BIT(FORMAT_MEMCHECK), .bid = xml_bid, .read = xml_read};
