/* HTML through libxml2, fed from memory, with the network, external entities and its own messages off. */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <libxml/tree.h>

/* The text must be valid UTF-8. The document is NULL if it cannot be parsed to its end; an error is a want of memory.
 */
pk_error *markup_parse_html(struct span text, xmlDoc **document);

void markup_free(xmlDoc **document);

bool markup_is(const xmlNode *node, const char *name);

/* An element's own text, without white space at its ends; it lives as long as the document. It accepts NULL. */
struct span markup_text(const xmlNode *element);

/* The node after this one in the document's order, or NULL. */
const xmlNode *markup_next(const xmlNode *node);
