#include "families/builds/trace_sums.h"

enum subject subject_of(const struct facts *facts, const struct item *item)
{
    struct span event = facts_text(facts, item->category);
    if (item->kind != ITEM_DETAIL)
        return SUBJECT_NONE;
    if (span_is(event, "Source"))
        return SUBJECT_HEADER;
    if (span_starts(event, "Instantiate"))
        return SUBJECT_INSTANCE;
    if (span_is(event, "ParseTemplate"))
        return SUBJECT_TEMPLATE;
    return span_is(event, "ParseClass") || span_is(event, "DebugType") ? SUBJECT_CLASS : SUBJECT_FUNCTION;
}

text_id trace_source(const struct facts *facts, const struct trace *trace)
{
    const struct input *input = &facts->inputs.at[trace->input];
    return input->subject ? input->subject : input->path;
}

static void close_until(struct event_sums *sums, uint32_t parent)
{
    while (sums->path.len && sums->path.at[sums->path.len - 1].event != parent)
        sums->rows.at[sums->path.at[--sums->path.len].own].open--;
}

static void add_event(struct event_sums *sums, const struct trace *trace, uint32_t id, struct trace_event event)
{
    struct builder *builder = sums->deriving->builder;
    uint32_t around = sums->path.len ? sums->path.at[sums->path.len - 1].nearest : 0, own = 0;
    struct event_sum blank = {.key = sums->key_of(sums, trace, event.item, sums->rows.at[around].key),
                              .outermost = {.min = UNKNOWN, .max = UNKNOWN}};
    if (blank.key.first && builder_allocated(builder, (own = set_add(&sums->rows, &blank)) != 0)) {
        struct event_sum *sum = &sums->rows.at[own];
        struct tally once = {.count = 1, .total = event.duration, .min = event.duration, .max = event.duration};
        if (event.duration > sum->outermost.max) {
            sum->longest = id;
            sum->longest_in = trace;
        }
        sum->count++;
        builder_fits(builder, (sum->open || tally_add(&sum->outermost, once)) &&
                                  amount_add(&sum->self, event.duration) &&
                                  (!around || amount_add(&sums->rows.at[around].self, -event.duration)));
    }
    if (builder_allocated(builder, vec_push(&sums->path, (struct open_event){
                                                             .event = id, .own = own, .nearest = own ? own : around})))
        sums->rows.at[own].open++;
}

void event_sums_add(struct event_sums *sums, const struct trace *trace)
{
    struct builder *builder = sums->deriving->builder;
    struct trace_event_rows events = facts_trace_events(sums->deriving->facts);
    if (builder_failed(builder) || !builder_allocated(builder, vec_extend(&sums->rows, 1)))
        return;
    FOR_TRACE_EVENTS (id, events, trace) {
        close_until(sums, events.at[id].parent);
        add_event(sums, trace, id, events.at[id]);
    }
    close_until(sums, 0);
    builder_allocated(builder, !sums->scratch.failed);
}

void event_sums_free(struct event_sums *sums)
{
    set_free(&sums->rows);
    vec_free(&sums->path);
    vec_free(&sums->by_item);
    text_free(&sums->scratch);
}

struct event_key header_key(struct event_sums *sums, const struct trace *trace, uint32_t item, struct event_key around)
{
    const struct facts *facts = sums->deriving->facts;
    (void)trace, (void)around;
    return (struct event_key){
        .first = subject_of(facts, &facts->items.at[item]) == SUBJECT_HEADER ? facts->items.at[item].name : 0};
}

struct event_key include_key(struct event_sums *sums, const struct trace *trace, uint32_t item, struct event_key around)
{
    struct event_key key = header_key(sums, trace, item, around);
    key.second = around.first ? around.first : trace_source(sums->deriving->facts, trace);
    return key;
}

/* Takes "operator" with the signs after it that would otherwise be taken for brackets. */
static bool take_operator(struct span *name)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<=", ">=", ">>", "->", ">"};
    if (!span_take(name, "operator"))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_take(name, signs[i]))
            return true;
    /* "operator<<int>" is operator< of int; "operator<<<int>" and a bare "operator<<" are the shift. */
    if (span_starts(*name, "<<<") || span_is(*name, "<<"))
        span_take(name, "<");
    span_take(name, "<");
    return true;
}

static void add_set_name(struct text *text, struct span name)
{
    size_t angles = 0, parentheses = 0;
    while (name.len) {
        const char *start = name.at;
        if (!take_operator(&name) && !span_take(&name, "->") && !(angles && span_take(&name, "'<'")) &&
            !(angles && span_take(&name, "'>'")))
            name = span_from(name, 1);
        parentheses += angles && *start == '(';
        parentheses -= parentheses && *start == ')';
        if (*start == '<' && !parentheses && !angles++)
            text_put(text, "<$>");
        else if (*start == '>' && !parentheses && angles)
            angles--;
        else if (!angles)
            text_add(text, span_between(start, name.at));
    }
}

struct event_key template_key(struct event_sums *sums, const struct trace *trace, uint32_t item,
                              struct event_key around)
{
    const struct deriving *deriving = sums->deriving;
    const struct item *instance = &deriving->facts->items.at[item];
    (void)trace, (void)around;
    if (subject_of(deriving->facts, instance) != SUBJECT_INSTANCE ||
        !builder_allocated(deriving->builder, vec_extend(&sums->by_item, deriving->facts->items.len)))
        return (struct event_key){0};
    if (!sums->by_item.at[item]) {
        add_set_name(&sums->scratch, facts_text(deriving->facts, instance->name));
        sums->by_item.at[item] = derived_text(deriving, &sums->scratch);
    }
    return (struct event_key){.first = sums->by_item.at[item]};
}
