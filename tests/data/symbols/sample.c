/* Writes a sample of itself as perf would take one: 33 registers in perf's order, then 512 bytes of the stack. */
unsigned long registers[33];
volatile int size = 24;
void capture(void);

static inline __attribute__((always_inline)) void helper(void)
{
    capture();
    size++;
}

__attribute__((noinline)) void middle(volatile char *bytes)
{
    helper();
    bytes[0] = 1;
}

__attribute__((noinline)) void outer(void)
{
    middle(__builtin_alloca(size));
    size++;
}

#define FUNCTION(name, code)                                                                                           \
    ".text; .globl " name "; .type " name ", %function;" name ": .cfi_startproc;" code ";.cfi_endproc; .size " name    \
    ", . - " name ";"

#if defined(__x86_64__)
__asm__(FUNCTION("_start", ".cfi_undefined rip; call outer")
        FUNCTION("capture", "lea registers(%rip), %rsi; mov %rbx, 8(%rsi); mov %rbp, 48(%rsi); mov %rsp, 56(%rsi);"
                 "lea 0(%rip), %rax; mov %rax, 64(%rsi); mov $1, %edi; mov $264, %edx; mov $1, %eax; syscall;"
                 "mov %rsp, %rsi; mov $512, %edx; mov $1, %eax; syscall; xor %edi, %edi; mov $60, %eax; syscall"));
#elif defined(__i386__)
__asm__(FUNCTION("_start", ".cfi_undefined eip; call outer")
        FUNCTION("capture", "mov $registers, %ecx; mov %ebx, 4(%ecx); mov %ebp, 24(%ecx); mov %esp, 28(%ecx);"
                 "movl $capture, 32(%ecx); mov $1, %ebx; mov $132, %edx; mov $4, %eax; int $0x80;"
                 "mov %esp, %ecx; mov $512, %edx; mov $4, %eax; int $0x80; xor %ebx, %ebx; mov $1, %eax; int $0x80"));
#elif defined(__aarch64__)
__asm__(FUNCTION("_start", ".cfi_undefined x30; bl outer")
        FUNCTION("capture", "adrp x1, registers; add x1, x1, :lo12:registers; stp x29, x30, [x1, 232]; mov x2, sp;"
                 "adr x3, .; stp x2, x3, [x1, 248]; mov x8, 64; mov x0, 1; mov x2, 264; svc 0;"
                 "mov x0, 1; mov x1, sp; mov x2, 512; svc 0; mov x0, 0; mov x8, 93; svc 0"));
#else
__asm__(".cfi_sections .debug_frame; .arm;" FUNCTION("_start", ".cfi_undefined lr; blx outer")
        FUNCTION("capture", "ldr r1, =registers; stm r1, {r0-r12}; str sp, [r1, #52]; str lr, [r1, #56];"
                 "adr r2, capture; str r2, [r1, #60]; mov r7, #4; mov r0, #1; mov r2, #132; svc 0;"
                 "mov r0, #1; mov r1, sp; mov r2, #512; svc 0; mov r0, #0; mov r7, #1; svc 0; .ltorg"));
#endif
