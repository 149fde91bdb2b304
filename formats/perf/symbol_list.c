#include "formats/perf/symbol_list.h"

pk_error *symbol_list_add(struct symbol_list *list, struct arena *names, uint64_t start, uint64_t size,
                          struct span name)
{
    struct listed_symbol symbol = {
        .start = start, .size = size, .name = arena_copy(names, name), .order = list->symbols.len};
    TRY_ALLOC(symbol.name && vec_push(&list->symbols, symbol));
    list->is_sorted = false;
    return NULL;
}

static int by_start(const void *a, const void *b)
{
    const struct listed_symbol *x = a, *y = b;
    return x->start != y->start ? ORDER(x->start, y->start) : ORDER(x->order, y->order);
}

const char *symbol_list_find(struct symbol_list *list, uint64_t address)
{
    if (!list->is_sorted)
        array_sort(list->symbols.at, list->symbols.len, sizeof *list->symbols.at, by_start);
    list->is_sorted = true;
    size_t low = 0, high = list->symbols.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->symbols.at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return NULL;
    const struct listed_symbol *symbol = &list->symbols.at[low - 1];
    return address - symbol->start < symbol->size && *symbol->name ? symbol->name : NULL;
}

void symbol_list_free(struct symbol_list *list)
{
    vec_free(&list->symbols);
}
