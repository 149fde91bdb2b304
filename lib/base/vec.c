#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

/* The pointers are moved with memcpy() because their type differs from one VEC to the next. */

bool vec_grow(void *elements, size_t *cap, size_t count, size_t size)
{
    size_t wanted = count > 2 * *cap ? count : 2 * *cap, bytes;
    if (wanted < 4)
        wanted = 4;
    if (__builtin_mul_overflow(wanted, size, &bytes))
        return false;
    void *memory;
    memcpy(&memory, elements, sizeof memory);
    memory = realloc(memory, bytes);
    if (!memory)
        return false;
    memcpy(elements, &memory, sizeof memory);
    *cap = wanted;
    return true;
}

bool vec_pad(void *elements, size_t *len, size_t *cap, size_t count, size_t size)
{
    if (count > *cap && !vec_grow(elements, cap, count, size))
        return false;
    char *memory;
    memcpy(&memory, elements, sizeof memory);
    memset(memory + *len * size, 0, (count - *len) * size);
    *len = count;
    return true;
}

void vec_free(void *vec)
{
    VEC(char) any;
    memcpy(&any, vec, sizeof any);
    free(any.at);
    memset(vec, 0, sizeof any);
}

void array_sort(void *elements, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(elements, count, size, compare);
}
