#pragma once

#include "model/family.h"

/* All the families. Only the public functions of lib/api name it, to hand it to the engines. */
extern const struct catalog profkit_catalog;
