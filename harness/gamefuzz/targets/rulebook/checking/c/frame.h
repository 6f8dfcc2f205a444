/* Reads and writes a game's frame, by a table that layout.py generates for each game. */
#ifndef GAMEFUZZ_FRAME_H_
#define GAMEFUZZ_FRAME_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum Kind {
  KIND_INT, /* A BInt too. */
  KIND_BYTE,
  KIND_BOOL,
  KIND_FLOAT,
  KIND_ENUM,
  KIND_LITERAL, /* A StringLiteral. */
  KIND_POINTER, /* What it points to is not known, unless it has a field: a Dict's entry. */
  KIND_CLASS,
  KIND_ARRAY,
  KIND_ALTERNATIVE,
  KIND_VECTOR,
  KIND_STRING,
};

struct Field {
  const char *name;
  const struct Layout *layout;
  size_t offset;
  bool is_tally; /* The rules never read it, except to update it. */
};

struct Layout {
  enum Kind kind;
  size_t size;
  /* A class's fields, an alternative's options, an enum's names, or a container's one element. */
  const struct Field *fields;
  int64_t field_count;
  int64_t low, end; /* A BInt's range, which excludes `end`. An array's length is `end`. */
  bool has_ranges;  /* It is or holds a BInt that is to be checked. */
  bool is_flat;     /* Its bytes are all there is to it, and none of them is padding. */
  bool has_heap;    /* It is or holds a container or a pointer. */
  const char *name; /* A BInt's type, as it is written. */
};

extern const struct Layout *const gf_frame_layout;
extern const char *const gf_statement_names[];

/* A state as bytes. Equal bytes mean equal states, unless `has_pointer` is set. */
struct Snapshot {
  uint8_t *bytes;
  size_t size, room;
  bool has_pointer;
  bool skips_tallies; /* Set by its owner, before the first use. */
};

/* The frame of the running game. Its first field is its resume point. */
extern int64_t *gf_frame;

enum { RESUME_POINT_DONE = -1 };

static inline bool frame_is_done(void) { return *gf_frame == RESUME_POINT_DONE; }

/* The frame's variables as text, one a line. The caller frees it. */
char *frame_text(void);

/* Names a BInt that is outside its range, with its value. NULL if there is none. */
char *frame_range_failure(void);

/* Replaces the snapshot's bytes by the state of the running game. */
void frame_save(struct Snapshot *snapshot);

/* Puts the game in a saved state. Each of its vectors and strings is made anew. */
void frame_load(const struct Snapshot *snapshot);

bool snapshots_equal(const struct Snapshot *one, const struct Snapshot *other);

#endif
