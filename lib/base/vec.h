/* Growable arrays. A zeroed one is empty. The macros that allocate give false if they could not, and change nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VEC(type)                                                                                                      \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t len, cap;                                                                                               \
    }

#define vec_reserve(v, count) ((count) <= (v)->cap || vec_grow(&(v)->at, &(v)->cap, (count), sizeof *(v)->at))
#define vec_push(v, ...) (vec_reserve(v, (v)->len + 1) && ((v)->at[(v)->len] = (__VA_ARGS__), ++(v)->len))

/* Makes the array at least `count` long; the new elements are zero. */
#define vec_extend(v, count) ((count) <= (v)->len || vec_pad(&(v)->at, &(v)->len, &(v)->cap, (count), sizeof *(v)->at))

typedef VEC(uint32_t) id_vec;
typedef VEC(int64_t) amount_vec;

bool vec_grow(void *elements, size_t *cap, size_t count, size_t size);
bool vec_pad(void *elements, size_t *len, size_t *cap, size_t count, size_t size);

/* Takes the address of any VEC, and leaves it empty. */
void vec_free(void *vec);

/* qsort(), for an array that may be empty and so NULL. */
void array_sort(void *elements, size_t count, size_t size, int (*compare)(const void *, const void *));

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
