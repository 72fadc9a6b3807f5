/*
 * Dead units and components breed denormal numbers, which some CPUs handle a hundred times slower.
 * Training flushes them to zero, and restores the thread's mode before any other code runs.
 */
#ifndef MDN_BASE_DENORMALS_H
#define MDN_BASE_DENORMALS_H

#include <stdint.h>

static inline void mdn_denormals_restore(uint64_t mode)
{
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr((unsigned)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
#else
    (void)mode;
#endif
}

/* Returns the mode to restore. */
static inline uint64_t mdn_denormals_off(void)
{
    uint64_t mode = 0;
#if defined(__x86_64__)
    mode = __builtin_ia32_stmxcsr();
    mdn_denormals_restore(mode | 0x8040); /* FTZ and DAZ. */
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    mdn_denormals_restore(mode | 1U << 24); /* FZ. */
#endif
    return mode;
}

#endif
