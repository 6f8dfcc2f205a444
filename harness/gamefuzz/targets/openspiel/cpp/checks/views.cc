// What OpenSpiel promises about each player's view of a state.
#include <algorithm>
#include <cmath>
#include <random>

#include "checks/promises.h"
#include "checks/running.h"

namespace gamefuzz {

using open_spiel::Game;
using open_spiel::GameType;
using open_spiel::Player;
using open_spiel::State;

namespace {

// A tensor is handed over with this many marked values on either side, to catch a stray write.
constexpr size_t kMargin = 256;
constexpr float kMark = -123456.0f;

using TensorWriter = void (State::*)(Player, absl::Span<float>) const;

void CheckTensors(const State& state, TensorWriter write, int size) {
  if (size < 0) Breach(absl::StrCat(activity.call, " has size ", size));
  std::vector<float> padded(size + 2 * kMargin, kMark);
  const absl::Span<float> tensor(padded.data() + kMargin, size);
  for (Player player = 0; player < state.NumPlayers(); ++player) {
    std::ranges::fill(tensor, 0.0f);
    (state.*write)(player, tensor);
    if (std::count(padded.data(), tensor.begin(), kMark) != kMargin ||
        std::count(tensor.end(), tensor.end() + kMargin, kMark) != kMargin) {
      Breach(
          absl::StrCat(activity.call, " writes outside its ", size, " values for player ", player));
    }
    const auto bad =
        std::ranges::find_if(tensor, [](float value) { return !std::isfinite(value); });
    if (bad == tensor.end()) continue;
    Breach(absl::StrCat(activity.call, " is not finite for player ", player, "\nvalue ",
                        bad - tensor.begin(), " is ", *bad));
  }
}

}  // namespace

void CheckObservations(const State& state, const Game& game) {
  if (game.GetType().provides_observation_string) {
    Calling("ObservationString()");
    for (Player player = 0; player < state.NumPlayers(); ++player) state.ObservationString(player);
  }
  if (game.GetType().provides_observation_tensor) {
    Calling("ObservationTensor()");
    CheckTensors(state, &State::ObservationTensor, game.ObservationTensorSize());
  }
}

void CheckInformationStates(const State& state, const Game& game) {
  if (game.GetType().provides_information_state_string) {
    Calling("InformationStateString()");
    for (Player player = 0; player < state.NumPlayers(); ++player) {
      state.InformationStateString(player);
    }
  }
  if (game.GetType().provides_information_state_tensor) {
    Calling("InformationStateTensor()");
    CheckTensors(state, &State::InformationStateTensor, game.InformationStateTensorSize());
  }
}

void CheckResampling(const State& state) {
  // The state alone decides the draws, so a failure repeats.
  std::minstd_rand random(state.FullHistory().size() + 1);
  random.discard(2);  // The first numbers from a small seed are all near 0.
  const auto draw = [&] { return random() / (std::minstd_rand::max() + 1.0); };
  for (Player player = 0; player < state.NumPlayers(); ++player) {
    std::string seen;
    if (FailureOf([&] { seen = state.InformationStateString(player); })) throw NotOffered();
    Calling("ResampleFromInfostate()");
    const std::unique_ptr<State> other = state.ResampleFromInfostate(player, draw);
    if (!other) throw NotOffered();
    if (other->CurrentPlayer() != state.CurrentPlayer()) {
      Breach(absl::StrCat("resampled for player ", player, ", CurrentPlayer() differs"));
    }
    Calling("InformationStateString()");
    const std::string found = other->InformationStateString(player);
    if (found == seen) continue;
    Breach(absl::StrCat("resampled for player ", player,
                        ", InformationStateString() differs\nexpected: ", seen,
                        "\nfound: ", found));
  }
}

}  // namespace gamefuzz
