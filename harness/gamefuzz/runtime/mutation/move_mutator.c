/* A mutator for libFuzzer that works on whole moves, using the log of the game an input played. */
#include "move_mutator.h"

#include <stdlib.h>

#include "dice.h"
#include "extremes.h"

enum {
  KEPT_LOGS = 1 << 12,
  SHORT_LEVEL = 4,         /* A short game makes up at least 2^4 attempts after its input. */
  OPENING_COST = 1 << 14,  /* Attempts spent on long games before any input is mutated. */
  SHORT_PER_LONG = 3,      /* After that, attempts in short games for each one in a long game. */
  OFF_FRONTIER_ONE_IN = 4, /* The cuts that ignore where the game broke new ground. */
  OFF_EXTREME_ONE_IN = 3,  /* The mutations that start from libFuzzer's choice of input. */
  MOST_SPAN_LEVEL = 6,     /* A span of attempts is up to about 4^6 long. */
  LONGEST_REPEAT = 16,     /* In attempts. */
  MOST_REPEATS = 64,
  LEAST_TAIL_BYTES = 16, /* Random bytes stand in for made-up moves, up to 2^10 times as many. */
  MOST_TAIL_LEVEL = 10,
};

enum Mutation { REPEAT, DELETE, CHANGE, DIVERGE, SHORTCUT };

/* Each entry is as likely as any other. */
static const enum Mutation kMutations[] = {REPEAT,  REPEAT,  DELETE,  CHANGE,  CHANGE,   DIVERGE,
                                           DIVERGE, DIVERGE, DIVERGE, DIVERGE, SHORTCUT, SHORTCUT};

static struct MoveLog logs[KEPT_LOGS];
static const struct MoveLog *chosen; /* The corpus input that libFuzzer chose last. */
static uint64_t wanted, made_last;
static bool made_long;
static int64_t long_cost, short_cost;

static struct MoveLog *place_of(uint64_t hash) { return &logs[hash % KEPT_LOGS]; }

static const struct MoveLog *log_of(uint64_t hash) {
  return place_of(hash)->starts && place_of(hash)->hash == hash ? place_of(hash) : NULL;
}

static void keep(const struct MoveLog *log) {
  size_t length = log->starts[log->attempts], index = (log->attempts + 1) * sizeof(uint16_t);
  struct MoveLog *copy = place_of(log->hash);
  uint16_t *memory = realloc(copy->starts, index + length);
  if (!memory) return;
  *copy = *log;
  copy->starts = memcpy(memory, log->starts, index);
  copy->bytes = memcpy((uint8_t *)memory + index, log->bytes, length);
}

void move_mutator_learn(void) {
  *(made_long ? &long_cost : &short_cost) += move_log.cost + 1;
  if (move_log.frontier || move_log.hash == wanted) keep(&move_log);
}

struct Output {
  uint8_t *bytes;
  size_t size, room;
};

/* Appends the attempts from `first` up to `end`, as far as they fit. */
static void append(struct Output *out, const struct MoveLog *log, int first, int end) {
  size_t count = smaller(log->starts[end] - log->starts[first], out->room - out->size);
  memcpy(out->bytes + out->size, log->bytes + log->starts[first], count);
  out->size += count;
}

/* A few attempts, now and then many. */
static int some(int most) {
  return smaller(roll((1 << 2 * random_level(&dice, MOST_SPAN_LEVEL)) + 2), most);
}

/* Mostly at or just before the point where the game broke new ground. */
static int choose_cut(const struct MoveLog *log) {
  if (log->frontier && all_but_one_in(OFF_FRONTIER_ONE_IN)) {
    return log->frontier - (coin() ? 0 : some(log->frontier));
  }
  return coin() ? log->attempts - some(log->attempts) : (int)roll(log->attempts);
}

static void mutate_moves(struct Output *out, const struct MoveLog *log) {
  int cut = choose_cut(log), rest = log->attempts - cut;
  enum Mutation kind = kMutations[roll(sizeof kMutations / sizeof *kMutations - 1)];
  if (kind == SHORTCUT) { /* Tries a shorter way here. */
    int first = coin() ? 0 : roll(cut), resumed = first + roll(cut - first);
    append(out, log, 0, first);
    append(out, log, resumed, cut);
    return;
  }
  append(out, log, 0, cut);
  switch (kind) {
    case REPEAT: { /* Does again what led here. */
      int first = cut - smaller(1 + roll(LONGEST_REPEAT - 1), cut);
      for (int times = 1 + some(MOST_REPEATS); times; times--) append(out, log, first, cut);
      break;
    }
    case DELETE: /* Leaves some moves out. */
      append(out, log, cut + some(rest), log->attempts);
      break;
    case CHANGE: { /* Lets libFuzzer change the next moves, with the values that it saw compared. */
      size_t start = out->size;
      int changed = smaller(1 + some(rest), rest);
      append(out, log, cut, cut + changed);
      size_t length = out->size - start;
      if (length) LLVMFuzzerMutate(out->bytes + start, length, length);
      if (coin()) append(out, log, cut + changed, log->attempts);
      break;
    }
    default: /* Plays on in another way. */
      if (!GF_FINISH) {
        size_t count = smaller(LEAST_TAIL_BYTES << random_level(&dice, MOST_TAIL_LEVEL),
                               out->room - out->size);
        out->size += write_random(out->bytes + out->size, count);
      }
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (room < HEADER_BYTES) return LLVMFuzzerMutate(data, size, room);
  dice = random_mix(dice ^ seed);
  uint64_t hash = hash_bytes(data, size);
  /* libFuzzer mutates its own result again if that found nothing. The original is a better start.
   */
  if (hash != made_last) chosen = log_of(hash);
  struct MoveLog parent = chosen ? *chosen : (struct MoveLog){0};
  /* Mostly, go back to where a gauge was at an extreme instead. */
  struct Landmark landmark =
      all_but_one_in(OFF_EXTREME_ONE_IN) ? extremes_rarest() : (struct Landmark){0, 0};
  if (landmark.attempts && log_of(landmark.hash)) {
    parent = *log_of(landmark.hash);
    parent.frontier = smaller(landmark.attempts, parent.attempts);
  }

  made_long = GF_FINISH && (long_cost < OPENING_COST || SHORT_PER_LONG * long_cost < short_cost);
  struct Output out = {data + HEADER_BYTES, 0, room - HEADER_BYTES};
  if (made_long) {
    bool from_parent = parent.starts && long_cost >= OPENING_COST && coin();
    if (from_parent) append(&out, &parent, 0, choose_cut(&parent));
  } else if (parent.starts) {
    mutate_moves(&out, &parent);
  } else if (hash != wanted) {
    wanted = hash; /* Playing it once more, as it is, yields its log. */
    made_last = 0;
    return size;
  }
  write_header(data, made_long ? USUAL_LEVEL : SHORT_LEVEL);
  made_last = hash_bytes(data, HEADER_BYTES + out.size);
  return HEADER_BYTES + out.size;
}
