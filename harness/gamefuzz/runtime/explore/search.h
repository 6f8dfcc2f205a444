/* A search of a game's states, which an engine runs as its mutator. docs/explore.md has the method.
 *
 * Each call rehearses games until it has something to show: a failure, a warning or a new edge. It
 * then returns those moves as an input, which the engine plays from the start as it does any other.
 * Only that game counts, so a faulty copy of a state cannot invent a finding.
 */
#ifndef GAMEFUZZ_SEARCH_H_
#define GAMEFUZZ_SEARCH_H_

/* Called after the engine has played an input, while move_log has its moves. */
void search_learn(void);

#endif
