#include "formats/markup.h"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>
#include <limits.h>
#include <pthread.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError complaint;
#else
typedef xmlError complaint;
#endif

struct trouble {
    bool out_of_memory, gave_up;
};

/* Before 2.13, a text that is over libxml2's limit is reported as a want of memory. */
static void on_complaint(void *context, complaint *error)
{
    struct trouble *trouble = context;
    bool memory = error->code == XML_ERR_NO_MEMORY;
    trouble->out_of_memory |= memory && !(error->message && strstr(error->message, "huge"));
    trouble->gave_up |= memory || error->level == XML_ERR_FATAL;
}

/* When libxml2 gives up, it may still return the part that it has read, and only its error handler is told. That is
 * the thread's own, so the host's is put back. */
static pk_error *parse(xmlDoc *(*read)(const char *, int, const char *, const char *, int), struct span text,
                       const char *encoding, int options, xmlDoc **document)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    struct trouble trouble = {0};
    xmlStructuredErrorFunc hosts_handler = xmlStructuredError;
    void *hosts_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&trouble, on_complaint);
    *document = text.len <= INT_MAX ? read(text.at, (int)text.len, NULL, encoding, options) : NULL;
    xmlSetStructuredErrorFunc(hosts_context, hosts_handler);
    if (trouble.gave_up)
        markup_free(document);
    TRY_ALLOC(!trouble.out_of_memory);
    return NULL;
}

pk_error *markup_parse_xml(struct span text, xmlDoc **document)
{
    int options = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NOBLANKS | XML_PARSE_COMPACT;
#if LIBXML_VERSION >= 21300
    options |= XML_PARSE_NO_XXE;
#endif
    return parse(xmlReadMemory, text, NULL, options, document);
}

pk_error *markup_parse_html(struct span text, xmlDoc **document)
{
    int options = HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT;
    return parse(htmlReadMemory, text, "UTF-8", options, document);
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
