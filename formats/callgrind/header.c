#include "formats/callgrind/header.h"

#include "formats/callgrind/events.h"
#include "formats/callgrind/scan.h"
#include "formats/callgrind/totals.h"
#include "model/call_sites.h"
#include "model/stacks.h"

enum { MOST_DESCRIPTION = 1000 };

static void describe(struct callgrind *reader, struct input more)
{
    builder_describe(reader->builder, reader->input, more);
}

/* The files of one run have one process id, and differ in their first part. */
static void give_part(struct callgrind *reader)
{
    struct builder *builder = reader->builder;
    const struct part *part = &reader->part;
    if (!reader->has_parts && reader->pid)
        describe(reader, (struct input){.pid = (uint32_t)reader->pid,
                                        .piece = (uint64_t)part->number << 32 | (uint64_t)part->thread});
    reader->has_parts = true;
    reader->total = amount_capped_sum(reader->total, reader->sums[0]);
    struct thread thread = {.input = reader->input,
                            .pid = reader->pid ? (uint32_t)reader->pid : NO_THREAD_ID,
                            .tid = part->thread ? (uint32_t)part->thread : NO_THREAD_ID};
    uint32_t id = builder_profile_part(builder, (struct profile_part){.thread = builder_thread(builder, thread),
                                                                      .number = (uint32_t)part->number,
                                                                      .trigger = part->trigger});
    for (size_t i = 0; i < reader->event_count; i++) {
        builder_whole(builder, reader->input, reader->metrics[i], reader->sums[i]);
        builder_part_cost(builder, id, reader->metrics[i], reader->sums[i]);
    }
}

static void end_part(struct callgrind *reader)
{
    if (!reader->part.is_open)
        return;
    callgrind_check_part(reader);
    give_part(reader);
    reader->part = (struct part){.summary = UNKNOWN};
    reader->entered = false;
    reader->next = NEXT_SELF;
    reader->line = reader->explained = 0;
}

static void take_positions(struct callgrind *reader, struct span names)
{
    reader->positions = 0;
    reader->line_column = -1;
    for (struct span name; (name = span_word(&names)).len; reader->positions++)
        if (span_is(name, "line"))
            reader->line_column = (int)reader->positions;
}

/* A creator has the last word. */
static void identify_producer(struct callgrind *reader, struct span key, struct span value)
{
    const struct producer *producer = find_producer(key, value, reader->reading->peek->text);
    if (span_is(key, "creator")) {
        reader->has_creator = true;
        reader->producer = producer ? producer : &unknown_producer;
        describe(reader, (struct input){.producer = builder_text(reader->builder, value)});
    } else if (producer && !reader->has_creator) {
        reader->producer = producer;
    }
}

static text_id description(struct callgrind *reader, struct span text)
{
    text.len = text.len < MOST_DESCRIPTION ? text.len : MOST_DESCRIPTION;
    return builder_text(reader->builder, text);
}

static void take_description(struct callgrind *reader, struct span key, struct span value)
{
    reader->starts_as_cachegrind |= !reader->has_headers;
    if (span_is(key, "cmd") && !builder_facts(reader->builder)->inputs.at[reader->input].subject)
        describe(reader, (struct input){.subject = description(reader, value)});
    else if (span_take(&value, "Trigger: "))
        reader->part.trigger = description(reader, value);
    /* profkit's own exports say what the format cannot. */
    else if (span_starts(value, "Calls: not counted"))
        describe(reader, (struct input){.flags = INPUT_UNCOUNTED});
    else if (span_starts(value, "Call costs: estimated"))
        describe(reader, (struct input){.flags = INPUT_ESTIMATED});
    else if (span_starts(value, "Recursion: inner activations are marked"))
        reader->marks_recursion = true;
    else if (span_starts(value, "Callers: not recorded"))
        reader->lacks_callers = true;
}

/* 0 for what is no process, thread or part. */
static int64_t identifier(struct span value)
{
    int64_t number;
    return callgrind_number(&value, &number) && number > 0 && number < UINT32_MAX ? number : 0;
}

bool callgrind_header(struct callgrind *reader, struct span key, struct span value)
{
    value = span_trim(value);
    /* These start a part, except that a hand-written header may have them after `events:`. */
    if (span_among(key, "version pid part thread positions events") &&
        (reader->part.has_body || reader->part.is_closed || span_is(key, "events")))
        end_part(reader);
    identify_producer(reader, key, value);
    if (span_is(key, "events"))
        callgrind_start_events(reader, value);
    else if (span_is(key, "event"))
        callgrind_define_event(reader, value);
    else if (span_is(key, "positions"))
        take_positions(reader, value);
    else if (span_among(key, "cmd desc"))
        take_description(reader, key, value);
    else if (span_is(key, "pid"))
        reader->pid = identifier(value);
    else if (span_is(key, "thread"))
        reader->part.thread = identifier(value);
    else if (span_is(key, "part"))
        reader->part.number = identifier(value);
    else if (span_is(key, "summary"))
        callgrind_take_summary(reader, value);
    else if (span_is(key, "totals") && reader->part.is_open)
        callgrind_take_totals(reader, value);
    else if (!span_among(key, "version creator totals"))
        return false;
    reader->has_headers = true;
    return true;
}

static uint32_t input_flags(const struct callgrind *reader, const struct producer *producer)
{
    bool has_counts = producer->counts_every_call || (reader->has_counts && !producer->calls_are_samples);
    return (has_counts ? 0U : INPUT_UNCOUNTED) |
           (producer->has_contexts || reader->marks_recursion ? INPUT_CONTEXTS : 0U) |
           (reader->has_waiting_functions ? INPUT_ESTIMATED : 0U);
}

void callgrind_end(struct callgrind *reader)
{
    struct builder *builder = reader->builder;
    const struct producer *producer = apparent_producer(reader);
    if (!reader->part.is_open)
        callgrind_warn_of_cut(reader, "it ends in the header of a part");
    end_part(reader);
    describe(reader, (struct input){.flags = input_flags(reader, producer)});
    addresses_report(&reader->addresses, reader->input, reader->metrics[0], reader->total);
    if (reader->has_waiting_functions)
        note(reader->reading->options,
             "%s: the script uses fibers; each moment is the self cost of the one function that ran, but an "
             "inclusive cost runs from call to return, and so takes in what other fibers did meanwhile",
             reader->reading->path);
    if (producer == &cachegrind_producer)
        describe(reader, (struct input){.producer = builder_string(builder, "cachegrind")});
    uint32_t item_flags =
        (producer->splits_by_file ? ITEM_BY_NAME : 0U) | (reader->lacks_callers ? ITEM_NO_INCLUSIVE : 0U);
    for (uint32_t id = reader->first_item; item_flags && id < builder_facts(builder)->items.len; id++)
        builder_mark_item(builder, id, item_flags, 0);
}
