/* The place of a defect: the frame of its first stack that the user can mend. */
#pragma once

#include "families/defects/defects.h"
#include "query/hiding.h"

struct placer {
    const struct facts *facts;
    struct hiding hiding;
    VEC(uint8_t) owners; /* by item */
};

/* The placer must be zeroed, and is to be freed whether or not this succeeds. */
pk_error *placer_start(struct placer *placer, const struct deriving *deriving);
void placer_free(struct placer *placer);

/* The blank row for a record that has no stack. */
const struct stack *placer_place(struct placer *placer, uint32_t node);

bool placer_hides(struct placer *placer, uint32_t item);

/* Says which of --hide, --hide-object and --hide-file match no frame. */
pk_error *placer_note_misses(struct placer *placer, const pk_options *options);
