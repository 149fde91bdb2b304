/* The writers of tables and graphs. None knows an input format or a view. */
#pragma once

#include "base/options.h"
#include "io/sink.h"
#include "table/flame.h"
#include "table/graph.h"
#include "table/table.h"

void render_text(const pk_table *table, const pk_options *options, struct sink *sink);
void render_csv(const pk_table *table, const pk_options *options, struct sink *sink);
void render_json(const pk_table *table, const pk_options *options, struct sink *sink);
void render_markdown(const pk_table *table, const pk_options *options, struct sink *sink);
pk_error *render_dot(const struct picture *picture, struct sink *sink);
pk_error *render_flame(const struct flame *flame, struct sink *sink);

/* Of the printable characters, an SVG can hold all but two. */
static inline bool xml_allows(uint32_t code)
{
    return code != 0xFFFE && code != 0xFFFF;
}

/* A JSON string that is safe inside HTML too, with `in_html`. Bytes that are not UTF-8 become U+FFFD. */
void json_string(struct text *out, struct span text, bool in_html);

/* A cell's JSON value. */
void json_cell(struct text *out, struct cell cell, enum unit unit, bool in_html);
