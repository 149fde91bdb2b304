/* Giving one input to the reader that bids most for it. */
#include "formats/binaries.h"
#include "io/lines.h"
#include "load/load.h"
#include "store/store.h"

/* Those whose inputs can hold addresses, which a binary gives names to. */
enum { CONTENTS_WITH_ADDRESSES = CONTENT_PROFILE | CONTENT_DEFECTS };

static unsigned formats_of(unsigned contents)
{
    unsigned bits = 0;
    for (unsigned id = 0; id < FORMATS; id++)
        bits |= formats[id].contents & contents ? FORMAT_BIT(id) : 0;
    return bits;
}

unsigned contents_since(const struct load *load, size_t first_input)
{
    unsigned contents = 0;
    for (size_t id = first_input; id < load_facts(load)->inputs.len; id++)
        contents |= load_facts(load)->inputs.at[id].contents;
    return contents;
}

/* Of the readers of these formats, the position of the one that bids most, and its bid. */
static enum bid best_bid(const struct peek *peek, unsigned allowed, size_t *chosen)
{
    enum bid best = BID_NONE;
    for (size_t i = 0; readers[i] && best != BID_CERTAIN; i++) {
        if (!(readers[i]->formats & allowed) && !readers[i]->is_companion)
            continue;
        enum bid bid = readers[i]->bid(peek);
        if (bid > best || (best == BID_NONE && !readers[i]->is_companion))
            *chosen = i;
        best = bid > best ? bid : best;
    }
    return best;
}

bool is_companion(const char *path, struct span head)
{
    struct peek peek = {.path = path, .bytes = head, .text = span_of("")};
    size_t chosen = 0;
    return best_bid(&peek, ~0U, &chosen) && readers[chosen]->is_companion;
}

bool is_known_by_name(const char *path)
{
    struct peek peek = {.path = path, .bytes = span_of(""), .text = span_of("")};
    size_t chosen = 0;
    return best_bid(&peek, ~0U, &chosen) == BID_CERTAIN;
}

/* Readers that have one `drop` share one place for what they keep. */
static void **kept_by(struct load *load, size_t reader)
{
    size_t first = 0;
    while (readers[first]->drop != readers[reader]->drop)
        first++;
    return &load->kept[first];
}

/* In a directory, a damaged file must not hide the others. It still makes the load incomplete. */
static pk_error *leave_out_damaged(struct load *load, struct reading *reading, const struct reader *reader,
                                   pk_error *error)
{
    struct builder *builder = reading->builder;
    unsigned format = (unsigned)__builtin_ctz(reader->formats);
    if (pk_error_code(error) != PK_ERROR_INPUT || !formats[format].comes_in_numbers)
        return error;
    if (!load->damage)
        load->damage = errorf(PK_ERROR_INPUT, "%s", pk_error_message(error));
    load->damaged_inputs++;
    builder_warn(builder, reading_input(reading, format, 1), "%s (the file is left out)", pk_error_message(error));
    pk_error_free(error);
    return builder_check(builder);
}

#define CUT_BEFORE_USE "%s: %s is cut short before anything of use; copy the file again"

/* A file that gave nothing. `kind` is what its first bytes say of it. */
static pk_error *pass_over(struct load *load, const struct source *source, enum unread_kind kind, enum finding finding)
{
    struct builder *builder = &load->profile->builder;
    if (finding != IN_DIRECTORY || !source)
        return NULL;
    if (source_cut(source)) {
        pk_error *cut = errorf(PK_ERROR_INPUT, CUT_BEFORE_USE, source->name, source_cut(source));
        if (pk_error_code(cut) != PK_ERROR_INPUT)
            return cut;
        unread_damaged(builder, source->name, pk_error_message(cut));
        pk_error_free(cut);
    } else {
        unread_add(&load->unread, builder, source->name, kind, NULL);
    }
    return builder_check(builder);
}

static pk_error *parse_and_read(struct load *load, struct reading *reading, const struct reader *reader)
{
    reading->parsed = workers_take(load->workers, reading->path, reader);
    pk_error *error = reader->parse && !reading->parsed ? reader->parse(reading, &reading->parsed) : NULL;
    if (!error)
        error = reader->read(reading);
    if (reading->parsed)
        reader->free_parsed(reading->parsed);
    return error;
}

pk_error *load_start_workers(const struct load *load, const path_vec *paths, struct workers **workers)
{
    return workers_start(load->options, paths, load->formats & formats_of(load->requirement.contents),
                         load->requirement.details, workers);
}

static pk_error *run_reader(struct load *load, struct reading *reading, size_t chosen, enum finding finding)
{
    const struct reader *reader = readers[chosen];
    struct builder *builder = reading->builder;
    size_t first_input = builder->facts.inputs.len;
    if (load->options->during && !reader->is_companion && !formats[__builtin_ctz(reader->formats)].has_times)
        return finding == IN_DIRECTORY ? NULL : error_without_times(reading->path);
    reading->kept = kept_by(load, chosen);
    reading->binaries = &load->binaries;
    enum unread_kind if_unread = unread_kind_of(reading->peek->bytes);
    pk_error *error = parse_and_read(load, reading, reader);
    if (error)
        return finding == IN_DIRECTORY ? leave_out_damaged(load, reading, reader, error) : error;
    const char *cut = source_cut(reading->source);
    for (size_t id = first_input; cut && id < builder->facts.inputs.len; id++)
        builder_warn(builder, (uint32_t)id,
                     "%s: %s is cut short or damaged, so the rest of the file is missing; copy it again", reading->path,
                     cut);
    TRY(error_at(builder_check(builder), "%s", reading->path));
    unsigned found = contents_since(load, first_input);
    load->hint = reading->hint ? reading->hint : load->hint;
    if (finding != NAMED && !found && !reader->is_companion)
        return pass_over(load, reading->source, reading->stops_early ? UNREAD_UNFINISHED : if_unread, finding);
    if (finding != NAMED || reader->is_companion || (found & load->requirement.contents))
        return NULL;
    if (cut)
        return errorf(PK_ERROR_INPUT, CUT_BEFORE_USE, reading->path, cut);
    if (reading->hint && !found)
        return errorf(PK_ERROR_INPUT, "%s: %s", reading->path, reading->hint);
    return error_absent(load->catalog, reading->path, load->requirement, found);
}

static pk_error *skip_empty(struct load *load, const struct source *source)
{
    if (source_cut(source))
        return errorf(PK_ERROR_INPUT, CUT_BEFORE_USE, source->name, source_cut(source));
    text_id name = builder_string(&load->profile->builder, source->name);
    TRY_ALLOC(vec_push(&load->empty_files, name));
    unread_empty(&load->profile->builder, name);
    return builder_check(&load->profile->builder);
}

static pk_error *load_store(struct load *load, const struct source *source, enum finding finding)
{
    if (finding == IN_DIRECTORY)
        return NULL;
    if (!source->owns_fd)
        return errorf(PK_ERROR_INPUT, "%s: a store cannot be read from a pipe or compressed; name the file itself",
                      source->name);
    return load_run(load, source->name, NULL, finding);
}

static pk_error *postpone(struct load *load, const struct source *source, const struct format *format)
{
    struct waiting_file file = {.path = builder_string(&load->profile->builder, source->name), .format = format};
    TRY_ALLOC(vec_push(load->waiting, file));
    return builder_check(&load->profile->builder);
}

/* A few NULs, as a program's own output or an overwritten file can have, do not make a log binary. */
static bool is_text(struct span head)
{
    return !memchr(head.at, '\0', head.len < 32 ? head.len : 32);
}

pk_error *load_source(struct load *load, struct source *source, const char *origin, enum finding finding)
{
    AUTO(text_free) struct text cleaned = {0};
    struct peek peek = {.path = source->name, .is_named = finding == NAMED || load->options->format};
    TRY(source_head(source, &peek.bytes));
    if (store_is_database(peek.bytes))
        return load_store(load, source, finding);
    if (is_text(peek.bytes) &&
        (finding == NAMED || !memchr(peek.bytes.at, '\0', peek.bytes.len < 4096 ? peek.bytes.len : 4096)))
        lines_clean_head(peek.bytes, &cleaned);
    TRY_ALLOC(!cleaned.failed);
    peek.text = text_span(&cleaned);

    size_t chosen = 0;
    bool is_clean_run = !peek.bytes.len && !source_cut(source) && load->options->format &&
                        formats[__builtin_ctz(load->formats)].may_be_empty;
    bool forced = load->options->format && (finding == NAMED || (finding == IN_DIRECTORY && is_clean_run));
    enum bid bid = best_bid(&peek, forced ? load->formats : ~0U, &chosen);
    const struct reader *reader = readers[chosen];
    unsigned useful = reader->formats & load->formats & formats_of(load->requirement.contents & ~reader->never_gives);
    if (!peek.bytes.len && bid != BID_CERTAIN && !(forced && is_clean_run))
        return finding == NAMED ? skip_empty(load, source) : pass_over(load, source, UNREAD_EMPTY, finding);
    bool must_be_named = reader->is_companion && !(reader->is_searched_for && finding == IN_DIRECTORY);
    if (finding != NAMED && !forced && (!bid || !useful || must_be_named))
        return pass_over(load, source, bid > BID_FALLBACK ? UNREAD_FOREIGN : unread_kind_of(peek.bytes), finding);
    if (!bid && !forced)
        return error_absent(load->catalog, source->name, load->requirement, 0);
    const struct format *format = &formats[__builtin_ctz(reader->formats)];
    if (!useful && bid > BID_FALLBACK && !reader->is_companion)
        return error_absent(load->catalog, source->name, load->requirement, format->contents);
    if (load->waiting && format->yields_to)
        return postpone(load, source, format);
    /* A named log is read for every format, so that an error can say which command would take it. */
    struct reading reading = {.builder = &load->profile->builder,
                              .options = load->options,
                              .source = source,
                              .peek = &peek,
                              .path = source->name,
                              .origin = origin,
                              .formats = finding == NAMED ? load->formats : useful,
                              .details = load->requirement.details};
    return run_reader(load, &reading, chosen, finding);
}

static struct peek directory_peek(const char *path)
{
    return (struct peek){.path = path, .bytes = span_of(""), .text = span_of(""), .is_directory = true};
}

bool is_whole_directory(const char *path)
{
    struct peek peek = directory_peek(path);
    size_t chosen = 0;
    return best_bid(&peek, ~0U, &chosen) != BID_NONE;
}

pk_error *load_whole_directory(struct load *load, const char *path)
{
    struct peek peek = directory_peek(path);
    size_t chosen = 0;
    if (!best_bid(&peek, ~0U, &chosen) ||
        !(readers[chosen]->formats & load->formats & formats_of(load->requirement.contents)))
        return NULL;
    struct reading reading = {.builder = &load->profile->builder,
                              .options = load->options,
                              .source = NULL,
                              .peek = &peek,
                              .path = path,
                              .origin = path,
                              .formats = load->formats,
                              .details = load->requirement.details};
    return run_reader(load, &reading, chosen, IN_DIRECTORY);
}

pk_error *load_finish(struct load *load)
{
    const struct facts *facts = load_facts(load);
    if (load->damage && load->damaged_inputs + 1 == facts->inputs.len)
        return errorf(PK_ERROR_INPUT, "%s", pk_error_message(load->damage));
    if (load->empty_files.len && facts->inputs.len == 1)
        return errorf(PK_ERROR_INPUT, "%s: the file is empty, so it has %s",
                      facts_text(facts, load->empty_files.at[0]).at, load->requirement.if_absent);
    for (size_t i = 0; i < load->empty_files.len; i++)
        note(load->options, "%s is empty, and is skipped", facts_text(facts, load->empty_files.at[i]).at);
    if (load->binaries.named.len && !(facts->contents & CONTENTS_WITH_ADDRESSES))
        return errorf(PK_ERROR_INPUT,
                      "%s is a binary, which is only of use with a profile; name its gmon.out or perf.data too",
                      load->binaries.named.at[0]->path);
    FOR_FAMILIES (family, load->catalog)
        if (family->check_inputs && (family->contents & load->requirement.contents))
            TRY(family->check_inputs(facts));
    struct reading last = {.builder = &load->profile->builder,
                           .options = load->options,
                           .details = load->requirement.details,
                           .binaries = &load->binaries};
    for (size_t i = 0; readers[i]; i++) {
        last.kept = &load->kept[i];
        if (load->kept[i] && readers[i]->finish)
            TRY(readers[i]->finish(&last));
    }
    report_unused_binaries(&load->binaries, load->options);
    TRY(builder_check(&load->profile->builder));
    return profile_find_gaps(load->profile);
}

void load_free(struct load *load)
{
    for (size_t i = 0; readers[i]; i++)
        if (load->kept[i])
            readers[i]->drop(load->kept[i]);
    binaries_free(&load->binaries);
    vec_free(&load->empty_files);
    vec_free(&load->unread.candidates);
    pk_error_free(load->damage);
    profile_release(&load->profile);
}
