/* The text files that name what no binary does: the kernel's kallsyms, and a JIT compiler's perf-PID.map. */
#pragma once

#include "formats/perf/symbol_list.h"
#include "formats/reader.h"

/* The kernel that a recording ran on, and its symbols. */
struct kernel_symbols {
    struct span build_id, release;
    struct span anchor; /* a symbol, such as _text, whose address at the time is known; or empty */
    uint64_t anchor_address;

    struct symbol_list list;
    bool is_settled; /* the list has been used, and takes no more */
};

/* Each copies the names to `names`. Those that search add nothing if they find no file that fits. */
pk_error *kernel_symbols_parse(struct kernel_symbols *kernel, struct arena *names, struct span kallsyms);
pk_error *kernel_symbols_search(struct kernel_symbols *kernel, struct arena *names, const struct reading *reading);
pk_error *jit_symbols_search(struct symbol_list *list, struct arena *names, const struct reading *reading,
                             uint32_t pid);
