/* The methods of the search, and how they share its time. Time is `rollout.cost`, never the clock.
 */
#ifndef GAMEFUZZ_SCHEDULE_H_
#define GAMEFUZZ_SCHEDULE_H_

#include "archive.h"

/* Each pool of the archive is a method too, which varies the routes to that pool's cells. The
 * sweeps are in the order of their breadths. */
enum { GAMES = POOLS, SURVEYS, WIDE_SWEEP, NARROW_SWEEP, THOROUGH_SWEEP, TWEAKS, AUDITS, METHODS };

enum { TURN_COST = 20000 };

/* The method whose turn it is. Surveys get more turns while `has_lessons`. */
int schedule_next(bool has_lessons);

/* Puts work down to the method that had the last turn. It `has_paid` if it set a record. */
void schedule_charge(int64_t cost, bool has_paid);

#endif
