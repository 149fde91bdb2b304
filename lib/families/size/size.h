/* How much code went into a build. */
#pragma once

#include "query/query.h"

enum { PART_CODE = 1 << 6 };

DERIVED_TABLE(code, 1, NULL, id, input, input_key, kind, file, file_key, files, lines, code, comment, blank, ir_bytes);

extern const struct view size_view;

pk_error *size_add_to_page(struct page *page, pk_profile *profile);
