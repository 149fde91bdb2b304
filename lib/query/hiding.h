/* Patterns that pick code by a name or a path, as --hide, --focus and --thread do, and the three that hide code. A text
 * is matched once, however often it is asked about. */
#pragma once

#include "base/options.h"
#include "base/pattern.h"
#include "model/facts.h"

/* A zeroed one was not given, and matches nothing. */
struct matcher {
    const struct facts *facts;
    const char *option, *source;
    struct pattern pattern;
    VEC(uint8_t) verdicts; /* by text */
    bool matched;          /* anything, so far */
};

/* `source` may be NULL. The matcher knows the texts that the facts have by now. */
pk_error *matcher_start(struct matcher *matcher, const struct facts *facts, const char *option, const char *source);
void matcher_free(struct matcher *matcher);

/* Whether the pattern matches the text, or spells it as a terminal shows it. An unknown text never matches. */
bool matcher_matches(struct matcher *matcher, text_id text);

/* Adds "--hide 'x' matches no `what`", and the nearest of the texts that it was asked about. */
void matcher_explain_miss(const struct matcher *matcher, const char *what, struct text *message);

/* Says that in a note, if the pattern was given and has matched nothing. */
pk_error *matcher_note_miss(const struct matcher *matcher, const char *what, const pk_options *options);

/* --hide, --hide-object and --hide-file. */
struct hiding {
    struct matcher names, objects, files;
};

static inline bool hiding_is_asked(const pk_options *options)
{
    return options->hide || options->hide_object || options->hide_file;
}

pk_error *hiding_start(struct hiding *hiding, const struct facts *facts, const pk_options *options);
void hiding_free(struct hiding *hiding);

/* Whether a function or a frame is hidden, by its name, its object or its file. */
bool hiding_hides(struct hiding *hiding, const struct item *item);

/* Once everything has been asked about: a note for each pattern that matched nothing. */
pk_error *hiding_note_misses(const struct hiding *hiding, const pk_options *options);
