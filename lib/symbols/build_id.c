#include "symbols/build_id.h"

enum { RECORDED_SIZE = 20 };

bool build_id_from_hex(struct span hex, struct text *bytes)
{
    span_take(&hex, "0x");
    for (size_t i = 0; i < hex.len; i++)
        if (hex_digit(hex.at[i]) < 0)
            return false;
    if (!hex.len || hex.len % 2)
        return false;
    for (size_t i = 0; i < hex.len; i += 2)
        text_char(bytes, (char)(hex_digit(hex.at[i]) * 16 + hex_digit(hex.at[i + 1])));
    return true;
}

void build_id_to_hex(struct span bytes, struct text *hex)
{
    for (size_t i = 0; i < bytes.len; i++)
        text_printf(hex, "%02x", (unsigned char)bytes.at[i]);
}

bool build_id_matches(struct span recorded, struct span actual)
{
    if (recorded.len == RECORDED_SIZE && actual.len > RECORDED_SIZE)
        actual.len = RECORDED_SIZE;
    while (recorded.len > actual.len && !recorded.at[recorded.len - 1])
        recorded.len--;
    return actual.len && span_equal(recorded, actual);
}

void build_id_path(struct span root, struct span id, struct text *path)
{
    text_add(path, root);
    text_put(path, "/.build-id/");
    build_id_to_hex((struct span){id.at, id.len ? 1 : 0}, path);
    text_char(path, '/');
    build_id_to_hex(span_from(id, id.len ? 1 : 0), path);
}
