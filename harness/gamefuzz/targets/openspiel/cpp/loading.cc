#include "loading.h"

#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver.h"
#include "failures.h"
#include "idle.h"
#include "open_spiel/abseil-cpp/absl/strings/str_split.h"

// Written for each target by program.py.
extern "C" const char gf_game_spec[];    // What LoadGame is given. Empty: the user's own game.
extern "C" const char gf_game_stem[];    // The name of the user's file, less its suffix.
extern "C" const char gf_stock_games[];  // The linked games that are not the user's, with commas.

namespace gamefuzz {
namespace {

using open_spiel::GameParameter;
using open_spiel::GameParameters;
using open_spiel::GameType;

// These bound the time and memory that go into checking that a game repeats.
constexpr int kCheckedDrawsPerInput = 8;
constexpr size_t kRememberedStates = 1 << 16;

struct Loaded {
  std::string spec;
  GameParameters parameters;
  std::shared_ptr<const open_spiel::Game> game;
  bool sampled = false;
  int checked_draws = 0;
  std::map<size_t, size_t> state_by_history;
};

// Never destroyed: the game may need statics of other files, which go in an unknown order.
Loaded& loaded = *new Loaded;

[[noreturn]] void Refuse(const std::string& reason) { gf_refuse(reason.c_str()); }

std::string OwnGame() {
  const std::set<std::string> stock = absl::StrSplit(gf_stock_games, ',');
  std::vector<std::string> own;
  for (const std::string& name : open_spiel::RegisteredGames()) {
    if (stock.contains(name)) continue;
    if (name == gf_game_stem) return name;
    own.push_back(name);
  }
  if (own.empty()) Refuse("the file registers no game; add REGISTER_SPIEL_GAME(type, factory)");
  if (own.size() > 1) {
    Refuse(absl::StrCat("the file registers several games (", absl::StrJoin(own, ", "),
                        "); name the file after the one to fuzz"));
  }
  return own.front();
}

std::optional<GameType> TypeOf(const GameParameters& parameters) {
  const auto name = parameters.find("name");
  if (name == parameters.end() || !name->second.has_string_value()) return std::nullopt;
  for (const GameType& type : open_spiel::RegisteredGameTypes()) {
    if (type.short_name == name->second.string_value()) return type;
  }
  return std::nullopt;
}

// In OpenSpiel a seed that defaults to a negative value asks the game to choose one, as tarok
// does from the clock.
GameParameters WithFixedSeeds(GameParameters parameters) {
  for (auto& [key, value] : parameters) {
    if (value.has_game_value()) value = GameParameter(WithFixedSeeds(value.game_value()));
  }
  const std::optional<GameType> type = TypeOf(parameters);
  if (!type || type->chance_mode != GameType::ChanceMode::kSampledStochastic) return parameters;
  for (const auto& [key, fallback] : type->parameter_specification) {
    if (!key.ends_with("seed") || !fallback.has_int_value() || fallback.int_value() >= 0) continue;
    const GameParameter& seed = parameters.try_emplace(key, 0).first->second;
    if (seed.has_int_value() && seed.int_value() < 0) {
      Refuse(absl::StrCat("a negative ", key, " lets ", type->short_name,
                          " choose its own seed, so a finding might not repeat; give 0 or more"));
    }
  }
  return parameters;
}

std::string ParameterHint() {
  const std::optional<GameType> type = TypeOf(loaded.parameters);
  if (!type || type->default_loadable) return "";
  std::vector<std::string> keys;
  for (const auto& [key, value] : type->parameter_specification) keys.push_back(key + "=...");
  return absl::StrCat("; it has no default form, so write it as ", type->short_name, "(",
                      absl::StrJoin(keys, ","), ")");
}

void Load() {
  loaded.spec = *gf_game_spec ? gf_game_spec : OwnGame();
  const std::optional<std::string> failure = FailureOf([] {
    loaded.parameters = WithFixedSeeds(open_spiel::GameParametersFromString(loaded.spec));
    loaded.game = open_spiel::LoadGame(loaded.parameters);
  });
  if (failure) {
    Refuse(absl::StrCat("OpenSpiel cannot load ", loaded.spec, ": ", *failure, ParameterHint()));
  }
  const GameType& type = loaded.game->GetType();
  if (type.action_structs_only) {
    Refuse(loaded.spec + " takes only structured actions, so it has no integer actions to pick");
  }
  loaded.sampled = type.chance_mode == GameType::ChanceMode::kSampledStochastic;
}

}  // namespace

std::unique_ptr<open_spiel::State> StartGame() {
  ForgetIdleAction();
  if (loaded.sampled) {
    // The generator lives in the Game, so only a new Game starts it afresh.
    loaded.game = open_spiel::LoadGame(loaded.parameters);
    loaded.checked_draws = 0;
  }
  const open_spiel::Game& game = *loaded.game;
  if (game.GetType().dynamics == GameType::Dynamics::kMeanField && game.NumPlayers() > 1) {
    return game.NewInitialStateForPopulation(0);
  }
  return game.NewInitialState();
}

void Reload() { loaded.game = open_spiel::LoadGame(loaded.parameters); }

bool SamplesItsOwnChance() { return loaded.sampled; }

void RequireRepeatable(const open_spiel::State& state) {
  if (loaded.checked_draws++ >= kCheckedDrawsPerInput) return;
  const std::hash<std::string> hash;
  const size_t history = hash(state.HistoryString()), outcome = hash(state.ToString());
  const auto earlier = loaded.state_by_history.find(history);
  if (earlier == loaded.state_by_history.end()) {
    if (loaded.state_by_history.size() < kRememberedStates) {
      loaded.state_by_history.emplace(history, outcome);
    }
  } else if (earlier->second != outcome) {
    Refuse(loaded.spec +
           " is not repeatable: loaded afresh, the same moves led to another state; keep its "
           "random generator in the Game, with a fixed seed");
  }
}

}  // namespace gamefuzz

void gf_prepare() {
  // With assertions on, abseil would walk the stack each time a game reads a parameter.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  gamefuzz::ReportFailures();
  gamefuzz::Load();
}
