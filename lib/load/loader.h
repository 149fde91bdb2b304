/* What the public loader needs from the layers above it. */
#pragma once

#include "model/family.h"

pk_error *loader_new(const struct catalog *catalog, const pk_options *options, pk_loader **loader);

/* Adds to what the loader reads. The first call's words are those of its errors. */
void loader_require(pk_loader *loader, struct requirement requirement);

const pk_options *loader_options(const pk_loader *loader);
