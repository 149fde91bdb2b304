/* The files that are Kotlin reports: the plugin's as text and as JSON, and the compiler's own as JSON. */
#pragma once

#include "formats/reader.h"

bool report_text_recognise(struct span text);
pk_error *report_text_read(struct reading *reading);

bool report_json_recognise(struct span head);
pk_error *report_json_read(struct reading *reading);

bool perf_json_recognise(struct span head);
pk_error *perf_json_read(struct reading *reading);
