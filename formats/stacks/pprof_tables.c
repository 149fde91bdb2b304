/* From the id of a pprof location to its frames. */
#include "formats/stacks/pprof_tables.h"

#include "symbols/demangle.h"

void pprof_damaged(struct pprof *pprof, const char *what)
{
    if (!builder_failed(pprof->builder))
        builder_fail(
            pprof->builder,
            errorf(PK_ERROR_INPUT, "%s, so the profile is cut short or damaged; copy or record it again", what));
}

struct pprof_numbers pprof_numbers(struct pprof *pprof, struct span message)
{
    struct pprof_numbers numbers = {0};
    struct protobuf fields = {.rest = message};
    for (struct protobuf_field field; protobuf_next(&fields, &field);)
        if (field.number < COUNT_OF(numbers.of))
            numbers.of[field.number] = field.value;
    if (fields.damaged)
        pprof_damaged(pprof, "a message cannot be decoded");
    return numbers;
}

struct span pprof_string(struct pprof *pprof, uint64_t index)
{
    if (index && index < pprof->strings.len)
        return pprof->strings.at[index];
    if (index)
        pprof_damaged(pprof, "a string is missing from the table");
    return span_of("");
}

static uint32_t origin_of(struct pprof *pprof, const struct pprof_numbers *function)
{
    struct pprof_origin origin = {
        .name = function->of[PPROF_FUNCTION_NAME],
        .system_name = function->of[PPROF_FUNCTION_SYSTEM_NAME],
        .line = function->of[PPROF_FUNCTION_LINE],
        .file = function->of[PPROF_FUNCTION_FILE],
    };
    uint32_t id = set_add(&pprof->origins, &origin);
    builder_allocated(pprof->builder, id);
    return id;
}

void pprof_index(struct pprof *pprof, const struct protobuf_field *field)
{
    if (field->number == PPROF_STRING)
        builder_allocated(pprof->builder, vec_push(&pprof->strings, field->bytes));
    if (field->number < PPROF_MAPPING || field->number > PPROF_FUNCTION)
        return;
    struct pprof_numbers numbers = pprof_numbers(pprof, field->bytes);
    uint64_t id = numbers.of[PPROF_ID];
    struct pprof_mapping mapping = {.id = id, .message = field->bytes};
    struct pprof_location location = {.id = id, .message = field->bytes};
    struct pprof_function function = {
        .id = id, .message = field->bytes, .origin = field->number == PPROF_FUNCTION ? origin_of(pprof, &numbers) : 0};
    builder_allocated(pprof->builder, field->number == PPROF_MAPPING    ? set_add(&pprof->mappings, &mapping)
                                      : field->number == PPROF_LOCATION ? set_add(&pprof->locations, &location)
                                                                        : set_add(&pprof->functions, &function));
}

static uint32_t line_number(uint64_t number)
{
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* pprof itself shortens `name` until overloads merge, so a system name that can be demangled is preferred. */
static const struct pprof_function *function_of(struct pprof *pprof, uint64_t id)
{
    uint32_t at = set_find(&pprof->functions, &(struct pprof_function){.id = id});
    if (!at) {
        pprof_damaged(pprof, "a location names a function that is not there");
        return NULL;
    }
    struct pprof_function *function = &pprof->functions.at[at];
    if (function->name)
        return function;
    struct pprof_numbers numbers = pprof_numbers(pprof, function->message);
    struct span name = pprof_string(pprof, numbers.of[PPROF_FUNCTION_NAME]);
    struct span system_name = pprof_string(pprof, numbers.of[PPROF_FUNCTION_SYSTEM_NAME]);
    pprof->scratch.len = 0;
    struct span shown = demangle(system_name, &pprof->scratch);
    if (name.len && span_equal(shown, system_name))
        shown = demangle(name, &pprof->scratch);
    builder_allocated(pprof->builder, !pprof->scratch.failed);
    function->name = builder_optional_text(pprof->builder, shown);
    function->file =
        builder_optional_text(pprof->builder, pprof_string(pprof, pprof->origins.at[function->origin].file));
    text_id line_file = builder_optional_text(pprof->builder, pprof_string(pprof, numbers.of[PPROF_FUNCTION_FILE]));
    function->line_file = line_file == function->file ? 0 : line_file;
    function->line = line_number(numbers.of[PPROF_FUNCTION_LINE]);
    return function;
}

static void add_frame(struct pprof *pprof, struct item function, struct location location)
{
    function.kind = ITEM_FUNCTION;
    function.flags = ITEM_DEFINED;
    location.function = function.name ? builder_item(pprof->builder, function)
                                      : function_find(&pprof->unnamed, 0, function.object).item;
    if (!(pprof->reading->details & DETAIL_LINES))
        location.file = location.line = 0;
    builder_allocated(pprof->builder, vec_push(&pprof->frames, builder_location(pprof->builder, location)));
}

/* All of a location's lines but the last are of inlined functions. */
static void add_lines(struct pprof *pprof, struct span message, text_id object)
{
    struct protobuf fields = {.rest = message};
    struct item pending = {0};
    struct location place = {0};
    for (struct protobuf_field field; protobuf_next(&fields, &field);) {
        if (field.number != PPROF_LOCATION_LINE)
            continue;
        struct pprof_numbers numbers = pprof_numbers(pprof, field.bytes);
        const struct pprof_function *function =
            numbers.of[PPROF_LINE_FUNCTION] ? function_of(pprof, numbers.of[PPROF_LINE_FUNCTION]) : NULL;
        if (!function || !function->name)
            continue;
        if (pending.name)
            add_frame(pprof, pending, (struct location){.file = place.file, .line = place.line, .inlined = 1});
        pending =
            (struct item){.name = function->name, .file = function->file, .object = object, .line = function->line};
        place = (struct location){.file = function->line_file, .line = line_number(numbers.of[PPROF_LINE_NUMBER])};
    }
    if (pending.name)
        add_frame(pprof, pending, place);
}

static pk_error *find_binary(struct pprof *pprof, struct pprof_mapping *mapping, const struct pprof_numbers *numbers)
{
    struct binary_use use = {.path = pprof_string(pprof, numbers->of[PPROF_MAPPING_PATH])};
    pprof->scratch.len = 0;
    build_id_from_hex(pprof_string(pprof, numbers->of[PPROF_MAPPING_BUILD_ID]), &pprof->scratch);
    TRY_ALLOC(!pprof->scratch.failed);
    struct binary_request request = {
        .path = use.path,
        .build_id = text_span(&pprof->scratch),
        .profile = pprof->reading->path,
    };
    TRY(binaries_find(pprof->reading->binaries, pprof->reading->options, &request, &use.match));
    TRY_ALLOC(vec_push(&pprof->uses, use));
    mapping->use = (uint32_t)pprof->uses.len;
    return NULL;
}

/* Producers have already moved a return address back into its call. */
static pk_error *look_up(struct pprof *pprof, struct pprof_mapping *mapping, uint64_t address, text_id object)
{
    struct pprof_numbers numbers = pprof_numbers(pprof, mapping->message);
    if (!mapping->use)
        TRY(find_binary(pprof, mapping, &numbers));
    struct binary *binary = pprof->uses.at[mapping->use - 1].match.binary;
    uint64_t offset = address - numbers.of[PPROF_MAPPING_START] + numbers.of[PPROF_MAPPING_OFFSET];
    if (!binary || !binary_address_of_offset(binary, offset, &address))
        return NULL;
    TRY(binary_lookup(binary, address, LOOKUP_INLINED, &pprof->found));
    for (size_t i = 0; i < pprof->found.len; i++) {
        const struct source_frame *frame = &pprof->found.at[i];
        struct item function = {
            .name = builder_optional_text(pprof->builder, frame->function),
            .file = builder_optional_text(pprof->builder, frame->function_file),
            .object = object,
            .line = frame->function_line,
        };
        add_frame(pprof, function,
                  (struct location){.file = builder_optional_text(pprof->builder, frame->file),
                                    .line = frame->line,
                                    .inlined = frame->inlined});
    }
    return NULL;
}

static void decode(struct pprof *pprof, struct pprof_location *location)
{
    struct pprof_numbers numbers = pprof_numbers(pprof, location->message);
    uint32_t at = set_find(&pprof->mappings, &(struct pprof_mapping){.id = numbers.of[PPROF_LOCATION_MAPPING]});
    struct pprof_mapping *mapping = at ? &pprof->mappings.at[at] : NULL;
    uint64_t path = mapping ? pprof_numbers(pprof, mapping->message).of[PPROF_MAPPING_PATH] : 0;
    text_id object = function_object(&pprof->unnamed, pprof_string(pprof, path));
    location->first = (uint32_t)pprof->frames.len;
    add_lines(pprof, location->message, object);
    if (pprof->frames.len == location->first && mapping && object) {
        pk_error *error = look_up(pprof, mapping, numbers.of[PPROF_LOCATION_ADDRESS], object);
        if (error)
            builder_fail(pprof->builder, error);
        location->use = mapping->use;
    }
    location->unnamed = pprof->frames.len == location->first;
    if (location->unnamed)
        add_frame(pprof, (struct item){.object = object}, (struct location){0});
    location->count = (uint32_t)(pprof->frames.len - location->first);
}

const struct pprof_location *pprof_location(struct pprof *pprof, uint64_t id)
{
    bool in_order = id && id < pprof->locations.len && pprof->locations.at[id].id == id; /* fast path: as most are */
    uint32_t at = in_order ? (uint32_t)id : set_find(&pprof->locations, &(struct pprof_location){.id = id});
    if (!at)
        pprof_damaged(pprof, "a sample names a location that is not there");
    else if (!pprof->locations.at[at].count)
        decode(pprof, &pprof->locations.at[at]);
    return builder_failed(pprof->builder) ? NULL : &pprof->locations.at[at];
}

void pprof_free(struct pprof *pprof)
{
    vec_free(&pprof->strings);
    set_free(&pprof->mappings);
    set_free(&pprof->locations);
    set_free(&pprof->functions);
    set_free(&pprof->origins);
    vec_free(&pprof->frames);
    vec_free(&pprof->uses);
    vec_free(&pprof->found);
    function_table_free(&pprof->unnamed);
    text_free(&pprof->scratch);
}
