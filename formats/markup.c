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
pk_error *markup_parse_html(struct span text, xmlDoc **document)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    int options = HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT;
    struct trouble trouble = {0};
    xmlStructuredErrorFunc hosts_handler = xmlStructuredError;
    void *hosts_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&trouble, on_complaint);
    *document = text.len <= INT_MAX ? htmlReadMemory(text.at, (int)text.len, NULL, "UTF-8", options) : NULL;
    xmlSetStructuredErrorFunc(hosts_context, hosts_handler);
    if (trouble.gave_up)
        markup_free(document);
    TRY_ALLOC(!trouble.out_of_memory);
    return NULL;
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

struct span markup_text(const xmlNode *element)
{
    const xmlNode *child = element ? element->children : NULL;
    bool has_text = child && child->type == XML_TEXT_NODE && child->content;
    return span_trim_space(span_of(has_text ? (const char *)child->content : ""));
}

const xmlNode *markup_next(const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children)
        return node->children;
    while (node && !node->next)
        node = node->parent;
    return node ? node->next : NULL;
}
