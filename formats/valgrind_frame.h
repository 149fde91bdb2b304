/* A frame as all of Valgrind's tools print it. */
#pragma once

#include "formats/defects/record.h"

/* Takes "40014CA: FUNCTION (FILE:LINE)". Returns false if it lacks its place, as when mail has wrapped it. */
bool valgrind_parse_frame(struct span line, struct frame_text *frame);
