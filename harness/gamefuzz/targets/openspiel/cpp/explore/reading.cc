#include "explore/reading.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "checking.h"
#include "driver.h"
#include "explore.h"
#include "open_spiel/abseil-cpp/absl/container/flat_hash_map.h"
#include "open_spiel/abseil-cpp/absl/strings/ascii.h"

extern "C" [[gnu::weak]] void __asan_init();

namespace gamefuzz {
namespace {

using open_spiel::Game;
using open_spiel::Player;
using open_spiel::State;
using Slots = std::span<int64_t>;

enum { kLegalActions, kReturn, kMover, kFirstOfView };

constexpr int kFailuresPerView = 4;
// A whole number is read as it is, and a fraction in parts of this size.
constexpr float kPartsPerOne = 1024;
constexpr float kLargestValue = 1e6;
// No page is mapped this near to a tensor, so a stray write crashes before it does any harm.
constexpr size_t kGuardBytes = size_t{1} << 26;
constexpr size_t kLeastPlane = 4;
// Every slot that has been given out adds to the cost of each reading.
constexpr size_t kMostTextSlots = 4096;

// This has no branch, so that a loop over a tensor is vectorised. A NaN reads as the least value.
int32_t SlotValue(float value) {
  value = value > -kLargestValue ? value : -kLargestValue;
  value = value < kLargestValue ? value : kLargestValue;
  return static_cast<int32_t>(value) == value ? value : value * kPartsPerOne;
}

absl::Span<float> GuardedTensor(size_t size) {
  const size_t bytes = size * sizeof(float);
  void* const all = mmap(nullptr, bytes + 2 * kGuardBytes, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  SPIEL_CHECK_TRUE(all != MAP_FAILED);
  char* const start = static_cast<char*>(all) + kGuardBytes;
  SPIEL_CHECK_EQ(mprotect(start, bytes, PROT_READ | PROT_WRITE), 0);
  return {reinterpret_cast<float*>(start), size};
}

// The first player's tensor. If it has planes, each plane's sum comes first: on a board, that is
// the number of pieces of one kind. A plane that holds one value throughout is only summed.
class TensorReader {
 public:
  explicit TensorReader(const Game& game) : tensor_(GuardedTensor(game.ObservationTensorSize())) {
    const std::vector<int> shape = game.ObservationTensorShape();
    const bool has_planes = shape.size() > 1 && tensor_.size() >= kLeastPlane * shape[0] &&
                            game.ObservationTensorLayout() == open_spiel::TensorLayout::kCHW;
    planes_ = has_planes ? shape[0] : 0;
  }

  // The end of a tensor that is larger than the slots is left out.
  size_t Read(const State& state, Slots slots) {
    std::ranges::fill(tensor_, 0.0f);
    state.ObservationTensor(0, tensor_);
    const size_t sums = planes_ < slots.size() / 2 ? planes_ : 0;
    const Slots cells = slots.subspan(sums, std::min(tensor_.size(), slots.size() - sums));
    std::transform(tensor_.begin(), tensor_.begin() + cells.size(), cells.begin(), SlotValue);
    for (size_t plane = 0; plane < sums; ++plane) {
      const size_t size = tensor_.size() / planes_, from = std::min(plane * size, cells.size());
      const Slots own = cells.subspan(from, std::min(size, cells.size() - from));
      slots[plane] = std::accumulate(own.begin(), own.end(), int64_t{0});
      if (slots[plane] && std::equal(own.begin() + 1, own.end(), own.begin())) {
        std::ranges::fill(own, 0);
      }
    }
    return sums + cells.size();
  }

 private:
  const absl::Span<float> tensor_;
  size_t planes_;
};

// A text has a slot for the nth number of each line, a flag for each character at each place, and
// a count of each character. Places are counted by line, with a number as one column, so that a
// number or a line that grows shifts little. Slots are given out as they are first needed.
class TextReader {
 public:
  explicit TextReader(const Game&) {}

  size_t Read(const State& state, Slots slots) {
    const std::string text = state.ToString();
    std::fill_n(slots.begin(), slot_of_.size(), 0);
    uint64_t line = 0, column = 0, numbers = 0;
    std::array<int, kCharacters> counts = {};
    for (size_t at = 0; at < text.size(); ++column) {
      const unsigned char first = text[at++];
      if (absl::ascii_isdigit(first)) {
        uint64_t value = first - '0';
        while (absl::ascii_isdigit(text[at])) value = value * 10 + (text[at++] - '0');
        Set(slots, Place(line, numbers++, '0'), value);
      } else if (first == '\n') {
        ++line, column = numbers = 0;
      } else if (first != ' ') {
        Set(slots, Place(line, column, first), 1);
        ++counts[first];
      }
    }
    for (int character = 0; character < kCharacters; ++character) {
      if (counts[character]) Set(slots, Place(kWholeText, 0, character), counts[character]);
    }
    return slot_of_.size();
  }

 private:
  static uint64_t Place(uint64_t line, uint16_t column, uint8_t character) {
    return line << 24 | column << 8 | character;
  }

  static constexpr uint32_t kWholeText = UINT32_MAX;
  static constexpr int kCharacters = 256;

  void Set(Slots slots, uint64_t place, int64_t value) {
    if (const auto known = slot_of_.find(place); known != slot_of_.end()) {
      slots[known->second] = value;
    } else if (const size_t next = slot_of_.size(); next < kMostTextSlots) {
      slots[slot_of_[place] = next] = value;
    }
  }

  absl::flat_hash_map<uint64_t, size_t> slot_of_;
};

template <typename Reader>
size_t ReadWith(const State& state, Slots slots) {
  // Not initialised in place: a failure would leave the guard of a static locked.
  static Reader* reader;
  if (!reader) reader = new Reader(*state.GetGame());
  return reader->Read(state, slots);
}

struct View {
  size_t (*read)(const State&, Slots);
  bool (*is_offered)(const Game&);
  const Check& check;  // The one that makes the same call.
  // Counted apart for final states, since many a game forgets that they can be looked at.
  int failures[2] = {};
};

View views[] = {
    {ReadWith<TensorReader>,
     [](const Game& game) { return game.GetType().provides_observation_tensor; }, kObservation},
    {ReadWith<TextReader>, [](const Game&) { return true; }, kStateString},
};

// A sanitizer's report ends the process, so the search cannot first try to repeat it. It is a true
// finding only if a check makes the same call.
bool IsSafe(const View& view) { return !__asan_init || gf_check_enabled(view.check.number); }

size_t ReadView(const State& state, bool is_over, Slots slots) {
  for (View& view : views) {
    int& failures = view.failures[is_over];
    if (failures >= kFailuresPerView || !IsSafe(view) || !view.is_offered(*state.GetGame())) {
      continue;
    }
    ++failures;  // It stays so after a failure, which is left by a long jump.
    const size_t count = view.read(state, slots);
    --failures;
    return count;
  }
  return 0;
}

}  // namespace

// The fewest actions lead to dead ends and passes, and the extreme returns to the utility bounds.
extern "C" const int gf_key_slots = kReturn + 1;

size_t ReadState(const State& state, Player mover, Choices legal, Slots slots) {
  const bool is_over = mover == open_spiel::kTerminalPlayerId;
  slots[kMover] = is_over ? 0 : mover;
  slots[kLegalActions] = slots[kReturn] = 0;
  for (const auto& actions : legal) slots[kLegalActions] += actions.size();
  if (is_over) {
    const std::vector<double> returns = state.Returns();
    if (!returns.empty()) slots[kReturn] = SlotValue(returns[0]);
  }
  return kFirstOfView + ReadView(state, is_over, slots.subspan(kFirstOfView));
}

}  // namespace gamefuzz
