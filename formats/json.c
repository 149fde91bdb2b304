#include "formats/json.h"

#include "base/bounds.h"

#include <yajl/yajl_parse.h>

static int on_scalar(void *context, const char *text, size_t len)
{
    struct json *json = context;
    json->since_event = 0;
    json->scalar(json->context, json->depth, text_span(&json->key), (struct span){text, len});
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t len)
{
    return on_scalar(context, (const char *)text, len);
}

static int on_boolean(void *context, int value)
{
    return on_scalar(context, value ? "true" : "false", strlen(value ? "true" : "false"));
}

static int on_key(void *context, const unsigned char *text, size_t len)
{
    struct json *json = context;
    json->key.len = 0;
    text_add(&json->key, (struct span){(const char *)text, len});
    return !json->key.failed;
}

static int on_open(void *context)
{
    struct json *json = context;
    json->since_event = 0;
    if (++json->depth > LIMIT_NESTING)
        json->fault = "the JSON is nested deeper than the limit of 200";
    else if (json->open)
        json->open(json->context, json->depth, text_span(&json->key));
    return !json->fault;
}

static int on_close(void *context)
{
    struct json *json = context;
    json->finished = --json->depth == 0;
    return true;
}

static int on_object_end(void *context)
{
    struct json *json = context;
    if (json->object_end)
        json->object_end(json->context, json->depth);
    return on_close(context);
}

bool json_feed(struct json *json, struct span bytes)
{
    static const yajl_callbacks callbacks = {.yajl_boolean = on_boolean,
                                             .yajl_number = on_scalar,
                                             .yajl_string = on_string,
                                             .yajl_map_key = on_key,
                                             .yajl_start_map = on_open,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    if (json->fault || json->finished)
        return true;
    if (!json->parser) {
        if (!(json->parser = yajl_alloc(&callbacks, NULL, json)))
            return false;
        yajl_config(json->parser, yajl_dont_validate_strings, 1);
        yajl_config(json->parser, yajl_allow_trailing_garbage, 1);
    }
    json->since_event += bytes.len;
    if (yajl_parse(json->parser, (const unsigned char *)bytes.at, bytes.len) != yajl_status_ok) {
        bytes.len = yajl_get_bytes_consumed(json->parser);
        json->fault = json->fault ? json->fault : "the JSON is damaged";
    } else if (json->since_event >
               2 * (size_t)LIMIT_NAME) { /* yajl holds, and reads again, all of an unfinished string */
        json->fault = "a JSON string is longer than the limit of 1 MiB";
    }
    json->offset += bytes.len;
    return !json->key.failed;
}

const char *json_find_start(struct span head)
{
    for (const char *brace; (brace = span_find(head, "{"));) {
        head = span_between(brace + 1, span_end(head));
        while (head.len && (is_blank(*head.at) || *head.at == '\r' || *head.at == '\n'))
            head = span_from(head, 1);
        if (span_starts(head, "\""))
            return brace;
    }
    return NULL;
}

pk_error *json_read_blocks(struct json *json, const struct reading *reading, const char *start, json_block_fn *take,
                           void *context)
{
    size_t skipped = json->offset = start ? (size_t)(start - reading->peek->bytes.at) : 0;
    char buffer[64 << 10];
    for (size_t got = 1; got && !json->fault && !json->finished;) {
        TRY(source_read(reading->source, buffer, sizeof buffer, &got));
        size_t skip = skipped < got ? skipped : got;
        skipped -= skip;
        pk_error *error = take(context, json, (struct span){.at = buffer + skip, .len = got - skip});
        TRY(error_at(error, "%s: byte %" PRIu64, reading->path, json->offset));
    }
    return NULL;
}

static pk_error *feed_builder(void *builder, struct json *json, struct span block)
{
    TRY_ALLOC(json_feed(json, block));
    return builder_check(builder);
}

pk_error *json_read(struct json *json, struct reading *reading)
{
    return json_read_blocks(json, reading, json_find_start(reading->peek->bytes), feed_builder, reading->builder);
}

void json_free(struct json *json)
{
    if (json->parser)
        yajl_free(json->parser);
    text_free(&json->key);
    json->parser = NULL;
}
