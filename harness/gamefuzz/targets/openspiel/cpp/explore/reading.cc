#include "explore/reading.h"

#include <sys/mman.h>

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "checking.h"
#include "driver.h"
#include "open_spiel/abseil-cpp/absl/strings/ascii.h"

extern "C" [[gnu::weak]] void __asan_init();

namespace gamefuzz {
namespace {

using open_spiel::Game;
using open_spiel::Player;
using open_spiel::State;
using Slots = std::span<int64_t>;

constexpr int kFailuresPerView = 4;
// A whole number is read as it is, and a fraction in parts of this size.
constexpr float kPartsPerOne = 1024;
constexpr float kLargestValue = 1e6;
// No page is mapped this near to a tensor, so a stray write crashes before it does any harm.
constexpr size_t kGuardBytes = size_t{1} << 26;
constexpr size_t kSlotsPerLine = 48;
// Folds several values into one slot.
constexpr uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;

void Fold(int64_t& slot, uint64_t value) { slot = slot * kOddMultiplier + value; }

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
// the number of pieces of one kind.
class TensorReader {
 public:
  explicit TensorReader(const Game& game) : tensor_(GuardedTensor(game.ObservationTensorSize())) {
    const std::vector<int> shape = game.ObservationTensorShape();
    const bool has_planes =
        shape.size() > 1 && game.ObservationTensorLayout() == open_spiel::TensorLayout::kCHW;
    planes_ = has_planes && !tensor_.empty() ? shape[0] : 0;
  }

  size_t Read(const State& state, Slots slots) {
    std::ranges::fill(tensor_, 0.0f);
    state.ObservationTensor(0, tensor_);
    const size_t sums = planes_ < slots.size() / 2 ? planes_ : 0;
    const Slots cells = slots.subspan(sums, std::min(tensor_.size(), slots.size() - sums));
    std::transform(tensor_.begin(), tensor_.begin() + cells.size(), cells.begin(), SlotValue);
    for (const float value : tensor_.subspan(cells.size())) Fold(cells.back(), SlotValue(value));
    for (size_t plane = 0; plane < sums; ++plane) {
      const size_t size = tensor_.size() / planes_, from = std::min(plane * size, cells.size());
      const Slots own = cells.subspan(from, std::min(size, cells.size() - from));
      slots[plane] = std::accumulate(own.begin(), own.end(), uint64_t{0});
    }
    return sums + cells.size();
  }

 private:
  const absl::Span<float> tensor_;
  size_t planes_;
};

size_t ReadTensor(const State& state, Slots slots) {
  static TensorReader* reader;
  if (!reader) reader = new TensorReader(*state.GetGame());
  return reader->Read(state, slots);
}

// Takes a number or else one character off the text.
uint64_t TakeValue(std::string_view& text) {
  const size_t digits = std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
  uint64_t value = digits ? 0 : static_cast<unsigned char>(text[0]);
  for (const char digit : text.substr(0, digits)) value = value * 10 + (digit - '0');
  text.remove_prefix(std::max<size_t>(digits, 1));
  return value;
}

// Each line has a run of slots, so that a line which grows does not shift the lines after it.
size_t ReadText(const State& state, Slots slots) {
  const std::string whole = state.ToString();
  const size_t lines =
      std::min<size_t>(std::ranges::count(whole, '\n') + 1, slots.size() / kSlotsPerLine);
  std::fill_n(slots.begin(), lines * kSlotsPerLine, 0);
  size_t line = 0, column = 0;
  for (std::string_view text = whole; !text.empty();) {
    if (text[0] == '\n' && line + 1 < lines) {
      text.remove_prefix(1);
      ++line, column = 0;
    } else {
      Fold(slots[line * kSlotsPerLine + std::min(column++, kSlotsPerLine - 1)], TakeValue(text));
    }
  }
  return lines * kSlotsPerLine;
}

struct View {
  size_t (*read)(const State&, Slots);
  bool (*is_offered)(const Game&);
  const Check& check;  // The one that makes the same call.
  // Counted apart for final states, since many a game forgets that they can be looked at.
  int failures[2] = {};
};

View views[] = {
    {ReadTensor, [](const Game& game) { return game.GetType().provides_observation_tensor; },
     kObservation},
    {ReadText, [](const Game&) { return true; }, kStateString},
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

size_t ReadState(const State& state, Player mover, Choices legal, Slots slots) {
  enum { kMover, kLegalActions, kReturn, kFirstOfView };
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
