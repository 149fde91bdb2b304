#include "base/options.h"

#include "base/c_locale.h"
#include "base/pattern.h"
#include "base/text.h"

#include <stdlib.h>

enum kind { SWITCH, COUNT, POSITIVE, PERCENT, STRING, LIST, SETTINGS, COMMAS, PATTERN, ALL_OF, ANY_OF };

#define FIELD(name) .offset = offsetof(pk_options, name), .size = sizeof(((pk_options *)0)->name)

static const struct option {
    const char *name;
    enum kind kind;
    size_t offset, size;
    bool derives; /* what is derived from the facts depends on it */
} table[] = {
    {.name = "all", .kind = SWITCH, FIELD(all)},
    {.name = "also", .kind = COMMAS, FIELD(also)},
    {.name = "by", .kind = STRING, FIELD(by)},
    {.name = "color", .kind = SWITCH, FIELD(color)},
    {.name = "columns", .kind = COMMAS, FIELD(columns)},
    {.name = "context", .kind = COUNT, FIELD(context)},
    {.name = "db", .kind = STRING, FIELD(db)},
    {.name = "debug-dir", .kind = LIST, FIELD(debug_dirs)},
    {.name = "depth", .kind = COUNT, FIELD(depth)},
    {.name = "during", .kind = STRING, FIELD(during)},
    {.name = "exclude", .kind = PATTERN, FIELD(exclude)},
    {.name = "fail-if", .kind = ANY_OF, FIELD(fail_if)},
    {.name = "flame", .kind = SWITCH, FIELD(flame)},
    {.name = "file", .kind = LIST, FIELD(files)},
    {.name = "focus", .kind = PATTERN, FIELD(focus), .derives = true},
    {.name = "force", .kind = SWITCH, FIELD(force)},
    {.name = "format", .kind = STRING, FIELD(format)},
    {.name = "full-names", .kind = SWITCH, FIELD(full_names)},
    {.name = "hide", .kind = PATTERN, FIELD(hide), .derives = true},
    {.name = "hide-file", .kind = PATTERN, FIELD(hide_file), .derives = true},
    {.name = "hide-object", .kind = PATTERN, FIELD(hide_object), .derives = true},
    {.name = "ignore", .kind = PATTERN, FIELD(ignore), .derives = true},
    {.name = "inclusive", .kind = SWITCH, FIELD(inclusive)},
    {.name = "input", .kind = PATTERN, FIELD(input), .derives = true},
    {.name = "jobs", .kind = POSITIVE, FIELD(jobs)},
    {.name = "keep", .kind = COUNT, FIELD(keep)},
    {.name = "invert", .kind = SWITCH, FIELD(invert)},
    {.name = "keep-contexts", .kind = SWITCH, FIELD(keep_contexts), .derives = true},
    {.name = "label", .kind = STRING, FIELD(label)},
    {.name = "last", .kind = POSITIVE, FIELD(last)},
    {.name = "match", .kind = PATTERN, FIELD(match)},
    {.name = "metric", .kind = STRING, FIELD(metric), .derives = true},
    {.name = "min-edge", .kind = PERCENT, FIELD(min_edge)},
    {.name = "min-node", .kind = PERCENT, FIELD(min_node)},
    {.name = "name", .kind = LIST, FIELD(names)},
    {.name = "no-inline", .kind = SWITCH, FIELD(no_inline), .derives = true},
    {.name = "no-overhead", .kind = SWITCH, FIELD(no_overhead), .derives = true},
    {.name = "only-label", .kind = STRING, FIELD(only_label)},
    {.name = "pid", .kind = COUNT, FIELD(pid), .derives = true},
    {.name = "rate", .kind = POSITIVE, FIELD(rate), .derives = true},
    {.name = "screen", .kind = SWITCH, FIELD(screen)},
    {.name = "sort", .kind = COMMAS, FIELD(sort)},
    {.name = "source-dir", .kind = LIST, FIELD(source_dirs)},
    {.name = "strict", .kind = SWITCH, FIELD(strict)},
    {.name = "tag", .kind = SETTINGS, FIELD(tags)},
    {.name = "task", .kind = STRING, FIELD(task), .derives = true},
    {.name = "thread", .kind = PATTERN, FIELD(thread), .derives = true},
    {.name = "top", .kind = COUNT, FIELD(top)},
    {.name = "trend", .kind = SWITCH, FIELD(trend)},
    {.name = "view", .kind = STRING, FIELD(view)},
    {.name = "where", .kind = ALL_OF, FIELD(where)},
    {.name = "width", .kind = COUNT, FIELD(width)},
};

static const pk_options defaults = {.keep = NOT_GIVEN,
                                    .pid = NOT_GIVEN,
                                    .top = NOT_GIVEN,
                                    .context = 3,
                                    .min_node = 0.5,
                                    .min_edge = 0.1,
                                    .depth = NOT_GIVEN};

const pk_options *options_or_defaults(const pk_options *options)
{
    return options ? options : &defaults;
}

pk_options options_unfiltered(const pk_options *options)
{
    pk_options plain = *options;
    plain.columns = plain.sort = plain.match = plain.exclude = plain.where = plain.fail_if = plain.names = NULL;
    plain.also = NULL;
    plain.top = NOT_GIVEN;
    plain.screen = false;
    return plain;
}

void options_describe_deriving(const pk_options *options, struct text *text)
{
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        const void *field = (const char *)options + option->offset;
        if (!option->derives)
            continue;
        if (option->kind < STRING)
            text_add(text, (struct span){.at = field, .len = option->size});
        else if (*(const char *const *)field)
            text_put(text, *(const char *const *)field);
        text_char(text, '\0');
    }
}

bool options_change_deriving(const pk_options *options, struct span name)
{
    for (const struct option *option = table; option < table + COUNT_OF(table); option++)
        if (span_is(name, option->name))
            return option->derives && memcmp((const char *)options + option->offset,
                                             (const char *)&defaults + option->offset, option->size) != 0;
    return false;
}

bool options_derive_otherwise(const pk_options *options)
{
    for (const struct option *option = table; option < table + COUNT_OF(table); option++)
        if (options_change_deriving(options, span_of(option->name)))
            return true;
    return false;
}

pk_error *pk_options_new(pk_options **options)
{
    *options = malloc(sizeof **options);
    TRY_ALLOC(*options);
    **options = defaults;
    return NULL;
}

static pk_error *set_number(const struct option *option, void *field, const char *value)
{
    enum { DECIMALS = 9, ONE = 1000000000 };
    struct span rest = span_of(value);
    int64_t number = 0;
    if (option->kind == PERCENT) {
        bool parsed = span_take_fixed(&rest, DECIMALS, &number);
        span_take(&rest, "%");
        if (!parsed || rest.len || number > 100 * (int64_t)ONE)
            return errorf(PK_ERROR_USAGE, "--%s takes a percentage from 0 to 100, not '%s'", option->name, value);
        *(double *)field = (double)number / ONE;
        return NULL;
    }
    int least = option->kind == POSITIVE, most = option->kind == SWITCH ? 1 : ONE;
    if (!span_take_number(&rest, &number) || rest.len || number < least || number > most)
        return errorf(PK_ERROR_USAGE, "--%s takes a whole number from %d to %d, not '%s'", option->name, least, most,
                      value);
    if (option->kind == SWITCH)
        *(bool *)field = number;
    else
        *(int64_t *)field = number;
    return NULL;
}

/* A repeated option adds to the earlier one: a second gate that silently replaced the first would let faults pass. */
static pk_error *set_string(pk_options *options, const struct option *option, const char **field, const char *value)
{
    AUTO(text_free) struct text joined = {0};
    if (option->kind == PATTERN) {
        USE_C_LOCALE;
        AUTO(pattern_free) struct pattern pattern = {0};
        text_printf(&joined, "--%s", option->name);
        TRY(pattern_compile(&pattern, text_string(&joined), value));
        joined.len = 0;
    }
    if (!*value)
        return errorf(PK_ERROR_USAGE, "--%s needs a value that is not empty", option->name);
    if (option->kind == SETTINGS && (*value == '=' || !strchr(value, '=') || strchr(value, '\n')))
        return errorf(PK_ERROR_USAGE, "--%s takes KEY=VALUE on one line, not '%s'", option->name, value);
    if (!*field || option->kind == STRING)
        text_put(&joined, value);
    else if (option->kind == ALL_OF || option->kind == ANY_OF)
        text_printf(&joined, "(%s) %s (%s)", *field, option->kind == ALL_OF ? "AND" : "OR", value);
    else
        text_printf(&joined, "%s%c%s", *field,
                    option->kind == PATTERN  ? '|'
                    : option->kind == COMMAS ? ','
                                             : '\n',
                    value);
    const char *copy = arena_copy(&options->values, text_span(&joined));
    TRY_ALLOC(copy && !joined.failed);
    *field = copy;
    return NULL;
}

pk_error *pk_options_set(pk_options *options, const char *name, const char *value)
{
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        if (strcmp(option->name, name) != 0)
            continue;
        void *field = (char *)options + option->offset;
        if (value)
            return option->kind >= STRING ? set_string(options, option, field, value)
                                          : set_number(option, field, value);
        memcpy(field, (const char *)&defaults + option->offset, option->size);
        return NULL;
    }
    AUTO(text_free) struct text names = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        text_printf(&names, "%s ", table[i].name);
    return error_unknown("option", name, text_string(&names));
}

void pk_options_on_message(pk_options *options, pk_message_fn *callback, void *context)
{
    options->on_message = callback;
    options->message_context = context;
}

void pk_options_on_progress(pk_options *options, pk_progress_fn *callback, void *context)
{
    options->on_progress = callback;
    options->progress_context = context;
}

void pk_options_free(pk_options *options)
{
    if (options)
        arena_free(&options->values);
    free(options);
}

void note(const pk_options *options, const char *format, ...)
{
    if (!options->on_message)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    message_format(message, format, arguments);
    va_end(arguments);
    options->on_message(options->message_context, PK_NOTE, message);
}

pk_error *progress(const pk_options *options, const char *path, uint64_t done, uint64_t size)
{
    if (options->on_progress && options->on_progress(options->progress_context, path, done, size) != 0)
        return errorf(PK_ERROR_CANCELLED, "%s: the load was cancelled", path);
    return NULL;
}
