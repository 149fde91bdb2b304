#include "base/options.h"

#include "base/c_locale.h"
#include "base/pattern.h"
#include "base/text.h"

#include <stdlib.h>

enum kind { SWITCH, COUNT, POSITIVE, PERCENT, STRING, LIST, COMMAS, PATTERN, ALL_OF, ANY_OF };

#define FIELD(name) offsetof(pk_options, name), sizeof(((pk_options *)0)->name)

static const struct option {
    const char *name;
    enum kind kind;
    size_t offset, size;
} table[] = {
    {"all", SWITCH, FIELD(all)},
    {"by", STRING, FIELD(by)},
    {"color", SWITCH, FIELD(color)},
    {"columns", COMMAS, FIELD(columns)},
    {"context", COUNT, FIELD(context)},
    {"db", STRING, FIELD(db)},
    {"debug-dir", LIST, FIELD(debug_dirs)},
    {"depth", COUNT, FIELD(depth)},
    {"exclude", PATTERN, FIELD(exclude)},
    {"fail-if", ANY_OF, FIELD(fail_if)},
    {"focus", PATTERN, FIELD(focus)},
    {"force", SWITCH, FIELD(force)},
    {"format", STRING, FIELD(format)},
    {"full-names", SWITCH, FIELD(full_names)},
    {"hide", PATTERN, FIELD(hide)},
    {"ignore", PATTERN, FIELD(ignore)},
    {"inclusive", SWITCH, FIELD(inclusive)},
    {"keep-contexts", SWITCH, FIELD(keep_contexts)},
    {"label", STRING, FIELD(label)},
    {"match", PATTERN, FIELD(match)},
    {"metric", STRING, FIELD(metric)},
    {"min-edge", PERCENT, FIELD(min_edge)},
    {"min-node", PERCENT, FIELD(min_node)},
    {"name", LIST, FIELD(names)},
    {"no-overhead", SWITCH, FIELD(no_overhead)},
    {"rate", POSITIVE, FIELD(rate)},
    {"screen", SWITCH, FIELD(screen)},
    {"sort", COMMAS, FIELD(sort)},
    {"source-dir", LIST, FIELD(source_dirs)},
    {"strict", SWITCH, FIELD(strict)},
    {"task", STRING, FIELD(task)},
    {"top", COUNT, FIELD(top)},
    {"trend", SWITCH, FIELD(trend)},
    {"view", STRING, FIELD(view)},
    {"where", ALL_OF, FIELD(where)},
    {"width", COUNT, FIELD(width)},
};

static const pk_options defaults = {
    .top = NOT_GIVEN, .context = 3, .min_node = 0.5, .min_edge = 0.1, .depth = NOT_GIVEN};

const pk_options *options_or_defaults(const pk_options *options)
{
    return options ? options : &defaults;
}

pk_options options_unfiltered(const pk_options *options)
{
    pk_options plain = *options;
    plain.columns = plain.sort = plain.match = plain.exclude = plain.where = plain.fail_if = plain.names = NULL;
    plain.top = NOT_GIVEN;
    plain.screen = false;
    return plain;
}

pk_error *pk_options_new(pk_options **options)
{
    *options = malloc(sizeof **options);
    NEED(*options);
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
    if (!*field || option->kind == STRING)
        text_put(&joined, value);
    else if (option->kind == ALL_OF || option->kind == ANY_OF)
        text_printf(&joined, "(%s) %s (%s)", *field, option->kind == ALL_OF ? "AND" : "OR", value);
    else
        text_printf(&joined, "%s%c%s", *field, option->kind == LIST ? '\n' : option->kind == COMMAS ? ',' : '|', value);
    const char *copy = arena_copy(&options->values, text_span(&joined));
    NEED(copy && !joined.failed);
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
