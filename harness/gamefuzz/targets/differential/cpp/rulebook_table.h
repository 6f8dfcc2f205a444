/* What a side knows of an RL game's action statements. rulebook.py writes the table. */
#ifndef GAMEFUZZ_RULEBOOK_TABLE_H_
#define GAMEFUZZ_RULEBOOK_TABLE_H_

#include <stdint.h>

enum Kind {
  KIND_INTEGER,
  KIND_REAL,
  KIND_TEXT,
  KIND_STRUCT,
  KIND_ARRAY,
  KIND_VECTOR,
  KIND_ALTERNATIVE
};

/* The values of a type, as in rulebook/shapes.py. */
struct Shape {
  enum Kind kind;
  const char *label; /* Its name as a field, or its type as one of an alternative's options. */
  int64_t low, high; /* The bounds of an integer, or of the length of an array or vector. */
  const char *const *names;  /* How each integer is written, if not as a number. */
  const struct Shape *parts; /* Its fields, options or element. */
  int part_count;
};

#define STEP_END '\n'
#define HOLE '\1'

struct Statement {
  const char *name;
  int64_t resume_point;
  struct Shape arguments;
  const char *steps; /* The mapping's text for it, with the two marks above. NULL if it has none. */
};

#ifdef __cplusplus
extern "C" {
#endif
extern const struct Statement gf_statements[];
extern const int gf_statement_count;
#ifdef __cplusplus
}
#endif

#endif
