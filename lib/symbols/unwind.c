#include "symbols/unwind.h"

#include "symbols/frame_rules.h"

/* perf copies 64 KiB at most, and all but a few frames take some of it. */
enum { MOST_FRAMES = 16384 };

#define BIT(number) ((uint64_t)1 << (number))
#define BITS(first, last) (BIT((last) + 1) - BIT(first))

struct machine {
    unsigned id, word_size;
    unsigned stack_pointer;    /* DWARF's number */
    unsigned ip;               /* perf's number */
    uint64_t preserved;        /* by DWARF's numbers */
    unsigned count;            /* of the registers that DWARF's rules use */
    const unsigned char *perf; /* perf's number for each of those; NULL if it is the same */
};

static const unsigned char x86_64_registers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23};
static const unsigned char x86_registers[] = {0, 2, 3, 1, 7, 6, 4, 5};

static const struct machine machines[] = {
    {.id = EM_X86_64,
     .word_size = 8,
     .stack_pointer = 7,
     .ip = 8,
     .preserved = BIT(3) | BIT(6) | BITS(12, 15),
     .count = sizeof x86_64_registers,
     .perf = x86_64_registers},
    {.id = EM_386,
     .word_size = 4,
     .stack_pointer = 4,
     .ip = 8,
     .preserved = BIT(3) | BITS(5, 7),
     .count = sizeof x86_registers,
     .perf = x86_registers},
    {.id = EM_AARCH64, .word_size = 8, .stack_pointer = 31, .ip = 32, .preserved = BITS(19, 29), .count = 32},
    {.id = EM_ARM, .word_size = 4, .stack_pointer = 13, .ip = 15, .preserved = BITS(4, 11), .count = 15},
};

static const struct machine *machine_of(unsigned id)
{
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (machines[i].id == id)
            return &machines[i];
    return NULL;
}

const char *unwind_obstacle(unsigned machine)
{
#ifdef HAVE_LIBDW
    return machine_of(machine) ? NULL : "profkit unwinds only x86 and ARM stacks; record with --call-graph fp";
#else
    (void)machine;
    return "this profkit was built without libdw, which unwinds them; record with --call-graph fp, let simpleperf "
           "unwind on the device, or read the output of `perf script`";
#endif
}

/* The mask has gaps, so a register's place is its rank. */
static bool sampled_register(const struct stack_copy *copy, unsigned number, uint64_t *value)
{
    if (!(copy->register_mask & BIT(number)))
        return false;
    *value = copy->registers[__builtin_popcountll(copy->register_mask & (BIT(number) - 1))];
    return true;
}

static bool first_frame(const struct stack_copy *copy, const struct machine *machine, struct frame_state *frame)
{
    enum { ARM64_PC = 32 }; /* an arm64 kernel gives a 32-bit process's registers in its own layout */
    *frame = (struct frame_state){.interrupted = true};
    for (unsigned i = 0; i < machine->count; i++)
        frame->known |= sampled_register(copy, machine->perf ? machine->perf[i] : i, &frame->values[i]) ? BIT(i) : 0;
    if (!(machine->id == EM_ARM && sampled_register(copy, ARM64_PC, &frame->ip)) &&
        !sampled_register(copy, machine->ip, &frame->ip))
        return false;
    if (machine->perf) { /* on x86, the rules for stubs use the instruction pointer */
        frame->values[machine->count] = frame->ip;
        frame->known |= BIT(machine->count);
    }
    return true;
}

struct place {
    uint64_t ip, address;
    struct binary *binary;
};

/* arm64 signs return addresses in the bits above those in use: 48 on a server, and 39 on most phones. */
static pk_error *locate_frame(const struct machine *machine, const struct frame_state *frame, locate_fn *locate,
                              void *context, struct place *place)
{
    uint64_t ip = machine->id == EM_ARM       ? frame->ip & ~BIT(0)
                  : machine->id == EM_AARCH64 ? frame->ip % BIT(48)
                                              : frame->ip;
    *place = (struct place){.ip = ip - !frame->interrupted};
    TRY(locate(context, place->ip, &place->binary, &place->address));
    if (place->binary || machine->id != EM_AARCH64 || frame->interrupted || ip < BIT(39))
        return NULL;
    struct place shorter = {.ip = place->ip % BIT(39)};
    TRY(locate(context, shorter.ip, &shorter.binary, &shorter.address));
    *place = shorter.binary ? shorter : *place;
    return NULL;
}

pk_error *unwind(const struct stack_copy *copy, locate_fn *locate, void *context, struct unwound_stack *stack)
{
    const struct machine *machine = machine_of(copy->machine);
    struct frame_state frame;
    stack->ips.len = 0;
    stack->end = UNWIND_BROKEN;
    if (!machine || !first_frame(copy, machine, &frame))
        return NULL;
    struct stack_memory memory = {.bytes = copy->bytes,
                                  .start = frame.values[machine->stack_pointer],
                                  .word_size = machine->word_size,
                                  .stack_pointer = machine->stack_pointer,
                                  .preserved = machine->preserved};
    for (bool stepped = true; stepped;) {
        struct place place;
        TRY(locate_frame(machine, &frame, locate, context, &place));
        TRY_ALLOC(vec_push(&stack->ips, place.ip));
        stack->end = UNWIND_BROKEN;
        if (!place.binary || place.binary->machine != machine->id || stack->ips.len == MOST_FRAMES)
            break;
        uint64_t stack_pointer = frame.values[machine->stack_pointer];
        bool may_be_frameless = frame.interrupted;
        TRY(frame_step(place.binary, place.address, &memory, &frame, &stepped, &stack->end));
        /* Callers lie higher on the stack, so rules that lead nowhere else would go round for ever. */
        if (stepped && !frame.interrupted && frame.values[machine->stack_pointer] + may_be_frameless <= stack_pointer)
            break;
    }
    return NULL;
}
