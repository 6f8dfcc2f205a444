#include "loading.h"

#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "driver.h"
#include "failures.h"
#include "idle.h"
#include "open_spiel/abseil-cpp/absl/strings/str_split.h"

// Written for each target by program.py.
extern "C" const char gf_game_spec[];    // What LoadGame is given. With no name: the user's game.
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
  bool has_memory = false;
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

// Whether the Game may hold a generator or a cache although it does not say that it samples. A
// seed that it reads only when given one is set to 0, since it would choose its own.
bool MayRememberInputs() {
  const GameType registered = *TypeOf(loaded.parameters);
  const GameParameters read = loaded.game->GetParameters();
  bool is_seeded = false;
  for (const auto& [key, fallback] : registered.parameter_specification) {
    if (!key.ends_with("seed") || !fallback.has_int_value()) continue;
    if (!read.contains(key)) loaded.parameters.emplace(key, 0);
    is_seeded |= loaded.parameters.contains(key);
  }
  // A transform is registered as the most general game that it can be.
  return is_seeded || registered.chance_mode == GameType::ChanceMode::kSampledStochastic;
}

std::string ParameterHint() {
  const std::optional<GameType> type = TypeOf(loaded.parameters);
  if (!type || type->default_loadable) return "";
  std::vector<std::string> keys;
  for (const auto& [key, value] : type->parameter_specification) keys.push_back(key + "=...");
  return absl::StrCat("; it has no default form, so write it as ", type->short_name, "(",
                      absl::StrJoin(keys, ","), ")");
}

std::unique_ptr<open_spiel::State> FirstState() {
  const open_spiel::Game& game = *loaded.game;
  if (game.GetType().dynamics == GameType::Dynamics::kMeanField && game.NumPlayers() > 1) {
    return game.NewInitialStateForPopulation(0);
  }
  return game.NewInitialState();
}

// Many games look at their parameters only when they make their first state. A game is not held
// to a number of players that its own type rules out.
void RequireAccepted() {
  if (const auto failure = FailureOf([] { FirstState(); })) {
    Refuse(absl::StrCat(loaded.spec, " cannot start: ", *failure));
  }
  const GameType& type = loaded.game->GetType();
  const int players = loaded.game->NumPlayers();
  if (type.max_num_players && (players < type.min_num_players || players > type.max_num_players)) {
    Refuse(absl::StrCat(type.short_name, " is not a game for ", players, " players"));
  }
}

// Prints the name, type and value of each parameter, with a zero byte after each of the three.
[[noreturn]] void ListParameters() {
  GameParameters all = loaded.game->GetParameters();
  const GameParameters known = TypeOf(loaded.parameters)->parameter_specification;
  std::cout << '\0';  // The game may have printed something.
  for (const auto& [key, fallback] : known) {
    const GameParameter& value = all.try_emplace(key, fallback).first->second;
    std::cout << key << '\0' << open_spiel::GameParameterTypeToString(value.type()) << '\0'
              << value.ToString() << '\0';
  }
  std::cout.flush();
  std::_Exit(EXIT_SUCCESS);
}

void Load() {
  // See parameters.py for the two variables that are read here.
  const char* variation = std::getenv("GAMEFUZZ_VARIATION");
  loaded.spec = variation ? variation : gf_game_spec;
  if (loaded.spec.empty() || loaded.spec.starts_with('(')) loaded.spec.insert(0, OwnGame());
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
  loaded.has_memory = loaded.sampled || (gf_hunting() && MayRememberInputs());
  if (std::getenv("GAMEFUZZ_LIST_PARAMETERS")) ListParameters();
  if (variation) RequireAccepted();
}

}  // namespace

std::unique_ptr<open_spiel::State> StartGame() {
  ForgetIdleAction();
  ResetFailures();
  if (loaded.has_memory) {
    // The generator lives in the Game, so only a new Game starts it afresh.
    loaded.game = open_spiel::LoadGame(loaded.parameters);
    loaded.checked_draws = 0;
  }
  return FirstState();
}

void Reload() { loaded.game = open_spiel::LoadGame(loaded.parameters); }

bool SamplesItsOwnChance() { return loaded.sampled; }

bool RemembersInputs() { return loaded.has_memory; }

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
