/* Hints that keep the usual path of a move short. Profile before adding or removing one. */
#ifndef GAMEFUZZ_HINTS_H_
#define GAMEFUZZ_HINTS_H_

/* The function is compiled into its callers, where most of its cases fall away. */
#define INLINED __attribute__((always_inline))

/* The function stays out of its callers, which then need to save no registers for it. */
#define OUTLINED __attribute__((noinline))

#endif
