/* profkit reads profiles and build reports into one model, and answers from it.
 *
 * These rules hold for every function, unless its comment says otherwise.
 *
 * Errors.    A function that can fail returns NULL, or an error that the caller frees with pk_error_free(). Its
 *            result leaves through its last parameter, which is set to NULL on failure. Any of them can fail with
 *            PK_ERROR_MEMORY. A function that returns no pk_error cannot fail.
 * Ownership. Arguments are borrowed for the call. A handle that a call gives out is the caller's, and outlives the
 *            handles it was made from. Every pk_*_free() accepts NULL. NULL for const options is the defaults; no other
 *            pointer may be NULL.
 * Threads.   One thread at a time may use a handle, and separate handles may be used on separate threads. A handle
 *            that is only ever passed as const may be shared. Callbacks run on the calling thread, and must not
 *            free or change a handle that the call is using.
 *
 * The library never prints or exits, and leaves signals and the process's locale alone. Text is UTF-8. */
#ifndef PROFKIT_PROFKIT_H
#define PROFKIT_PROFKIT_H

#include "profkit/core.h"
#include "profkit/export.h"
#include "profkit/load.h"
#include "profkit/store.h"
#include "profkit/view.h"

#endif
