/* The names of objects, files and functions, which a file may number and spell out only once. */
#pragma once

#include "formats/callgrind/state.h"

/* Reads the value of a `key=` line. `*slot` is the name's entry if it has a number, valid until the next call for that
 * space. Unknown, which is ??? or nothing, gives 0. */
text_id callgrind_name(struct callgrind *reader, enum name_space space, struct span value, struct numbered_name **slot);

/* The item of a function. `slot` is that of its name, or NULL. */
uint32_t callgrind_function(struct callgrind *reader, text_id name, text_id file, text_id object,
                            struct numbered_name *slot);

void callgrind_forget_names(struct callgrind *reader);
