#include "bias.h"

#include "chance.h"
#include "hints.h"

enum { OPERAND_PLACES = 1024, LONGEST_ECHO = 8, MOST_ECHO_LEVEL = 10, MOST_CONTENDERS = 16 };

static const uint64_t kGolden = UINT64_C(0x9e3779b97f4a7c15);

uint64_t chance;

static struct {
  uint64_t taste; /* Decides the favourites. */
  uint32_t seed;
  int grade_bits;  /* The values fall into 2^bits grades. With 0, one end is favoured. */
  int steepness;   /* Each grade is 2^steepness times rarer than the one before. 0 is uniform. */
  bool is_shared;  /* Whether all roles have the same favourites. */
  int turn_mask;   /* If 1, odd moves have other favourites than even ones. */
  int echo;        /* The period with which moves are repeated, or 0. */
  uint64_t breaks; /* One move in so many is fresh all the same. */
} bias;

static struct {
  uint64_t at[OPERAND_PLACES];
  bool is_known[OPERAND_PLACES];
  uint16_t known[OPERAND_PLACES];
  int count;
} operands;

void bias_set(uint32_t seed) {
  bias.seed = seed;
  bias.steepness = bias.echo = 0;
  if (seed == UNIFORM) return;
  uint64_t traits = seed;
  if (!random_up_to(&traits, 2)) {
    bias.echo = 1 + random_up_to(&traits, LONGEST_ECHO >> random_up_to(&traits, 3));
    bias.breaks = UINT64_C(2) << random_up_to(&traits, MOST_ECHO_LEVEL);
    if (random_up_to(&traits, 1)) return;
  }
  bias.taste = random_next(&traits);
  bias.grade_bits = random_up_to(&traits, 3);
  bias.steepness = (bias.grade_bits < 2 ? 2 : 1) << random_up_to(&traits, 2);
  bias.is_shared = random_up_to(&traits, 1);
  bias.turn_mask = !bias.is_shared && !random_up_to(&traits, 2);
}

uint32_t bias_seed(void) { return bias.seed; }

int bias_echo(void) { return bias.echo && !one_in(bias.breaks) ? bias.echo : 0; }

/* The first value or the last, or one near it. */
static uint64_t pick_at_an_end(uint64_t last, uint64_t taste) {
  uint64_t inward = one_in(1 << bias.steepness) ? random_up_to(&chance, last) : 0;
  if (taste & 2) inward = some_length((last < INT32_MAX ? last : INT32_MAX) + 1) - 1;
  return taste & 1 ? inward : last - inward;
}

/* `best` is a uniform pick. */
OUTLINED static uint64_t pick_by_taste(uint64_t best, uint64_t last, const int64_t *actions,
                                       uint64_t role, int moves) {
  uint64_t taste = random_mix(bias.taste + 2 * role * !bias.is_shared + (moves & bias.turn_mask));
  if (taste >> 62 == 0) return best; /* One role in four has no favourites. */
  if (!bias.grade_bits) return pick_at_an_end(last, taste);
  /* A race in which each value's pace is its weight, among all the values or a sample of them. */
  bool has_all = last < MOST_CONTENDERS;
  int64_t best_time = INT64_MAX;
  for (uint64_t turn = 0; turn <= last && turn < MOST_CONTENDERS; turn++) {
    uint64_t value = has_all ? turn : random_up_to(&chance, last);
    uint64_t mixed = (taste + (actions ? (uint64_t)actions[value] : value)) * kGolden;
    int grade = (mixed ^ mixed >> 29) * kGolden >> (64 - bias.grade_bits);
    int64_t time = (int64_t)(random_next(&chance) >> 40) << grade * bias.steepness;
    if (time < best_time) best_time = time, best = value;
  }
  return best;
}

INLINED uint64_t bias_pick(uint64_t last, const int64_t *actions, uint64_t role, int moves) {
  uint64_t uniform = random_up_to(&chance, last);
  return bias.steepness ? pick_by_taste(uniform, last, actions, role, moves) : uniform;
}

uint64_t bias_raw(void) {
  if (!operands.count || one_in(4)) return random_next(&chance);
  uint64_t operand = operands.at[operands.known[below(operands.count)]];
  return one_in(2) ? operand : operand + below(3) - 1;
}

void bias_note_operand(uintptr_t place, uint64_t operand) {
  size_t index = random_mix(place) % OPERAND_PLACES;
  if (!operands.is_known[index]) operands.known[operands.count++] = index;
  operands.is_known[index] = true;
  operands.at[index] = operand;
}
