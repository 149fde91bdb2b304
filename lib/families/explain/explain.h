/* The findings of every family's rules. */
#pragma once

#include "query/view.h"

pk_error *explain_add_to_page(struct page *page, pk_profile *profile);
