/* What an event is about. Its name says how its detail is to be read. */
#include "base/paths.h"
#include "formats/timers/trace_events.h"
#include "symbols/demangle.h"

static enum event_role role_of(struct span name)
{
    if (span_is(name, "Source"))
        return ROLE_INCLUDE;
    if (span_among(name, "ParseClass ParseTemplate ParseFunctionDefinition OptFunction DebugType") ||
        span_starts(name, "Instantiate") || span_is(name, "CodeGen Function"))
        return ROLE_DETAIL;
    if (span_among(name, "RunPass RunLoopPass"))
        return ROLE_NAMED_PASS;
    if (span_starts(name, "PassManager<") || span_ends(name, "PassAdaptor") ||
        span_among(name, "DevirtSCCRepeatedPass ModuleInlinerWrapperPass ParseDeclarationOrFunctionDefinition"))
        return ROLE_WRAPPER;
    return ROLE_PASS;
}

static uint32_t pass_item(struct trace_events *trace, text_id name)
{
    return builder_item(
        trace->builder,
        (struct item){.kind = ITEM_PASS, .name = name, .group = trace->report, .flags = ITEM_MAIN | ITEM_NESTED});
}

static uint32_t detail_item(struct trace_events *trace, text_id event, text_id name)
{
    return builder_item(
        trace->builder,
        (struct item){
            .kind = ITEM_DETAIL, .name = name, .group = trace->report, .category = event, .flags = ITEM_NESTED});
}

uint32_t trace_event_type(struct trace_events *trace, struct span name)
{
    uint32_t id = strings_find(&trace->type_names, name);
    if (id)
        return id;
    if (!vec_extend(&trace->types, trace->types.len + 1) || !(id = strings_add(&trace->type_names, name)))
        return 0;
    trace->types.at[id] = (struct event_type){
        .role = role_of(name),
        .runs_on_function =
            span_starts(name, "PassManager<Function") || span_starts(name, "PassManager<llvm::Function"),
        .is_split = span_is(name, "Frontend"), /* parsing, and then finishing the IR */
        .stated = {.total = UNKNOWN},
    };
    return id;
}

/* The C++ ABI's prefix, or Rust's. */
static bool is_mangled(struct span name)
{
    return span_starts(name, "_Z") || span_starts(name, "_R");
}

static text_id known_name(struct trace_events *trace, struct span written,
                          text_id (*make_plain)(struct trace_events *, struct span))
{
    struct known_names *known = trace->known;
    text_id id = strings_add(&known->written, written);
    if (!builder_allocated(trace->builder, id && vec_extend(&known->plain, (size_t)id + 1)))
        return 0;
    if (!known->plain.at[id])
        known->plain.at[id] = make_plain(trace, written);
    return known->plain.at[id];
}

static text_id demangled_name(struct trace_events *trace, struct span name)
{
    return builder_text(trace->builder, demangle(name, &trace->scratch));
}

static text_id plain_name(struct trace_events *trace, struct span name)
{
    return is_mangled(name) ? known_name(trace, name, demangled_name) : builder_text(trace->builder, name);
}

/* clang spells a header as the #include reached it. "./a.h" and "a.h" both go by whichever was met first. */
static text_id normal_path(struct trace_events *trace, struct span path)
{
    const struct strings *known = &builder_facts(trace->builder)->strings;
    struct text *spelling = &trace->scratch;
    spelling->len = 0;
    text_put(spelling, "./");
    path_add_normal(spelling, path);
    if (spelling->failed)
        return 0;
    struct span dotted = text_span(spelling), bare = span_from(dotted, strlen("./"));
    bool keeps_dot =
        span_starts(path, "./") ? !strings_find(known, bare) : *bare.at != '/' && strings_find(known, dotted);
    return builder_text(trace->builder, keeps_dot ? dotted : bare);
}

/* A path that looks mangled is kept apart from the function of that name. */
static text_id header_name(struct trace_events *trace, struct span path)
{
    return is_mangled(path) ? normal_path(trace, path) : known_name(trace, path, normal_path);
}

/* The new pass manager gives each pass what it ran on: a module, a loop, a function, or in parentheses the functions
 * of one cycle of calls. A function's events are gathered under the name of the stage. */
static uint32_t optimised_function(struct trace_events *trace, const struct event_type *type, struct span detail)
{
    bool is_cycle = span_take(&detail, "(") && span_take_end(&detail, ")");
    if (is_cycle ? span_find(detail, ", ") != NULL : !type->runs_on_function && !is_mangled(detail))
        return 0;
    return detail_item(trace, builder_string(trace->builder, "Optimizer"), plain_name(trace, detail));
}

static uint32_t subject_of(struct trace_events *trace, const struct event_type *type, struct span detail)
{
    switch (type->role) {
    case ROLE_INCLUDE:
        return detail_item(trace, type->name, header_name(trace, detail));
    case ROLE_DETAIL:
        return detail_item(trace, type->name, plain_name(trace, detail));
    case ROLE_NAMED_PASS:
        return pass_item(trace, builder_text(trace->builder, detail));
    default:
        return optimised_function(trace, type, detail);
    }
}

static bool runs_passes(const struct event_type *type)
{
    return type->role == ROLE_PASS || type->role == ROLE_WRAPPER;
}

/* Whether one detail names the same thing in events of both types. */
static bool read_alike(const struct event_type *a, const struct event_type *b)
{
    return a == b || (runs_passes(a) && runs_passes(b) && a->runs_on_function == b->runs_on_function);
}

void trace_add_subjects(struct trace_events *trace)
{
    struct known_subject {
        const struct event_type *type;
        uint32_t item;
    };
    AUTO(vec_free) VEC(struct known_subject) latest = {0}; /* by the id of the detail */
    if (!builder_allocated(trace->builder, vec_extend(&latest, trace->details.texts.len + 1) && latest.at))
        return;
    FOR_IDS (id, trace->types) {
        struct event_type *type = &trace->types.at[id];
        type->name = builder_text(trace->builder, strings_get(&trace->type_names, id));
        type->item = pass_item(trace, type->name);
    }
    for (size_t i = 0; i < trace->events.len; i++) {
        struct event *event = &trace->events.at[i];
        const struct event_type *type = &trace->types.at[event->type];
        struct known_subject *known = &latest.at[event->detail];
        if (event->detail && !(known->type && read_alike(known->type, type)))
            *known = (struct known_subject){
                .type = type, .item = subject_of(trace, type, strings_get(&trace->details, event->detail))};
        event->subject = known->item;
    }
}
