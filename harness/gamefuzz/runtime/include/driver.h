/* What the runtime offers a driver. A driver plays one game as a series of attempts:
 *
 *   while (!over && gf_attempt()) {
 *     action = gf_pick(0, n - 1);
 *     if (!gf_picked()) continue;
 *     if (gf_tracing()) gf_describe(text_of(action));
 *     if (gf_verdict(is_legal(action))) apply(action);
 *   }
 */
#ifndef GAMEFUZZ_DRIVER_H_
#define GAMEFUZZ_DRIVER_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Defined by the driver: plays one game from its start. */
void gf_play(void);

/* Optionally defined by the driver: runs once, before the clock starts. */
void gf_prepare(void);

/* Starts an attempt at a move. False once the input or the script has ended. */
bool gf_attempt(void);

/* A value from low to high, both included. An empty range makes the attempt illegal. */
int64_t gf_pick(int64_t low, int64_t high);

/* Any value: the next eight whole bytes, little-endian. */
int64_t gf_pick_raw(void);

/* Whether every pick of this attempt got a value. If not, the attempt is over and counted. */
bool gf_picked(void);

/* Counts the attempt as a move or as an illegal pick, and returns `legal`. */
bool gf_verdict(bool legal);

/* Makes an illegal pick of the move just counted, which the game itself has refused. */
void gf_take_back(void);

/* Whether moves are being written down, which never happens while fuzzing. */
bool gf_tracing(void);

/* Writes down this attempt, as one line of text, before its verdict. */
void gf_describe(const char *move);

/* When a script is played: this attempt's line, to be used in place of picks. Otherwise NULL. */
const char *gf_script_line(void);

/* Whether any check is enabled. */
bool gf_hunting(void);

/* Whether the harness has asked for a check. Its number, from 0 to 63, is its position among the
 * checks of its kind of target. */
bool gf_check_enabled(int number);

/* Records that a check had something to test in this game. */
void gf_check_ran(int number);

/* Whether this input repeats what a search of states has met, so that no check may be skipped. */
bool gf_confirming(void);

/* Whether to run a costly check now. While fuzzing this is true for one call in `one_in`, and the
 * input alone decides which. It is always true when tracing or confirming. */
bool gf_sampled(uint64_t one_in);

/* Whether the harness wants the state in which a script leaves the game, through gf_show_state. */
bool gf_wants_state(void);
void gf_show_state(const char *text);

/* Records something that is no finding. Equal texts count once, and only a few are kept. */
void gf_warn(const char *text);

/* Says whether the second of two implementations is running, so that a failure is put down to the
 * right one. */
void gf_in_other(bool inside);

/* These end the process and record why. */
__attribute__((noreturn)) void gf_failed_assertion(const char *message);
__attribute__((noreturn)) void gf_broken_invariant(const char *message);
__attribute__((noreturn)) void gf_dead_end(const char *message);
/* Two implementations of one game disagree. */
__attribute__((noreturn)) void gf_diverged(const char *message);
/* The game cannot be fuzzed as asked. Never a finding. */
__attribute__((noreturn)) void gf_refuse(const char *message);

#ifdef __cplusplus
}
#endif

#endif
