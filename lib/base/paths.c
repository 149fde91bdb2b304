#include "base/paths.h"

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static struct span take_part(struct span *path)
{
    struct span part = {.at = path->at};
    while (part.len < path->len && !is_separator(part.at[part.len]))
        part.len++;
    *path = span_from(*path, part.len + (part.len < path->len));
    return part;
}

void path_add_normal(struct text *text, struct span path)
{
    if (path.len && is_separator(*path.at))
        text_char(text, '/');
    size_t start = text->len, names = 0; /* those at the end, which ".." can undo */
    while (path.len) {
        struct span part = take_part(&path);
        bool is_parent = span_is(part, "..");
        if (is_parent && names) {
            while (text->len > start && text->at[--text->len] != '/')
                ;
            names--;
        } else if (part.len && !span_is(part, ".")) {
            if (text->len > start)
                text_char(text, '/');
            text_add(text, part);
            names += !is_parent;
        }
    }
}

bool path_is_system(struct span path)
{
    static const char *const roots[] = {"/usr/include/", "/usr/lib", "/usr/local/include/", "/include/", "/lib/"};
    static const char *const folders[] = {"/include/c++/", "/lib/clang/",    "/lib/gcc/",      "/sysroot/",
                                          ".sdk/",         "/Windows Kits/", "/VC/Tools/MSVC/"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (span_starts(path, roots[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_find(path, folders[i]))
            return true;
    return false;
}
