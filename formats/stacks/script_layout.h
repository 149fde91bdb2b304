#pragma once

#include "base/span.h"

struct script_layout {
    bool is_script;
    bool prefixed;          /* its lines have a log's time stamps or a mail's quotes */
    bool has_bare_headings; /* with neither a time nor an event */
};

/* Judges a file by its start. */
struct script_layout script_layout(struct span text);
