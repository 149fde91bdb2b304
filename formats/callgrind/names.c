#include "formats/callgrind/names.h"

/* A number from the file never sizes the dense table beyond what the file's own size, or its names so far, warrant. */
static bool is_dense(const struct callgrind *reader, struct names *names, uint64_t number)
{
    enum { SLACK = 1 << 12, SPREAD = 8, MOST_AT_ONCE = 1 << 20, BYTES_FOR_EACH = 64 };
    uint64_t by_size = reader->reading->source->size / BYTES_FOR_EACH;
    return number < SLACK + SPREAD * ++names->defined || (number < by_size && number < MOST_AT_ONCE);
}

/* Takes "(7)". Only a digit after the parenthesis makes an id: "(below main)" is a name. */
static bool take_id(struct span *s, uint64_t *number)
{
    size_t i = 1;
    if (s->len < 3 || *s->at != '(')
        return false;
    for (*number = 0; i < s->len && i < 20 && is_digit(s->at[i]); i++)
        *number = *number * 10 + (uint64_t)(s->at[i] - '0');
    if (i == 1 || i == s->len || s->at[i] != ')')
        return false;
    *s = span_from(*s, i + 1);
    return true;
}

static struct numbered_name *find_slot(struct names *names, uint64_t number)
{
    if (number < names->dense.len && names->dense.at[number].text)
        return &names->dense.at[number];
    struct numbered_name key = {.number = number};
    uint32_t id = set_find(&names->sparse, &key);
    return id ? &names->sparse.at[id] : NULL;
}

static struct numbered_name *define(struct callgrind *reader, struct names *names, uint64_t number, text_id text)
{
    struct numbered_name entry = {.number = number, .text = text}, *slot = find_slot(names, number);
    if (!slot && is_dense(reader, names, number)) {
        slot = vec_extend(&names->dense, number + 1) ? &names->dense.at[number] : NULL;
    } else if (!slot) {
        uint32_t id = set_add(&names->sparse, &entry);
        slot = id ? &names->sparse.at[id] : NULL;
    }
    if (builder_allocated(reader->builder, slot != NULL) && slot)
        *slot = entry;
    return slot;
}

/* --compress-mangled builds a context's name from the ids of its functions: (7)'2'(5). */
static struct span expand_ids(struct callgrind *reader, struct span name)
{
    reader->scratch.len = 0;
    for (struct span rest = name; rest.len && reader->scratch.len <= LIMIT_NAME;) {
        struct span part = span_until(&rest, '\''), id = part;
        uint64_t number;
        const struct numbered_name *slot =
            take_id(&id, &number) && !id.len ? find_slot(&reader->names[FUNCTIONS], number) : NULL;
        text_separate(&reader->scratch, "'");
        text_add(&reader->scratch, slot ? facts_text(builder_facts(reader->builder), slot->text) : part);
    }
    builder_allocated(reader->builder, !reader->scratch.failed);
    return text_span(&reader->scratch);
}

/* pprof's -call_tree adds " [1/2]" to a callee's name, but not to its definition. */
static struct span without_tree_suffix(struct span name)
{
    struct span rest = name;
    int64_t number;
    bool has = span_take_end(&rest, "]") && span_take_last_number(&rest, &number) && span_take_end(&rest, "/") &&
               span_take_last_number(&rest, &number) && span_take_end(&rest, " [");
    return has ? rest : name;
}

static text_id intern(struct callgrind *reader, enum name_space space, struct span name)
{
    const struct producer *producer = reader->producer;
    if (space == FUNCTIONS && producer->has_tree_marks)
        name = without_tree_suffix(name);
    else if (space == FUNCTIONS && producer->waiting_functions)
        reader->has_waiting_functions |= span_among(name, producer->waiting_functions);
    else if (space == FUNCTIONS && name.len > 2 && name.at[0] == '(' && is_digit(name.at[1]) && producer->has_contexts)
        name = expand_ids(reader, name);
    return builder_text(reader->builder, name.len ? name : span_of("???"));
}

static text_id placeholder(struct callgrind *reader, uint64_t number)
{
    if (!reader->warned_of_id)
        builder_warn(reader->builder, reader->input,
                     "%s:%" PRIu64 ": the name (%" PRIu64 ") was never defined, so it is "
                     "shown by its number; is the start of the file missing?",
                     reader->reading->path, reader->lines.number, number);
    reader->warned_of_id = true;
    reader->scratch.len = 0;
    text_printf(&reader->scratch, "[name %" PRIu64 "]", number);
    builder_allocated(reader->builder, !reader->scratch.failed);
    return builder_text(reader->builder, text_span(&reader->scratch));
}

text_id callgrind_name(struct callgrind *reader, enum name_space space, struct span value, struct numbered_name **slot)
{
    struct names *names = &reader->names[space];
    uint64_t number;
    text_id text;
    value = span_trim(value);
    *slot = NULL;
    if (!take_id(&value, &number)) {
        text = intern(reader, space, value);
    } else if (!value.len && (*slot = find_slot(names, number))) {
        text = (*slot)->text;
    } else {
        /* ruby-prof and pprof define an id as nothing. Valgrind never does, so there it is a use of a lost one. */
        bool undefined = !value.len && (space == FUNCTIONS || reader->producer->defines_no_empty_name);
        text = undefined ? placeholder(reader, number) : intern(reader, space, span_trim(value));
        *slot = define(reader, names, number, text);
        reader->has_ids = true;
    }
    return space != FUNCTIONS && text == reader->unknown ? 0 : text;
}

/* Where Valgrind's suffixes start: at the first apostrophe that is not a Rust lifetime's, as in <'a> or &'a. */
static const char *context_start(struct span name)
{
    for (const char *at; (at = span_find(name, "'")); name = span_between(at + 1, span_end(name))) {
        bool before_digit = at + 1 < span_end(name) && is_digit(at[1]);
        if (at > name.at && (before_digit || (at[-1] != '<' && at[-1] != '&' && at[-1] != ' ')))
            return at;
    }
    return NULL;
}

static void split_context(struct callgrind *reader, struct item *function)
{
    struct span name = facts_text(builder_facts(reader->builder), function->name);
    const char *start = reader->producer->has_contexts          ? context_start(name)
                        : name.len > 2 && span_ends(name, "'2") ? span_end(name) - 2
                                                                : NULL;
    if (!start)
        return;
    struct span rest = span_between(start + 1, span_end(name));
    int64_t level;
    struct item base = *function;
    base.name = builder_text(reader->builder, span_between(name.at, start));
    function->base = builder_item(reader->builder, base);
    if (span_take_number(&rest, &level) && (!rest.len || *rest.at == '\''))
        function->flags |= ITEM_RECURSIVE;
}

static uint32_t find_function(struct callgrind *reader, struct item function)
{
    uint32_t id = set_find(&builder_facts(reader->builder)->items, &function);
    if (id)
        return id;
    bool stays_bare = reader->producer->has_addresses &&
                      is_bare_address(facts_text(builder_facts(reader->builder), function.name)) &&
                      !addresses_name(&reader->addresses, &function);
    if (reader->producer->has_contexts || reader->marks_recursion)
        split_context(reader, &function);
    id = builder_item(reader->builder, function);
    if (stays_bare)
        addresses_leave_unnamed(&reader->addresses, id);
    return id;
}

uint32_t callgrind_function(struct callgrind *reader, text_id name, text_id file, text_id object,
                            struct numbered_name *slot)
{
    const struct item *last = &builder_facts(reader->builder)->items.at[slot ? slot->item : 0];
    if (slot && last->name == name && last->file == file && last->object == object)
        return slot->item;
    uint32_t id =
        find_function(reader, (struct item){.kind = ITEM_FUNCTION, .name = name, .file = file, .object = object});
    if (slot)
        slot->item = id;
    return id;
}

void callgrind_forget_names(struct callgrind *reader)
{
    for (size_t space = 0; space < NAME_SPACES; space++) {
        vec_free(&reader->names[space].dense);
        set_free(&reader->names[space].sparse);
    }
    addresses_free(&reader->addresses);
}
