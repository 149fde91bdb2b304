#include "formats/callgrind/line_costs.h"

#include "model/call_sites.h"

static uint32_t line_number(int64_t line)
{
    return (uint32_t)amount_min(amount_max(line, 0), UINT32_MAX);
}

/* Returns whether the line is inlined from another file. If not, it is the host of those that follow. */
static bool pass_line(struct callgrind *reader, uint32_t line)
{
    if (reader->file != builder_facts(reader->builder)->items.at[reader->function].file)
        return true;
    reader->host_line = line ? line : reader->host_line;
    return false;
}

void callgrind_charge_line(struct callgrind *reader, int64_t line, const int64_t *costs, size_t count)
{
    struct builder *builder = reader->builder;
    struct source_line place = {.item = reader->function, .file = reader->file, .line = line_number(line)};
    if (memcmp(&place, &reader->last_line, sizeof place) != 0) {
        reader->last_line = place;
        reader->last_line_id = builder_line(builder, place);
    }
    for (size_t i = 0; i < count; i++)
        builder_line_cost(builder, reader->metrics[i], reader->last_line_id, costs[i]);
    if (!pass_line(reader, place.line))
        return;
    uint32_t inlined = builder_inlined_line(
        builder, (struct inlined_line){.line = reader->last_line_id, .host_line = reader->host_line});
    for (size_t i = 0; i < count; i++)
        builder_inlined_line_cost(builder, inlined, reader->metrics[i], costs[i]);
}

void callgrind_charge_call_site(struct callgrind *reader, uint32_t arc, int64_t line, const int64_t *costs,
                                size_t count)
{
    const struct producer *producer = reader->producer;
    struct call_site site = {.arc = arc,
                             .file = reader->file,
                             .line = producer->calls_lack_lines ? 0 : line_number(line),
                             .calls = reader->calls};
    site.host_line = pass_line(reader, site.line) ? reader->host_line : 0;
    uint32_t id = builder_call_site(reader->builder, site);
    for (size_t i = producer->first_event_not_in_calls; i < count; i++)
        builder_call_site_cost(reader->builder, id, reader->metrics[i], costs[i]);
}
