#include "formats/timers/json.h"

#include "base/bounds.h"

#include <yajl/yajl_parse.h>

static int on_scalar(void *context, const char *text, size_t len)
{
    struct json *json = context;
    json->quiet = 0;
    json->scalar(json->context, json->depth, text_span(&json->key), (struct span){text, len});
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t len)
{
    return on_scalar(context, (const char *)text, len);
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
    json->quiet = 0;
    if (++json->depth > LIMIT_NESTING)
        json->fault = "the JSON is nested deeper than the limit of 200";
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
    static const yajl_callbacks callbacks = {.yajl_number = on_scalar,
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
    json->quiet += bytes.len;
    if (yajl_parse(json->parser, (const unsigned char *)bytes.at, bytes.len) != yajl_status_ok) {
        bytes.len = yajl_get_bytes_consumed(json->parser);
        json->fault = json->fault ? json->fault : "the JSON is damaged";
    } else if (json->quiet > 2 * (size_t)LIMIT_NAME) { /* yajl holds, and reads again, all of an unfinished string */
        json->fault = "a JSON string is longer than the limit of 1 MiB";
    }
    json->offset += bytes.len;
    return !json->key.failed;
}

void json_free(struct json *json)
{
    if (json->parser)
        yajl_free(json->parser);
    text_free(&json->key);
    json->parser = NULL;
}
