/* printf(), strtod() and regcomp() follow the host program's locale, and profkit's results must not. Each public
 * function that reaches them starts with USE_C_LOCALE, which holds for this thread until the function returns. */
#pragma once

#include "base/error.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#define USE_C_LOCALE                                                                                                   \
    AUTO(c_locale_leave) locale_t host_locale_ = c_locale_enter();                                                     \
    TRY_ALLOC(host_locale_)

/* Returns the locale that was in use, or 0. */
locale_t c_locale_enter(void);
void c_locale_leave(const locale_t *host);
