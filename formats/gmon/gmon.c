/* The reader of gmon.out. The file holds addresses and no names, so each is parsed when it is read, and is given its
 * binary after the last input. */
#include "formats/gmon/charge.h"
#include "formats/gmon/match.h"
#include "formats/gmon/overhead.h"
#include "io/files.h"
#include "symbols/binaries.h"

#include <stdlib.h>

/* What is kept until the last input has been read. */
struct gmon_inputs {
    VEC(struct gmon) profiles;
    VEC(struct program) programs; /* those that were named come first, and their binaries are the load's */
    size_t named;
};

static struct gmon_inputs *kept_inputs(struct reading *reading)
{
    if (!*reading->kept)
        *reading->kept = calloc(1, sizeof(struct gmon_inputs));
    return *reading->kept;
}

static void program_free(struct program *program)
{
    binary_close(&program->binary);
    vec_free(&program->items);
    vec_free(&program->name_uses);
}

static void drop(void *kept)
{
    struct gmon_inputs *inputs = kept;
    for (size_t i = 0; i < inputs->profiles.len; i++)
        gmon_free(&inputs->profiles.at[i]);
    for (size_t i = 0; i < inputs->named; i++)
        inputs->programs.at[i].binary = NULL;
    for (size_t i = 0; i < inputs->programs.len; i++)
        program_free(&inputs->programs.at[i]);
    vec_free(&inputs->profiles);
    vec_free(&inputs->programs);
    free(inputs);
}

static enum bid gmon_bid(const struct peek *peek)
{
    if (span_starts(peek->bytes, "gmon") && (peek->bytes.len <= 4 || (unsigned char)peek->bytes.at[4] <= 1))
        return BID_CERTAIN;
    return peek->text.len ? BID_NONE : gmon_bid_bsd(peek->bytes);
}

static pk_error *check_rates(const struct reading *reading, const struct gmon *gmon)
{
    for (size_t i = 0; !reading->options->rate && i < gmon->bins.len; i++)
        if (!gmon->bins.at[i].rate || gmon->bins.at[i].rate > SECOND)
            return errorf(PK_ERROR_INPUT,
                          "%s: it states a sampling rate of %" PRIu32 " Hz; give the true one, usually "
                          "100, with --rate",
                          gmon->path, gmon->bins.at[i].rate);
    if (!gmon->has_histogram && !gmon->arcs.len)
        return errorf(PK_ERROR_INPUT,
                      "%s: truncated: no record follows the header, which ends at byte 20; record it again",
                      gmon->path);
    return NULL;
}

static pk_error *gmon_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    struct gmon_inputs *inputs = kept_inputs(reading);
    AUTO(whole_file_free) struct whole_file file = {0};
    AUTO(gmon_free)
    struct gmon gmon = {.path = facts_text(builder_facts(builder), builder_string(builder, reading->path)).at};
    size_t cut_at;
    TRY_ALLOC(inputs);
    TRY(source_whole(reading->source, &file));
    if (source_cut(reading->source) && !reading->options->force)
        return errorf(PK_ERROR_INPUT, "%s: truncated: %s ends early; copy the file again", gmon.path,
                      source_cut(reading->source));
    TRY(gmon_parse((struct span){file.at, file.len}, reading->options->force, &gmon, &cut_at));
    TRY(check_rates(reading, &gmon));
    gmon.input = reading_input(reading, FORMAT_GMON,
                               amount_share(SECOND, 1, reading->options->rate ? reading->options->rate : gmon.rate));
    builder_describe(builder, gmon.input, (struct input){.flags = INPUT_HISTOGRAM | INPUT_ARCS_WITHOUT_COST});
    builder_describe(builder, gmon.input, (struct input){.producer = builder_string(builder, gmon.layout)});
    if (cut_at)
        builder_warn(builder, gmon.input,
                     "%s: the records from byte %zu on are truncated or damaged, and are missing "
                     "from the figures",
                     gmon.path, cut_at);
    TRY_ALLOC(vec_push(&inputs->profiles, gmon));
    gmon = (struct gmon){0};
    return NULL;
}

static pk_error *read_symbols(struct binary *binary, const pk_options *options)
{
    TRY(binary_find_debug(binary, options));
    return binary_read_symbols(binary);
}

static pk_error *add_named_programs(struct reading *reading, struct gmon_inputs *inputs)
{
    for (; inputs->named < reading->binaries->named.len; inputs->named++) {
        struct program program = {.binary = reading->binaries->named.at[inputs->named]};
        TRY(read_symbols(program.binary, reading->options));
        TRY_ALLOC(vec_push(&inputs->programs, program));
    }
    return NULL;
}

/* The position of a program that the profile fits, one with symbols if possible; or SIZE_MAX. */
static size_t choose_program(const struct gmon_inputs *inputs, const struct gmon *gmon)
{
    size_t chosen = SIZE_MAX;
    uint64_t bias;
    for (size_t i = inputs->programs.len; i--;)
        if (!gmon_mismatch(gmon, inputs->programs.at[i].binary, &bias) &&
            (chosen == SIZE_MAX || !binary_is_stripped(inputs->programs.at[i].binary)))
            chosen = i;
    return chosen;
}

static pk_error *try_as_program(struct reading *reading, const struct gmon *gmon, const char *path,
                                struct program *found)
{
    AUTO(binary_close) struct binary *binary = NULL;
    uint64_t bias;
    TRY(binary_try(path, reading->options, &binary));
    if (binary)
        TRY(read_symbols(binary, reading->options));
    /* A stripped binary cannot be checked, and an empty profile fits anything. */
    if (!binary || binary_is_stripped(binary) || gmon_mismatch(gmon, binary, &bias) ||
        (!binary->text_end && !gmon->arcs.len && !gmon->bins.len))
        return NULL;
    const struct binary *earlier = found->binary;
    if (earlier && !span_equal(earlier->build_id, binary->build_id))
        return errorf(PK_ERROR_INPUT, "%s: both %s and %s fit it; name the one that it was recorded from", gmon->path,
                      earlier->path, path);
    if (!earlier) {
        found->binary = binary;
        binary = NULL;
    }
    return NULL;
}

static pk_error *search_directory(struct reading *reading, const struct gmon *gmon, const char *path, int depth,
                                  struct program *found)
{
    AUTO(directory_free) struct directory directory = {0};
    TRY(directory_search(path, &directory));
    for (const struct entry *entry = directory.entries.at; entry != directory.entries.at + directory.entries.len;
         entry++)
        if (!entry->is_directory)
            TRY(try_as_program(reading, gmon, entry->path, found));
        else if (depth)
            TRY(search_directory(reading, gmon, entry->path, depth - 1, found));
    return NULL;
}

/* Beside the profile, then in ndk-build's obj/local/ABI/; and the same in the current directory. */
static pk_error *search_program(struct reading *reading, struct gmon_inputs *inputs, const struct gmon *gmon)
{
    AUTO(program_free) struct program found = {0};
    AUTO(text_free) struct text path = {0};
    struct span beside = path_directory(span_of(gmon->path));
    for (int place = 0; place < (span_is(beside, ".") ? 2 : 4) && !found.binary; place++) {
        const char *directory =
            path_join(&path, place < 2 ? beside : span_of("."), span_of(place % 2 ? "obj/local" : ""));
        TRY_ALLOC(!path.failed);
        TRY(search_directory(reading, gmon, *directory ? directory : ".", place % 2, &found));
    }
    if (!found.binary)
        return NULL;
    note(reading->options, "%s: using the binary %s", gmon->path, found.binary->path);
    TRY(progress(reading->options, found.binary->path, 0, 0));
    TRY_ALLOC(vec_push(&inputs->programs, found));
    found.binary = NULL;
    return NULL;
}

/* With --force a refusal becomes a warning. */
static pk_error *refuse_unless_forced(struct reading *reading, const struct gmon *gmon, pk_error *refusal)
{
    if (!reading->options->force || pk_error_code(refusal) != PK_ERROR_INPUT)
        return refusal;
    builder_warn(reading->builder, gmon->input, "%s (overruled by --force)", pk_error_message(refusal));
    pk_error_free(refusal);
    return NULL;
}

static pk_error *check_program(struct reading *reading, const struct gmon *gmon, const struct binary *binary,
                               uint64_t *bias)
{
    const char *mismatch = gmon_mismatch(gmon, binary, bias);
    if (mismatch)
        return refuse_unless_forced(reading, gmon,
                                    errorf(PK_ERROR_INPUT,
                                           "%s was not recorded from %s: %s; give the very build that "
                                           "was run, or record again",
                                           gmon->path, binary->path, mismatch));
    if (binary_is_stripped(binary))
        return refuse_unless_forced(reading, gmon,
                                    errorf(PK_ERROR_INPUT,
                                           "%s is stripped, so it names no functions; give the "
                                           "unstripped build (on Android the copy in obj/local/ABI/, not libs/ABI/), "
                                           "or --debug-dir for its debug file",
                                           binary->path));
    if (!gmon_covers_code(gmon, binary, *bias))
        return refuse_unless_forced(reading, gmon,
                                    errorf(PK_ERROR_INPUT,
                                           "%s: its range 0x%" PRIx64 "-0x%" PRIx64 " holds none of "
                                           "the code of %s, so nothing was recorded; android-ndk-profiler watches the "
                                           "first mapping only, so link with -Wl,-z,noseparate-code (lld: "
                                           "-Wl,--no-rosegment)",
                                           gmon->path, gmon->low, gmon->high, binary->path));
    return NULL;
}

static pk_error *prepare_program(struct reading *reading, const struct gmon_inputs *inputs, struct program *program)
{
    struct binary *binary = program->binary;
    if (program->items.len || !binary->symbols.len)
        return NULL;
    TRY_ALLOC(vec_extend(&program->items, binary->symbols.len));
    for (size_t i = 0; i < binary->symbols.len; i++)
        program->ndk |= strcmp(binary->symbols.at[i].name, NDK_PROFILER_SIGN) == 0;
    if (inputs->programs.len > 1 && inputs->profiles.len > 1)
        program->object = builder_text(reading->builder, span_base_name(span_of(binary->path)));
    return binary_read_lines(binary, reading->details & DETAIL_LINES);
}

static pk_error *charge_without_binary(struct reading *reading, const struct gmon *gmon)
{
    struct binary none = {.word_size = gmon->word_size};
    if ((reading->details & DETAIL_NAMES) && !gmon->arcs.len && !gmon->bins.len)
        TRY(refuse_unless_forced(
            reading, gmon,
            errorf(PK_ERROR_INPUT,
                   "%s: it has no samples and no calls, and no binary beside it matches it; name the "
                   "executable or .so that it was recorded from, to learn why it is empty",
                   gmon->path)));
    else if (reading->details & DETAIL_NAMES)
        TRY(refuse_unless_forced(reading, gmon,
                                 errorf(PK_ERROR_INPUT,
                                        "%s: no binary beside it or in obj/local/ matches it; name the "
                                        "unstripped executable or .so that it was recorded from",
                                        gmon->path)));
    return gmon_charge(reading, gmon, &(struct program){.binary = &none}, 0);
}

static pk_error *charge_profile(struct reading *reading, struct gmon_inputs *inputs, const struct gmon *gmon)
{
    struct builder *builder = reading->builder;
    size_t chosen = choose_program(inputs, gmon);
    if (chosen == SIZE_MAX && !inputs->named)
        return charge_without_binary(reading, gmon);
    struct program *program = &inputs->programs.at[chosen == SIZE_MAX ? 0 : chosen];
    uint64_t bias;
    TRY(check_program(reading, gmon, program->binary, &bias));
    TRY(prepare_program(reading, inputs, program));
    builder_describe(builder, gmon->input, (struct input){.subject = builder_string(builder, program->binary->path)});
    if (program->ndk)
        builder_describe(builder, gmon->input,
                         (struct input){.producer = builder_string(builder, "android-ndk-profiler")});
    if (program->ndk && gmon->rate != 100 && !reading->options->rate)
        note(reading->options,
             "%s states %" PRIu32 " Hz, which android-ndk-profiler often gets wrong; the shares hold, "
             "and --rate 100 corrects the seconds",
             gmon->path, gmon->rate);
    return gmon_charge(reading, gmon, program, bias);
}

static pk_error *finish(struct reading *reading)
{
    struct gmon_inputs *inputs = *reading->kept;
    TRY(add_named_programs(reading, inputs));
    for (size_t i = 0; !inputs->named && i < inputs->profiles.len; i++)
        if (choose_program(inputs, &inputs->profiles.at[i]) == SIZE_MAX)
            TRY(search_program(reading, inputs, &inputs->profiles.at[i]));
    for (size_t i = 0; i < inputs->profiles.len; i++)
        TRY(charge_profile(reading, inputs, &inputs->profiles.at[i]));
    return NULL;
}

const struct reader gmon_reader = {
    .formats = FORMAT_BIT(FORMAT_GMON), .bid = gmon_bid, .read = gmon_read, .finish = finish, .drop = drop};
