/* Failures that the search meets again and again, after the harness has reported them.
 *
 * The route to a failure is replayed with every check at every move. Where most games end in a
 * known bug, that would take nearly all of the time, so it is done ever more seldom. */
#ifndef GAMEFUZZ_REPEATS_H_
#define GAMEFUZZ_REPEATS_H_

#include <stdbool.h>
#include <stdint.h>

/* Says that the route to this failure was replayed with every check, and ended in a known one. */
void repeats_note_known(uint64_t signature);

/* Counts a failure, and tells whether its route needs every check. A known one does at its first,
 * second and fourth repeat, and so on, since an earlier failure on its route may have hidden it. */
bool repeats_need_every_check(uint64_t signature);

#endif
