#include "query/hiding.h"

#include "table/names.h"

enum verdict { NOT_ASKED, MATCHES, DIFFERS };

pk_error *matcher_start(struct matcher *matcher, const struct facts *facts, const char *option, const char *source)
{
    *matcher = (struct matcher){.facts = facts, .option = option, .source = source};
    TRY_ALLOC(!source || vec_extend(&matcher->verdicts, facts->strings.texts.len));
    return pattern_compile(&matcher->pattern, option, source);
}

void matcher_free(struct matcher *matcher)
{
    pattern_free(&matcher->pattern);
    vec_free(&matcher->verdicts);
}

bool matcher_matches(struct matcher *matcher, text_id text)
{
    if (!text || text >= matcher->verdicts.len)
        return false;
    uint8_t *verdict = &matcher->verdicts.at[text];
    if (*verdict == NOT_ASKED) {
        struct span name = facts_text(matcher->facts, text);
        bool matches = pattern_matches(&matcher->pattern, name.at) || name_is_shown_as(name, span_of(matcher->source));
        *verdict = matches ? MATCHES : DIFFERS;
        matcher->matched |= matches;
    }
    return *verdict == MATCHES;
}

void matcher_explain_miss(const struct matcher *matcher, const char *what, struct text *message)
{
    AUTO(text_free) struct text choices = {0};
    for (text_id text = 1; text < matcher->verdicts.len; text++)
        if (matcher->verdicts.at[text] != NOT_ASKED)
            name_add_choices(&choices, facts_text(matcher->facts, text));
    text_printf(message, "%s '%.200s' matches no %s", matcher->option, matcher->source, what);
    if (choices.len)
        name_suggest(message, span_of(matcher->source), &choices);
    else
        text_put(message, ", since the input names none");
    message->failed |= choices.failed;
}

pk_error *matcher_note_miss(const struct matcher *matcher, const char *what, const pk_options *options)
{
    AUTO(text_free) struct text message = {0};
    if (!matcher->source || matcher->matched || !options->on_message)
        return NULL;
    matcher_explain_miss(matcher, what, &message);
    const char *text = text_string(&message);
    TRY_ALLOC(!message.failed);
    note(options, "%s", text);
    return NULL;
}

pk_error *hiding_start(struct hiding *hiding, const struct facts *facts, const pk_options *options)
{
    TRY(matcher_start(&hiding->names, facts, "--hide", options->hide));
    TRY(matcher_start(&hiding->objects, facts, "--hide-object", options->hide_object));
    return matcher_start(&hiding->files, facts, "--hide-file", options->hide_file);
}

void hiding_free(struct hiding *hiding)
{
    matcher_free(&hiding->names);
    matcher_free(&hiding->objects);
    matcher_free(&hiding->files);
}

/* Each pattern is asked, so that none seems to match nothing only because another came first. */
bool hiding_hides(struct hiding *hiding, const struct item *item)
{
    bool by_name = matcher_matches(&hiding->names, item->name);
    bool by_object = matcher_matches(&hiding->objects, item->object);
    return matcher_matches(&hiding->files, item->file) || by_name || by_object;
}

pk_error *hiding_note_misses(const struct hiding *hiding, const pk_options *options)
{
    TRY(matcher_note_miss(&hiding->names, "function", options));
    TRY(matcher_note_miss(&hiding->objects, "executable or library", options));
    return matcher_note_miss(&hiding->files, "source file", options);
}
