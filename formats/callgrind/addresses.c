#include "formats/callgrind/addresses.h"

#include "formats/binaries.h"
#include "formats/callgrind/scan.h"
#include "io/files.h"

enum {
    LEAST_NOTED_PERCENT = 10,
    MOST_MISPLACED_PERCENT = 10, /* a few calls do enter past a function's start, as after longjmp() */
};

static bool user_gave_symbols(const struct reading *reading)
{
    return reading->binaries->named.len || reading->options->debug_dirs;
}

/* Every profile has a few addresses in these, which are not worth a search unless the user asks. */
static bool is_system_file(struct span path)
{
    return span_starts(path, "/usr/") || span_starts(path, "/lib") || span_starts(path, "/bin/") ||
           span_starts(path, "/system/") || span_starts(path, "/apex/");
}

/* The file at the recorded path supplies the build id, unless it has changed since the run. */
static pk_error *find_binary(struct reading *reading, struct span path, struct binary **binary)
{
    AUTO(binary_close) struct binary *recorded = NULL;
    bool is_asked = user_gave_symbols(reading), has_changed = path_is_newer(path.at, reading->path);
    if (!has_changed && (is_asked || !is_system_file(path)))
        TRY(binary_try(path.at, reading->options, &recorded));
    if (!is_asked && (!recorded || recorded->symbol_table))
        return NULL;
    struct binary_request request = {.path = path, .profile = reading->path};
    struct binary_match match;
    if (recorded)
        request.build_id = recorded->build_id;
    TRY(binaries_find(reading->binaries, reading->options, &request, &match));
    if (match.other_build && (!match.binary || binary_is_stripped(match.binary)))
        note(reading->options, "%s: %s is not used, as its build id is not that of %s", reading->path,
             match.other_build, path.at);
    if (!match.binary || binary_is_stripped(match.binary) || (has_changed && span_is(path, match.binary->path)))
        return NULL;
    *binary = match.binary;
    return binary_read_symbols(match.binary);
}

static pk_error *name_function(struct addresses *addresses, struct bare_object *object, struct bare_function *function)
{
    struct builder *builder = addresses->reading->builder;
    struct binary *binary = object->binary;
    struct span context = facts_text(builder_facts(builder), function->address);
    int64_t number;
    if (!callgrind_number(&context, &number) || (context.len && *context.at != '\''))
        return NULL;
    uint64_t address = (uint64_t)(binary->machine == EM_ARM ? number & ~1 : number); /* the Thumb bit */
    size_t at = binary_symbol_from(binary, address);
    if (at == binary->symbols.len || binary->symbols.at[at].start != address) {
        object->misplaced += at < binary->symbols.len && binary->symbols.at[at].start < address;
        return NULL;
    }
    TRY(binary_lookup(binary, address, LOOKUP_LINE, &addresses->frames));
    if (!addresses->frames.len)
        return NULL;
    const struct source_frame *frame = &addresses->frames.at[0];
    addresses->name.len = 0;
    text_add(&addresses->name, frame->function);
    text_add(&addresses->name, context);
    TRY_ALLOC(!addresses->name.failed);
    object->named++;
    function->name = builder_text(builder, text_span(&addresses->name));
    function->file = builder_optional_text(builder, frame->function_file);
    function->line = frame->function_line;
    return NULL;
}

static pk_error *look_up(struct addresses *addresses, struct bare_function *function)
{
    struct builder *builder = addresses->reading->builder;
    size_t known = addresses->objects.len;
    uint32_t id = set_add(&addresses->objects, &(struct bare_object){.path = function->object});
    TRY_ALLOC(id && addresses->objects.at);
    struct bare_object *object = &addresses->objects.at[id];
    if (id >= known)
        TRY(find_binary(addresses->reading, facts_text(builder_facts(builder), object->path), &object->binary));
    return object->binary ? name_function(addresses, object, function) : NULL;
}

bool addresses_name(struct addresses *addresses, struct item *function)
{
    struct builder *builder = addresses->reading->builder;
    struct bare_function bare = {.address = function->name, .object = function->object};
    uint32_t id = set_find(&addresses->functions, &bare);
    if (id) {
        bare = addresses->functions.at[id];
    } else if (function->object) {
        pk_error *error = look_up(addresses, &bare);
        if (error)
            builder_fail(builder, error);
        builder_allocated(builder, !bare.name || set_add(&addresses->functions, &bare));
    }
    if (!bare.name)
        return false;
    function->name = bare.name;
    function->file = bare.file;
    function->line = bare.line;
    return true;
}

void addresses_leave_unnamed(struct addresses *addresses, uint32_t function)
{
    builder_allocated(addresses->reading->builder, vec_push(&addresses->unnamed, function));
}

static void add_unnamed_costs(struct addresses *addresses, uint32_t metric)
{
    const struct facts *facts = builder_facts(addresses->reading->builder);
    for (size_t i = 0; i < addresses->unnamed.len; i++) {
        uint32_t function = addresses->unnamed.at[i];
        uint32_t id = set_find(&addresses->objects, &(struct bare_object){.path = facts->items.at[function].object});
        struct bare_object *object = &addresses->objects.at[id];
        if (id)
            object->unnamed_cost = amount_capped_sum(object->unnamed_cost, amount_at(&facts->self, metric, function));
    }
}

void addresses_report(struct addresses *addresses, uint32_t input, uint32_t metric, int64_t total)
{
    struct reading *reading = addresses->reading;
    if (!addresses->objects.len)
        return;
    add_unnamed_costs(addresses, metric);
    FOR_IDS (id, addresses->objects) {
        const struct bare_object *object = &addresses->objects.at[id];
        struct span name = span_base_name(facts_text(builder_facts(reading->builder), object->path));
        double percent = total > 0 ? 100 * (double)object->unnamed_cost / (double)total : 0;
        if (object->binary &&
            100.0 * object->misplaced > MOST_MISPLACED_PERCENT * ((double)object->named + object->misplaced))
            builder_warn(reading->builder, input,
                         "%s: many of its addresses in %.*s start no function of %s, so that is another build, and "
                         "the names from it may be wrong; give the one that was run",
                         reading->path, SPAN_SHOWN(name), object->binary->path);
        else if (!object->binary && percent >= LEAST_NOTED_PERCENT)
            note(reading->options,
                 "%s: %.1f%% of its cost is in functions of %.*s that have only an address; name its unstripped copy "
                 "or its debug file too, or give their folder with --debug-dir",
                 reading->path, percent, SPAN_SHOWN(name));
    }
}

void addresses_free(struct addresses *addresses)
{
    set_free(&addresses->objects);
    set_free(&addresses->functions);
    vec_free(&addresses->unnamed);
    vec_free(&addresses->frames);
    text_free(&addresses->name);
}
