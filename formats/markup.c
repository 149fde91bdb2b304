#include "formats/markup.h"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <limits.h>
#include <pthread.h>

static bool is_ready(struct span text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return pthread_once(&once, xmlInitParser) == 0 && text.len <= INT_MAX;
}

xmlDoc *markup_parse_xml(struct span text)
{
    int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA | XML_PARSE_NOBLANKS |
                  XML_PARSE_COMPACT;
#if LIBXML_VERSION >= 21300
    options |= XML_PARSE_NO_XXE;
#endif
    return is_ready(text) ? xmlReadMemory(text.at, (int)text.len, NULL, NULL, options) : NULL;
}

xmlDoc *markup_parse_html(struct span text)
{
    int options =
        HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT;
    return is_ready(text) ? htmlReadMemory(text.at, (int)text.len, NULL, "UTF-8", options) : NULL;
}

void markup_free(xmlDoc **document)
{
    xmlFreeDoc(*document);
    *document = NULL;
}

bool markup_is(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

const xmlNode *markup_child(const xmlNode *parent, const char *name)
{
    const xmlNode *child = parent ? parent->children : NULL;
    while (child && !markup_is(child, name))
        child = child->next;
    return child;
}

struct span markup_text(const xmlNode *element)
{
    const xmlNode *child = element ? element->children : NULL;
    struct span text =
        span_of(child && child->type == XML_TEXT_NODE && child->content ? (const char *)child->content : "");
    while (text.len && (unsigned char)*text.at <= ' ')
        text = span_from(text, 1);
    while (text.len && (unsigned char)text.at[text.len - 1] <= ' ')
        text.len--;
    return text;
}

const xmlNode *markup_next(const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children)
        return node->children;
    while (node && !node->next)
        node = node->parent;
    return node ? node->next : NULL;
}
