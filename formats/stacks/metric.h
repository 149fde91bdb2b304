#pragma once

#include "formats/reader.h"

/* The metric of a run-time profile. It fails if an earlier input has the name in another unit or scale. */
uint32_t stack_metric(struct builder *builder, struct span name, struct span unit, int64_t scale);
