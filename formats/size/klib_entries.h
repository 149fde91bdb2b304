/* The entries of a klib that are needed, in memory, whether it is zipped or unpacked. */
#pragma once

#include "formats/reader.h"

struct klib_table {
    char name[48];     /* within default/ir/ */
    struct text bytes; /* all of the three that lead to lines; the start of any other */
    uint64_t size;
};

struct klib {
    struct text manifest;
    bool has_manifest;
    VEC(struct klib_table) tables;
    int64_t ir_bytes; /* UNKNOWN if it has no default/ir/ */
};

/* Whether a zip shows by its start or its name that it is a klib. */
bool klib_is_evident(const struct peek *peek);

pk_error *klib_from_zip(struct reading *reading, struct klib *klib);
pk_error *klib_from_directory(struct reading *reading, struct klib *klib);
void klib_free(struct klib *klib);
