#include "formats/memcheck/xml_tree.h"

#include "base/utf8.h"

void xml_tree_start(struct xml_tree *tree, struct span root)
{
    tree->nodes.len = tree->texts.len = tree->open = 0;
    tree->damaged = false;
    tree->failed |= !vec_extend(&tree->nodes, 1);
    xml_tree_open(tree, root);
}

void xml_tree_open(struct xml_tree *tree, struct span name)
{
    struct xml_node node = {.parent = tree->open, .text_start = (uint32_t)tree->texts.len};
    memcpy(node.name, name.at, name.len);
    if ((tree->failed |= !vec_push(&tree->nodes, node)))
        return;
    uint32_t id = (uint32_t)tree->nodes.len - 1;
    if (tree->open) {
        struct xml_node *parent = &tree->nodes.at[tree->open];
        *(parent->last_child ? &tree->nodes.at[parent->last_child].next : &parent->first_child) = id;
        parent->last_child = id;
    }
    tree->open = id;
    /* These are not escaped, and so can start with what looks like a tag. */
    tree->in_text = span_is(name, "threadname") || span_is(name, "path") || span_is(name, "rawtext");
}

/* What stands between elements is of no concern. */
void xml_tree_text(struct xml_tree *tree, struct span text)
{
    if (tree->in_text || (!tree->nodes.at[tree->open].first_child && span_trim_space(text).len)) {
        tree->in_text = true;
        text_add(&tree->texts, text);
        tree->failed |= tree->texts.failed;
    }
}

static void add_character(struct text *text, uint32_t code)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text_char(text, (char)(leads[more] | code >> 6 * more));
    while (more--)
        text_char(text, (char)(0x80 | (code >> 6 * more & 0x3F)));
}

/* Takes "lt;", "#10;" or "#x9b;", and gives its character; or gives 0. */
static uint32_t take_reference(struct span *text)
{
    static const char *const names[][2] = {{"lt;", "<"}, {"gt;", ">"}, {"amp;", "&"}, {"quot;", "\""}, {"apos;", "'"}};
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_take(text, names[i][0]))
            return (uint32_t)*names[i][1];
    struct span rest = *text;
    uint32_t code = 0, base = span_take(&rest, "#x") ? 16 : span_take(&rest, "#") ? 10 : 0;
    for (const char *digit; rest.len && code < UTF8_INVALID && (digit = memchr(digits, to_lower(*rest.at), base));
         rest = span_from(rest, 1))
        code = code * base + (uint32_t)(digit - digits);
    if (!code || code >= UTF8_INVALID || !span_take(&rest, ";"))
        return 0;
    *text = rest;
    return code;
}

/* An ampersand that starts no reference is itself. */
static void add_unescaped(struct text *plain, struct span text)
{
    if (span_starts(text, "<![CDATA[") && span_take_end(&text, "]]>")) {
        text_add(plain, span_from(text, strlen("<![CDATA[")));
        return;
    }
    while (text.len) {
        size_t before = text.len;
        struct span run = span_until(&text, '&');
        text_add(plain, run);
        if (run.len < before) {
            uint32_t code = take_reference(&text);
            add_character(plain, code ? code : '&');
        }
    }
}

static void end_text(struct xml_tree *tree, struct xml_node *node)
{
    struct span text = span_trim_space(span_from(text_span(&tree->texts), node->text_start));
    node->text_start = (uint32_t)(text.at - text_span(&tree->texts).at);
    if (memchr(text.at, '&', text.len) || span_starts(text, "<")) {
        tree->scratch.len = 0;
        add_unescaped(&tree->scratch, text);
        text = text_span(&tree->scratch);
        tree->texts.len = node->text_start;
        text_add(&tree->texts, text);
        tree->failed |= tree->scratch.failed || tree->texts.failed;
    }
    node->text_len = tree->failed ? 0 : (uint32_t)text.len;
}

void xml_tree_close(struct xml_tree *tree, struct span name)
{
    struct xml_node *node = &tree->nodes.at[tree->open];
    if (!xml_is_named(tree, tree->open, name)) {
        tree->damaged = true;
        return;
    }
    if (tree->in_text)
        end_text(tree, node);
    tree->in_text = false;
    tree->open = node->parent;
}

void xml_tree_free(struct xml_tree *tree)
{
    vec_free(&tree->nodes);
    text_free(&tree->texts);
    text_free(&tree->scratch);
}
