#include "rulebook_picks.h"

#include <algorithm>
#include <bit>

#include "random.h"
extern "C" {
#include "ranges.h"
#include "solving.h"
}

namespace gamefuzz::picks {
namespace {

constexpr uint64_t kSampleTries = 256;  // What the arguments of one statement share.
constexpr uint64_t kMostTries = 1024;   // With the values that comparisons add.
constexpr uint64_t kNarrow = 16;        // Even a sample tries every value of so narrow a range.
constexpr size_t kComparedValues = 48;  // The most that comparisons add to one pick.
constexpr int kRandomValues = 2;
constexpr int64_t kShortLength = 3;
constexpr Range kAnyValue = {INT64_MIN, INT64_MAX};

// One pick on the current path through the tree of a statement's arguments.
struct Level {
  std::vector<int64_t> values;
  size_t at;
  uint64_t share;  // The tries that each of its values may take.
  Range domain;
  size_t room;  // For values that comparisons add.
};

enum class Mode { kList, kSample, kGiven } mode;
std::vector<Level> levels;  // Only the first `live` are on the path. The rest keep their memory.
size_t live;
size_t bounded_depth;  // How many picks this try had made, after its last one within bounds.
bool needs_bounds;
std::vector<int64_t> picked, given;
uint64_t budget, tries, random_state;
bool has_failed, has_overflowed, is_in_precondition;

void Begin(Mode new_mode, uint64_t new_budget) {
  mode = new_mode;
  budget = new_budget;
  live = tries = bounded_depth = 0;
  needs_bounds = mode != Mode::kGiven;
  picked.clear();
  has_failed = has_overflowed = is_in_precondition = false;
}

uint64_t LastOf(Range range) { return uint64_t(range.high) - uint64_t(range.low); }

int64_t RandomIn(Range range) { return range.low + random_up_to(&random_state, LastOf(range)); }

// Adds a value and its neighbours, which is where a slip in a bound shows.
void AddAround(Level& level, int64_t centre) {
  for (const int offset : {0, -1, 1}) {
    const __int128 value = __int128(centre) + offset;
    if (value < level.domain.low || value > level.domain.high) continue;
    if (!std::ranges::count(level.values, int64_t(value))) level.values.push_back(value);
  }
}

void AddSample(Level& level, std::span<const Range> allowed) {
  for (const Range& range : allowed) {
    if (range.low < 0 && range.high > 0) AddAround(level, 0);
    AddAround(level, range.low);
    AddAround(level, range.high);
    for (int count = 0; count < kRandomValues; ++count) level.values.push_back(RandomIn(range));
  }
  level.room = kComparedValues;
}

// `fill` gives a new level its values. It is told how many tries they may take.
int64_t Pick(auto fill) {
  const size_t depth = picked.size();
  if (mode == Mode::kGiven) return picked.emplace_back(given[depth]);
  if (has_failed) return 0;
  if (depth == live) {
    if (live == levels.size()) levels.emplace_back();
    const uint64_t share = depth ? levels[depth - 1].share : budget;
    Level& level = levels[depth];
    level.values.clear();
    level.at = level.room = 0;
    fill(level, share);
    if ((has_failed = level.values.empty())) return 0;
    for (; level.values.size() > share; level.values.pop_back()) {
      level.values[random_up_to(&random_state, level.values.size() - 1)] = level.values.back();
    }
    level.share = share / level.values.size();
    ++live;
  }
  return picked.emplace_back(levels[depth].values[levels[depth].at]);
}

int64_t PickWithin(Range domain, int slot = -1) {
  if (slot >= 0) bounded_depth = picked.size() + 1;
  return Pick([&](Level& level, uint64_t share) {
    Ranges allowed;
    allowed.count = 1;
    allowed.at[0] = domain;
    if (slot >= 0) ranges_allowed(slot, domain, &allowed);
    const std::span<const Range> ranges(allowed.at, allowed.count);
    unsigned __int128 count = 0;
    for (const Range& range : ranges) count += __int128(LastOf(range)) + 1;
    level.domain = domain;
    if (mode == Mode::kSample && count > kNarrow) return AddSample(level, ranges);
    if (mode == Mode::kList && (has_overflowed = count > share)) return;
    for (const Range& range : ranges) {
      for (uint64_t step = 0; step <= LastOf(range); ++step)
        level.values.push_back(range.low + step);
    }
  });
}

// For a pick whose values no list can hold.
int64_t PickAmong(std::initializer_list<int64_t> sample) {
  return Pick([&](Level& level, uint64_t) {
    if (!(has_overflowed = mode == Mode::kList)) level.values = sample;
  });
}

// A precondition may single out a value in a way that no bound shows, as in a function that loops.
// So whatever it compares a sampled argument with is tried too.
void NoteComparison(int64_t a, int64_t b) {
  if (mode != Mode::kSample || !is_in_precondition) return;
  for (Level& level : std::span(levels).first(live)) {
    const int64_t value = level.values[level.at];
    if (!level.room || (value != a && value != b)) continue;
    const size_t before = level.values.size();
    AddAround(level, value == a ? b : a);
    level.room -= std::min(level.room, level.values.size() - before);
  }
}

}  // namespace

void BeginList(uint64_t most_moves) { Begin(Mode::kList, most_moves); }

void BeginSample(uint64_t seed) {
  Begin(Mode::kSample, kSampleTries);
  random_state = seed;
}

void BeginGiven(std::span<const int64_t> values) {
  Begin(Mode::kGiven, 1);
  given.assign(values.begin(), values.end());
}

bool Next() {
  if (has_overflowed || (mode == Mode::kSample && ++tries == kMostTries)) return false;
  // Fewer picks than before mean that a precondition has changed the state.
  live = std::min(live, picked.size());
  while (live && ++levels[live - 1].at == levels[live - 1].values.size()) --live;
  // Bounds are costly, and serve only to fill new levels.
  needs_bounds = has_failed || live < bounded_depth;
  picked.clear();
  has_failed = is_in_precondition = false;
  return live;
}

bool HasOverflowed() { return has_overflowed; }
bool IsWhole() { return is_in_precondition; }
const std::vector<int64_t>& Values() { return picked; }

// The `ext fun` of the generated picks, under the names that rlc gives them.
extern "C" {

void rl_gf_bounds_() { ranges_reset(); }

void rl_gf_path__r_bool(bool* open) {
  *open = needs_bounds && !has_failed;
  if (!*open) return;
  ranges_start_path();
  solving_start_path();
}

void rl_gf_picked__r_bool(bool* all) { *all = is_in_precondition = !has_failed; }

void rl_gf_pick__int64_t_int64_t_r_int64_t(int64_t* value, int64_t* low, int64_t* high) {
  *value = PickWithin({*low, *high});
}

void rl_gf_pick_int__r_int64_t(int64_t* value) { *value = PickWithin(kAnyValue); }

void rl_gf_pick_bounded__int64_t_r_int64_t(int64_t* value, int64_t* slot) {
  *value = PickWithin(kAnyValue, *slot);
}

void rl_gf_pick_bounded_in__int64_t_int64_t_int64_t_r_int64_t(int64_t* value, int64_t* slot,
                                                              int64_t* low, int64_t* high) {
  *value = PickWithin({*low, *high}, *slot);
}

void rl_gf_pick_length__int64_t_r_int64_t(int64_t* length, int64_t* most) {
  if (uint64_t(*most) < kNarrow) {
    *length = PickWithin({0, *most});
  } else {
    *length = PickAmong({0, 1, 2, RandomIn({kShortLength, kNarrow})});
  }
}

void rl_gf_pick_character__r_int64_t(int64_t* character) {
  *character = PickAmong({RandomIn({' ', '~'})});
}

void rl_gf_pick_float__r_double(double* value) {
  const auto bits = [](double real) { return std::bit_cast<int64_t>(real); };
  const double everyday = RandomIn({-4096, 4096}) / 32.0;
  *value =
      std::bit_cast<double>(PickAmong({bits(0), bits(1), bits(-1), bits(0.5), bits(everyday)}));
}

// The linker sends the side's compare tracing through here. The engine sees only that of given
// moves, whose values come from its input.
#define TRACED(name)                                                     \
  void __real___sanitizer_cov_trace_##name(uint64_t a, uint64_t b);      \
  void __wrap___sanitizer_cov_trace_##name(uint64_t a, uint64_t b) {     \
    if (mode == Mode::kGiven) __real___sanitizer_cov_trace_##name(a, b); \
    NoteComparison(a, b);                                                \
  }
TRACED(cmp8)
TRACED(const_cmp8)

// `cases` holds their number, their width, and then each case.
void __real___sanitizer_cov_trace_switch(uint64_t value, uint64_t* cases);
void __wrap___sanitizer_cov_trace_switch(uint64_t value, uint64_t* cases) {
  if (mode == Mode::kGiven) __real___sanitizer_cov_trace_switch(value, cases);
  if (mode != Mode::kSample) return;
  for (const uint64_t each : std::span(cases + 2, cases[0])) NoteComparison(value, each);
}
}

}  // namespace gamefuzz::picks
