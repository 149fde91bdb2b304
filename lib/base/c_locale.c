#include "base/c_locale.h"

locale_t c_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

void c_locale_leave(const locale_t *host)
{
    if (*host)
        freelocale(uselocale(*host));
}
