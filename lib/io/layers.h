/* The layers that source_open.c stacks. Each `start` sets the layer and the state of a source whose `below` is set. */
#pragma once

#include "io/source.h"

pk_error *gzip_start(struct source *source);
pk_error *xz_start(struct source *source);
pk_error *zstd_start(struct source *source);
pk_error *utf16_start(struct source *source);

bool is_zstd(struct span head);

/* The refusal for compressed data that fails its own check, or with --force its end. */
pk_error *layer_corrupt(struct source *source, const char *what, const char *reason);
