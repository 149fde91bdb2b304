#include "table/names.h"

#include "base/utf8.h"

static bool is_word(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

/* The length of the symbol in "operator<<" or "operator()", if one starts at `i`. */
static size_t operator_at(struct span name, size_t i)
{
    size_t len = 0;
    if (!span_ends((struct span){name.at, i}, "operator"))
        return 0;
    if (span_starts(span_from(name, i), "()"))
        return 2;
    while (i + len < name.len && memchr("<>=-+*/%&|^!~,[]", name.at[i + len], 16))
        len++;
    return len;
}

/* Whether a list of arguments opens at `i`, and not "(anonymous namespace)" or Python's "<module>". */
static bool opens(struct span name, size_t i, char bracket)
{
    return name.at[i] == bracket && i &&
           (is_word(name.at[i - 1]) || memchr(">)]=<*+-!/", name.at[i - 1], 10) ||
            (bracket == '<' && span_ends((struct span){name.at, i}, "< ")));
}

/* The position after the bracket that closes the one at `i`, or 0. */
static size_t closing(struct span name, size_t i)
{
    char open = name.at[i], close = open == '<' ? '>' : ')';
    for (size_t depth = 0; i < name.len; i++) {
        size_t symbol = open == '<' ? operator_at(name, i) : 0;
        if (symbol)
            i += symbol - 1;
        else if (name.at[i] == open)
            depth++;
        else if (name.at[i] == close && !(close == '>' && name.at[i - 1] == '-') && --depth == 0)
            return i + 1;
    }
    return 0;
}

static void replace_lists(struct text *text, struct span name, char bracket, const char *stand_in)
{
    for (size_t i = 0; i < name.len;) {
        size_t symbol = operator_at(name, i), end = !symbol && opens(name, i, bracket) ? closing(name, i) : i + 1;
        if (symbol || !end || end <= i + 1 || (end == i + 2 && *stand_in)) {
            end = symbol ? i + symbol : end ? end : name.len;
            text_add(text, (struct span){name.at + i, end - i});
        } else {
            text_put(text, stand_in);
        }
        i = end;
    }
}

static void plain_strings(struct text *text, struct span name)
{
    while (name.len)
        if (span_take(&name, "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >") ||
            span_take(&name, "std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >")) {
            text_put(text, "std::string");
        } else if (!span_take(&name, "__cxx11::") && !span_take(&name, "[abi:cxx11]")) {
            text_char(text, *name.at);
            name = span_from(name, 1);
        }
}

static void short_templates(struct text *text, struct span name)
{
    replace_lists(text, name, '<', "<...>");
}

static void no_templates(struct text *text, struct span name)
{
    replace_lists(text, name, '<', "");
}

static void short_parameters(struct text *text, struct span name)
{
    replace_lists(text, name, '(', "(...)");
}

static void no_parameters(struct text *text, struct span name)
{
    size_t start = text->len;
    replace_lists(text, name, '(', "");
    struct span result = span_from(text_span(text), start);
    if (result.len < name.len && span_take_end(&result, " const"))
        text->len = start + result.len;
}

/* The templates must be short already, so that no space inside one is left. */
static void no_return_type(struct text *text, struct span name)
{
    size_t start = 0;
    for (size_t i = 0; i < name.len && !span_starts(span_from(name, i), "operator"); i++) {
        if (span_starts(span_from(name, i), "(anonymous namespace)"))
            i += strlen("(anonymous namespace");
        else if (opens(name, i, '('))
            break;
        else if (name.at[i] == ' ')
            start = i + 1;
        if (i + 1 == name.len)
            start = 0;
    }
    text_add(text, span_from(name, start));
}

static bool is_cxx(struct span name)
{
    const char *parameters = span_find(name, "(");
    bool ends_so = span_ends(name, ")") || span_ends(name, "]");
    return span_find(name, "::") || (parameters && ends_so && opens(name, (size_t)(parameters - name.at), '('));
}

static void cut(struct text *text, struct span name, size_t width)
{
    /* The end of a path or of a qualified name says the most. */
    size_t tail = span_find(name, "/") || is_cxx(name) ? (width - 3) * 2 / 3 : 0;
    text_add(text, utf8_fit(name, width - 3 - tail));
    text_put(text, "...");
    struct span rest = span_from(name, name.len - (name.len < 4 * tail ? name.len : 4 * tail));
    while (rest.len && ((*rest.at & 0xC0) == 0x80 || utf8_width(rest) > tail))
        rest = span_from(rest, 1);
    text_add(text, rest);
}

typedef void step_fn(struct text *text, struct span name);

static step_fn *const shortening[] = {plain_strings, short_templates, no_return_type, short_parameters};
static step_fn *const abbreviating[] = {plain_strings, no_templates, no_return_type, no_parameters};

static void apply(struct text *text, struct span name, step_fn *const *steps, size_t count, size_t width)
{
    struct text buffers[2] = {0};
    for (size_t i = 0; i < count && is_cxx(name) && (!i || width == SIZE_MAX || utf8_width(name) > width); i++) {
        buffers[i % 2].len = 0;
        steps[i](&buffers[i % 2], name);
        name = text_span(&buffers[i % 2]);
    }
    if (width != SIZE_MAX && width > 3 && utf8_width(name) > width)
        cut(text, name, width);
    else
        text_add(text, name);
    text->failed |= buffers[0].failed || buffers[1].failed;
    text_free(&buffers[0]);
    text_free(&buffers[1]);
}

void name_shorten(struct text *text, struct span name, size_t width)
{
    apply(text, name, shortening, COUNT_OF(shortening), width);
}

void name_brief(struct text *text, struct span name)
{
    apply(text, name, abbreviating, COUNT_OF(abbreviating), SIZE_MAX);
}

struct span name_stem(struct span name)
{
    static const char *const clones[] = {" [clone ", ".isra",     ".constprop", ".part.",
                                         ".cold",    ".lto_priv", ".llvm.",     ".clone."};
    for (size_t i = 0; i < COUNT_OF(clones); i++) {
        const char *suffix = span_find(name, clones[i]);
        name = suffix ? span_between(name.at, suffix) : name;
    }
    struct span rest = name;
    while (span_take_end(&rest, " const") || span_take_end(&rest, " &") || span_take_end(&rest, " &&"))
        ;
    for (size_t i = rest.len, depth = 0; span_ends(rest, ")") && i-- > 1;) {
        depth += rest.at[i] == ')';
        if (rest.at[i] == '(' && --depth == 0)
            return opens(rest, i, '(') ? (struct span){rest.at, i} : name;
    }
    return name;
}

/* Whether `typed` is "START...END", as cut() leaves it. */
static bool is_cut_from(struct span name, struct span typed)
{
    for (struct span rest = typed; span_find(rest, "...");) {
        struct span start = span_between(typed.at, span_find(rest, "..."));
        struct span end = span_from(typed, start.len + strlen("..."));
        if (start.len && typed.len < name.len && span_has_prefix(name, start) &&
            span_equal(span_from(name, name.len - end.len), end))
            return true;
        rest = span_from(typed, start.len + 1);
    }
    return false;
}

static bool is_a_step_away(struct span name, struct span typed, step_fn *const *steps, size_t count)
{
    AUTO(text_free) struct text form = {0};
    for (size_t taken = 1; taken <= count; taken++) {
        form.len = 0;
        apply(&form, name, steps, taken, SIZE_MAX);
        if (span_equal(text_span(&form), typed))
            return true;
    }
    return is_cut_from(text_span(&form), typed);
}

/* Every form keeps the last word before its first bracket, and looking for that spares most names the steps. */
static bool has_main_word(struct span name, struct span typed)
{
    char word[32];
    size_t end = 0, len = 0;
    while (end < typed.len && !memchr("<(.", typed.at[end], 3))
        end++;
    while (len < end && len + 1 < sizeof word && is_word(typed.at[end - len - 1]))
        len++;
    memcpy(word, typed.at + end - len, len);
    word[len] = '\0';
    return !len || span_find(name, word);
}

bool name_is_shown_as(struct span name, struct span typed)
{
    if (!has_main_word(name, typed))
        return false;
    return span_equal(name, typed) || is_a_step_away(name, typed, shortening, COUNT_OF(shortening)) ||
           is_a_step_away(name, typed, abbreviating, COUNT_OF(abbreviating));
}

static void add_choice(struct text *choices, struct span word)
{
    if (word.len && !span_find(word, " ")) {
        text_add(choices, word);
        text_char(choices, ' ');
    }
}

void name_add_choices(struct text *choices, struct span name)
{
    AUTO(text_free) struct text brief = {0};
    name_brief(&brief, name);
    struct span whole = span_base_name(text_span(&brief));
    const char *scope = span_find_last(whole, "::"), *version = span_find(whole, ".so");
    add_choice(choices, whole);
    if (scope)
        add_choice(choices, span_between(scope + strlen("::"), span_end(whole)));
    if (version)
        add_choice(choices, span_between(whole.at, version));
    choices->failed |= brief.failed;
}

void name_suggest(struct text *message, struct span typed, struct text *choices)
{
    AUTO(text_free) struct text word = {0};
    char nearest[64];
    span_take(&typed, "^");
    span_take_end(&typed, "$");
    name_brief(&word, typed);
    if (pk_nearest(text_string(&word), text_string(choices), nearest, sizeof nearest) && !span_is(typed, nearest))
        text_printf(message, "; did you mean '%s'?", nearest);
    message->failed |= word.failed;
}
