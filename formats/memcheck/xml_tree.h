/* One element of Valgrind's XML with all that is in it, built from its tags and texts as they are read.
 *
 * No XML library is used, since what Valgrind writes is not always XML: it leaves the names of files and threads, and a
 * socket's "<unbound> <-> <unbound>", unescaped. So inside a text, no tag counts but the one that ends it. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

enum { XML_NAME_SIZE = 32 };

struct xml_node {
    char name[XML_NAME_SIZE]; /* padded with NULs */
    uint32_t parent, first_child, last_child, next;
    uint32_t text_start, text_len;
};

/* A zeroed one is empty. Node 0 stands for "none", and has no text and no children; node 1 is the root. */
struct xml_tree {
    VEC(struct xml_node) nodes;
    struct text texts, scratch;
    uint32_t open; /* the innermost element that has not ended; 0 once the root has */
    bool in_text;  /* that element holds text */
    bool damaged;  /* its tags do not nest */
    bool failed;   /* for want of memory */
};

enum { XML_ROOT = 1 };

/* A name must be shorter than XML_NAME_SIZE. The first of these drops what the tree had. */
void xml_tree_start(struct xml_tree *tree, struct span root);
void xml_tree_open(struct xml_tree *tree, struct span name);
void xml_tree_close(struct xml_tree *tree, struct span name);
void xml_tree_text(struct xml_tree *tree, struct span text);

void xml_tree_free(struct xml_tree *tree);

static inline bool xml_is_named(const struct xml_tree *tree, uint32_t node, struct span name)
{
    const char *own = tree->nodes.at[node].name;
    return memcmp(own, name.at, name.len) == 0 && !own[name.len];
}

static inline bool xml_is(const struct xml_tree *tree, uint32_t node, const char *name)
{
    return xml_is_named(tree, node, span_of(name));
}

#define FOR_CHILDREN(each, tree, parent)                                                                               \
    for (uint32_t each = (tree)->nodes.at[parent].first_child; (each); (each) = (tree)->nodes.at[each].next)

/* The first child of that name, or 0. */
static inline uint32_t xml_child(const struct xml_tree *tree, uint32_t parent, const char *name)
{
    FOR_CHILDREN (child, tree, parent)
        if (xml_is(tree, child, name))
            return child;
    return 0;
}

/* An element's text, unescaped and without white space at its ends. */
static inline struct span xml_text(const struct xml_tree *tree, uint32_t node)
{
    return (struct span){.at = text_span(&tree->texts).at + tree->nodes.at[node].text_start,
                         .len = tree->nodes.at[node].text_len};
}
