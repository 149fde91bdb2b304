/* libdw reads .eh_frame and .debug_frame, and gives each rule as a short expression, which is worked out here. Its own
 * unwinder, dwfl, would read the tables again for each process and after each dlopen(), and needs files on disk. */
#include "symbols/frame_rules.h"

#ifndef HAVE_LIBDW

pk_error *frame_step(struct binary *binary, uint64_t address, const struct stack_memory *memory,
                     struct frame_state *frame, bool *stepped, enum unwind_end *end)
{
    (void)binary, (void)address, (void)memory, (void)frame;
    *stepped = false;
    *end = UNWIND_BROKEN;
    return NULL;
}

#else

#include "io/cursor.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

struct address_rules {
    uint64_t address;
    Dwarf_Frame *rules; /* NULL if there are none */
};

struct tables {
    Dwarf_CFI *eh_frame;
    Dwarf *dwarf; /* opened only when .eh_frame lacks an address */
    bool dwarf_tried;
    SET(struct address_rules, 2) addresses;
};

static void free_tables(void *state)
{
    struct tables *tables = state;
    for (size_t i = 0; i < tables->addresses.len; i++)
        free(tables->addresses.at[i].rules);
    set_free(&tables->addresses);
    dwarf_cfi_end(tables->eh_frame);
    dwarf_end(tables->dwarf);
    free(tables);
}

static Dwarf_Frame *read_rules(struct tables *tables, const struct binary *binary, uint64_t address)
{
    Dwarf_Frame *rules;
    if (dwarf_cfi_addrframe(tables->eh_frame, address, &rules) == 0)
        return rules;
    if (!tables->dwarf_tried)
        tables->dwarf = dwarf_begin_elf(binary_dwarf_holder(binary)->elf, DWARF_C_READ, NULL);
    tables->dwarf_tried = true;
    return dwarf_cfi_addrframe(dwarf_getcfi(tables->dwarf), address, &rules) == 0 ? rules : NULL;
}

static pk_error *find_rules(struct binary *binary, uint64_t address, Dwarf_Frame **rules)
{
    struct tables *tables = binary->unwinding.state;
    if (!tables) {
        TRY_ALLOC(tables = calloc(1, sizeof *tables));
        tables->eh_frame = binary_has_code(binary) ? dwarf_getcfi_elf(binary->elf) : NULL;
        binary->unwinding = (struct binary_cache){.state = tables, .free = free_tables};
    }
    struct address_rules key = {.address = address};
    uint32_t id = set_find(&tables->addresses, &key);
    if (!id) {
        TRY_ALLOC(id = set_add(&tables->addresses, &key));
        tables->addresses.at[id].rules = read_rules(tables, binary, address);
    }
    *rules = tables->addresses.at[id].rules;
    return NULL;
}

/* The machine on which expressions run. A failure is remembered. */
struct evaluation {
    const struct stack_memory *memory;
    const struct frame_state *frame;
    uint64_t frame_address; /* the CFA */
    uint64_t stack[16];
    size_t depth;
    bool failed, left_copy;
};

static void push(struct evaluation *evaluation, uint64_t value)
{
    evaluation->failed |= evaluation->depth == COUNT_OF(evaluation->stack);
    if (!evaluation->failed)
        evaluation->stack[evaluation->depth++] = value;
}

static uint64_t pop(struct evaluation *evaluation)
{
    evaluation->failed |= !evaluation->depth;
    return evaluation->depth ? evaluation->stack[--evaluation->depth] : 0;
}

static uint64_t register_value(struct evaluation *evaluation, uint64_t number)
{
    bool known = number < MOST_REGISTERS && (evaluation->frame->known >> number & 1);
    evaluation->failed |= !known;
    return known ? evaluation->frame->values[number] : 0;
}

static uint64_t load(struct evaluation *evaluation, uint64_t address)
{
    struct cursor cursor = {.bytes = evaluation->memory->bytes};
    cursor_bytes(&cursor, address - evaluation->memory->start);
    uint64_t value = cursor_uint(&cursor, evaluation->memory->word_size);
    evaluation->left_copy |= cursor.ran_out && !evaluation->failed && address >= evaluation->memory->start;
    evaluation->failed |= cursor.ran_out;
    return value;
}

/* The operations with two operands that compilers, and the rules for stubs and signal handlers, use. */
static uint64_t combine(struct evaluation *evaluation, unsigned operation)
{
    uint64_t right = pop(evaluation), left = pop(evaluation);
    switch (operation) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        evaluation->failed = true;
        return 0;
    }
}

static void execute(struct evaluation *evaluation, const Dwarf_Op *op)
{
    if (op->atom == DW_OP_call_frame_cfa)
        push(evaluation, evaluation->frame_address);
    else if (op->atom == DW_OP_plus_uconst)
        push(evaluation, pop(evaluation) + op->number);
    else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
        push(evaluation, register_value(evaluation, op->number) + (op->atom == DW_OP_bregx ? op->number2 : 0));
    else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        push(evaluation, register_value(evaluation, (uint64_t)op->atom - DW_OP_breg0) + op->number);
    else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        push(evaluation, (uint64_t)op->atom - DW_OP_lit0);
    else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        push(evaluation, op->number);
    else if (op->atom == DW_OP_deref)
        push(evaluation, load(evaluation, pop(evaluation)));
    else if (op->atom == DW_OP_drop)
        pop(evaluation);
    else if (op->atom != DW_OP_stack_value)
        push(evaluation, combine(evaluation, op->atom));
}

static uint64_t evaluate(struct evaluation *evaluation, const Dwarf_Op *ops, size_t count)
{
    evaluation->depth = 0;
    evaluation->failed = evaluation->left_copy = false;
    for (size_t i = 0; i < count; i++)
        execute(evaluation, &ops[i]);
    return pop(evaluation);
}

enum recovery { RECOVERED, UNCHANGED, UNDEFINED, LOST };

static enum recovery recover(struct evaluation *evaluation, Dwarf_Frame *rules, unsigned number, uint64_t *value)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(rules, (int)number, room, &ops, &count) != 0)
        return LOST;
    if (!count)
        return ops ? UNDEFINED : UNCHANGED;
    uint64_t result = evaluate(evaluation, ops, count);
    if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx) {
        /* An epilogue has already popped what lies below the stack pointer, though the rule still points there. */
        if (!evaluation->failed && result < evaluation->memory->start)
            return UNCHANGED;
        result = load(evaluation, result);
    }
    *value = result;
    return evaluation->failed ? LOST : RECOVERED;
}

/* A preserved register without a rule is unchanged. libdw's defaults call some of them undefined. */
static void recover_registers(struct evaluation *evaluation, Dwarf_Frame *rules, uint64_t wanted,
                              struct frame_state *caller)
{
    for (; wanted; wanted &= wanted - 1) {
        unsigned number = (unsigned)__builtin_ctzll(wanted);
        uint64_t bit = (uint64_t)1 << number;
        enum recovery recovery = recover(evaluation, rules, number, &caller->values[number]);
        caller->known |= recovery == RECOVERED ? bit : recovery == LOST ? 0 : evaluation->frame->known & bit;
    }
}

static bool apply_rules(Dwarf_Frame *rules, const struct stack_memory *memory, struct frame_state *frame,
                        enum unwind_end *end)
{
    struct evaluation evaluation = {.memory = memory, .frame = frame};
    struct frame_state caller = *frame;
    Dwarf_Op *ops;
    size_t count;
    int link = dwarf_frame_info(rules, NULL, NULL, &caller.interrupted);
    if (link < 0 || link >= MOST_REGISTERS || dwarf_frame_cfa(rules, &ops, &count) != 0)
        return false;
    evaluation.frame_address = evaluate(&evaluation, ops, count);
    enum recovery recovery = evaluation.failed ? LOST : recover(&evaluation, rules, (unsigned)link, &caller.ip);
    if (recovery == UNCHANGED)
        caller.ip = register_value(&evaluation, (uint64_t)link);
    if (recovery == UNDEFINED || evaluation.failed || recovery == LOST || !caller.ip) {
        bool lost = recovery == LOST || evaluation.failed;
        *end = evaluation.left_copy ? UNWIND_COPY_ENDS : lost ? UNWIND_BROKEN : UNWIND_COMPLETE;
        return false;
    }
    /* A signal handler's frame restores every register, and a call only the preserved ones. */
    caller.known = 0;
    recover_registers(&evaluation, rules, caller.interrupted ? UINT32_MAX : memory->preserved, &caller);
    caller.values[memory->stack_pointer] = evaluation.frame_address;
    caller.known |= (uint64_t)1 << memory->stack_pointer;
    *frame = caller;
    return true;
}

pk_error *frame_step(struct binary *binary, uint64_t address, const struct stack_memory *memory,
                     struct frame_state *frame, bool *stepped, enum unwind_end *end)
{
    enum { ENTRY_CODE = 64 }; /* the dynamic loader's first instructions have no rules */
    Dwarf_Frame *rules = NULL;
    TRY(find_rules(binary, address, &rules));
    *end = !rules && address - binary->entry_point < ENTRY_CODE ? UNWIND_COMPLETE : UNWIND_BROKEN;
    *stepped = rules && apply_rules(rules, memory, frame, end);
    return NULL;
}

#endif
