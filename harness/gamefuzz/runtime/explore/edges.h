/* Reads the counters of the game's edges, which are zero again after each of these calls. */
#ifndef GAMEFUZZ_EDGES_H_
#define GAMEFUZZ_EDGES_H_

#include <stdbool.h>
#include <stdint.h>

enum { NO_EDGE = -1 };

extern struct Edges {
  int64_t count;
  bool has_news;    /* Set when an edge is taken for the first time, or far more often. */
  uint32_t *visits; /* For each edge, how many of a sample of moves took it. */
} edges;

void edges_open(void);

/* Drops the counts, and returns their sum. */
int64_t edges_discard(void);

/* Reads the counts of any number of moves. */
void edges_read_many(void);

/* Reads the counts of one move. Returns an edge that no single move has taken, or none about so
 * often, or else NO_EDGE. */
int64_t edges_read_one(bool is_sampled, int64_t *sum);

/* The count of an edge that has not been read yet. */
int edges_count(int64_t edge);

/* The least count that is no less news than the highest which one move has given this edge. */
int edges_record(int64_t edge);

#endif
