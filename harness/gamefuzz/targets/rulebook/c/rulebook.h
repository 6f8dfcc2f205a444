/* What rulebook.c offers the checks. */
#ifndef GAMEFUZZ_RULEBOOK_H_
#define GAMEFUZZ_RULEBOOK_H_

/* Forgets the last attempt's statement and offers. It must come before each attempt. */
void rulebook_attempt_starts(void);

#endif
