#include "lockstep.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "driver.h"

// Written for each target by linking.py.
extern "C" const char gf_game_label[], gf_other_label[];
extern "C" const bool gf_across_frameworks;

namespace gamefuzz::lockstep {
namespace {

using std::string;

constexpr double kTolerance = 1e-9;  // Two versions may add the same numbers in another order.
constexpr size_t kShownMoves = 6;
// While fuzzing, long lists and samples are made for one state in this many. A replay makes all.
constexpr uint64_t kThoroughOneIn = 16;

struct Party {
  // While one of these lives, a failure is put down to the party.
  struct Call {
    Side* side;
    Side* operator->() const { return side; }
    ~Call() { gf_in_other(false); }
  };
  Call operator->() const {
    gf_in_other(is_other);
    return {side};
  }

  const char* label;
  bool is_other;
  Side* side = nullptr;
  const std::vector<Turn>* turns = nullptr;
  std::vector<size_t> partners = {};  // For each move of the turn last paired, the opposite one.
};

Party game{gf_game_label, false}, other{gf_other_label, true};
bool is_in_step, is_first_step;
uint64_t history;  // A hash of the moves so far, so that the same moves lead to the same samples.
std::optional<std::pair<size_t, size_t>> proposed;

Party& Opposite(const Party& party) { return party.is_other ? game : other; }

// The headline holds no detail of the position, so that it is the same wherever one bug shows.
[[noreturn]] void Diverge(const string& headline, const string& details) {
  gf_diverged((headline + "\n" + details).c_str());
}

[[noreturn]] void DivergeIn(const string& what, const string& ours, const string& theirs) {
  Diverge(what + " between " + game.label + " and " + other.label,
          ours + " in " + game.label + ", " + theirs + " in " + other.label);
}

string Number(double value) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

bool AreClose(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
  return std::abs(a - b) <= kTolerance * std::max({1.0, std::abs(a), std::abs(b)});
}

string Offers(Party& party, size_t turn) {
  const Turn& listed = (*party.turns)[turn];
  string offers;
  size_t count = 0;
  for (size_t move = 0; move < listed.legal.size(); ++move) {
    if (!listed.legal[move] || ++count > kShownMoves) continue;
    offers += (count > 1 ? ", " : "") + party->Text(turn, move, Spelling::kShown);
  }
  if (listed.is_sample) {
    offers += count ? " and more" : "more moves than can be listed";
  } else if (count > kShownMoves) {
    offers += " and " + std::to_string(count - kShownMoves) + " more";
  }
  return string(party.label) + " offers " + (offers.empty() ? "no move" : offers);
}

[[noreturn]] void LegalOnlyIn(Party& party, size_t turn, size_t move) {
  Party& opposite = Opposite(party);
  string details = "the move is " + party->Text(turn, move, Spelling::kShown);
  if (!(*opposite.turns)[turn].is_sample) details += "\n" + Offers(opposite, turn);
  Diverge(string("a move is legal in ") + party.label + " but not in " + opposite.label, details);
}

// Pairing.

string Key(Party& party, size_t turn, size_t move, std::initializer_list<Spelling> spellings) {
  string key;
  for (const Spelling spelling : spellings) key += party->Text(turn, move, spelling);
  return key;
}

// Pairs the legal moves that are spelled alike and still lack a partner. Between two OpenSpiel
// games a move has one partner. Otherwise a name may stand for several, such as cards of one rank.
void Link(size_t turn, std::initializer_list<Spelling> ours,
          std::initializer_list<Spelling> theirs) {
  const Turn &own = (*game.turns)[turn], &opposite = (*other.turns)[turn];
  if (!std::ranges::count(game.partners, kUnknown)) return;
  const bool is_exclusive = !own.actions.empty() && !opposite.actions.empty();
  std::unordered_map<string, std::vector<size_t>> by_key;
  for (size_t move = opposite.legal.size(); move--;) {
    if (!opposite.legal[move] || (is_exclusive && other.partners[move] != kUnknown)) continue;
    by_key[Key(other, turn, move, theirs)].push_back(move);
  }
  by_key.erase("");
  for (size_t move = 0; move < own.legal.size(); ++move) {
    if (!own.legal[move] || game.partners[move] != kUnknown) continue;
    const auto found = by_key.find(Key(game, turn, move, ours));
    if (found == by_key.end() || found->second.empty()) continue;
    std::vector<size_t>& alike = found->second;
    game.partners[move] = alike.back();
    if (is_exclusive) {
      other.partners[alike.back()] = move;
      alike.pop_back();
    } else if (other.partners[alike.back()] == kUnknown) {
      for (const size_t each : alike) other.partners[each] = move;
    }
  }
}

size_t FindInOpposite(Party& party, size_t turn, size_t move) {
  if (!(*Opposite(party).turns)[turn].is_sample) return kRefused;
  const string name = party->Text(turn, move, Spelling::kName);
  return Opposite(party)->Find(name);
}

// Asks the opposite side about a move that has no partner in its list.
size_t Ask(Party& party, size_t turn, size_t move) {
  const size_t answer = FindInOpposite(party, turn, move);
  const bool is_legal = (*party.turns)[turn].legal[move];
  if (is_legal && answer == kRefused) LegalOnlyIn(party, turn, move);
  if (!is_legal && answer < kUnknown) LegalOnlyIn(Opposite(party), turn, answer);
  return answer;
}

// Games of two frameworks that share no first move are spelled differently, which is no finding.
void RequireCommonLanguage() {
  for (Party* party : {&game, &other}) {
    if (party->partners.empty() && !(*party->turns)[0].is_sample) return;
    for (size_t move = 0; move < party->partners.size(); ++move) {
      if (party->partners[move] != kUnknown || FindInOpposite(*party, 0, move) != kRefused) return;
    }
  }
  const string ours = Offers(game, 0), theirs = Offers(other, 0);
  gf_refuse(("the two games have no first move in common, so they need a --mapping from the RL "
             "moves to OpenSpiel's, or another one:\n  " +
             ours + "\n  " + theirs)
                .c_str());
}

void Pair(size_t turn) {
  using enum Spelling;
  for (Party* party : {&game, &other}) {
    party->partners.assign((*party->turns)[turn].legal.size(), kUnknown);
  }
  if (!(*game.turns)[turn].actions.empty() && !(*other.turns)[turn].actions.empty()) {
    Link(turn, {kName, kAlias}, {kName, kAlias});
    Link(turn, {kName}, {kName});
    Link(turn, {kAlias}, {kAlias});
  } else {
    Link(turn, {kName}, {kName});
    Link(turn, {kName}, {kAlias});
    Link(turn, {kAlias}, {kName});
  }
  if (is_first_step && gf_across_frameworks && !turn) RequireCommonLanguage();
  for (Party* party : {&game, &other}) {
    for (size_t move = 0; move < party->partners.size(); ++move) {
      if (party->partners[move] == kUnknown) party->partners[move] = Ask(*party, turn, move);
    }
  }
}

// Comparing.

// The usual case, which needs no pairing: the same moves in the same order.
bool AreListedAlike(size_t turn) {
  const Turn &ours = (*game.turns)[turn], &theirs = (*other.turns)[turn];
  if (ours.is_sample != theirs.is_sample) return false;
  if (ours.legal != theirs.legal || ours.actions != theirs.actions) return false;
  if (!ours.actions.empty()) return std::ranges::equal(ours.chances, theirs.chances, AreClose);
  for (size_t move = 0; move < ours.legal.size(); ++move) {
    const string name = game->Text(turn, move, Spelling::kName);
    if (name != other->Text(turn, move, Spelling::kName)) return false;
  }
  return true;
}

string Mover(int64_t player) {
  return player == kChancePlayer ? "chance moves" : "player " + std::to_string(player) + " moves";
}

void CompareTurn(size_t turn) {
  const Turn &ours = (*game.turns)[turn], &theirs = (*other.turns)[turn];
  if (ours.player && theirs.player && ours.player != theirs.player) {
    DivergeIn("the player to move differs", Mover(*ours.player), Mover(*theirs.player));
  }
  game.partners.clear();
  if (AreListedAlike(turn)) return;
  Pair(turn);
  for (size_t move = 0; move < ours.chances.size() && !theirs.chances.empty(); ++move) {
    const double own = ours.chances[move], opposite = theirs.chances[game.partners[move]];
    if (AreClose(own, opposite)) continue;
    const string shown = game->Text(turn, move, Spelling::kShown);
    DivergeIn("the chances differ", shown + " has probability " + Number(own), Number(opposite));
  }
}

std::optional<std::vector<double>> Returns(Party& party, int64_t players) {
  std::vector<double> returns;
  for (int64_t player = 0; player < players; ++player) {
    const std::optional<double> value = party->Return(player);
    if (!value) return std::nullopt;
    returns.push_back(*value);
  }
  return returns;
}

string Listed(const std::vector<double>& values) {
  string text;
  for (const double value : values) text += (text.empty() ? "" : ", ") + Number(value);
  return "[" + text + "]";
}

void CompareReturns() {
  const std::optional<int64_t> own = game->Players(), opposite = other->Players();
  const auto ours = Returns(game, own.value_or(opposite.value_or(1)));
  const auto theirs = Returns(other, opposite.value_or(own.value_or(1)));
  if (ours && theirs && !std::ranges::equal(*ours, *theirs, AreClose)) {
    DivergeIn("the returns differ", Listed(*ours), Listed(*theirs));
  }
  if (ours.has_value() != theirs.has_value()) {
    const string label = ours ? other.label : game.label;
    gf_warn(("the returns are not compared, since " + label + " has no `score`").c_str());
  }
}

void Compare() {
  const bool is_over = game->IsOver(), is_other_over = other->IsOver();
  if (is_over && is_other_over) {
    Leave();
    return CompareReturns();
  }
  if (is_over || is_other_over) {
    Party& going = is_over ? other : game;
    going.turns = &going->List(history);
    const string details = Offers(going, 0);
    Diverge(string("the game is over in ") + Opposite(going).label + " but not in " + going.label,
            details);
  }
  const auto seed = gf_sampled(kThoroughOneIn) ? std::optional(history) : std::nullopt;
  game.turns = &game->List(seed);
  other.turns = &other->List(seed);
  // The first turn comes last, so that its partners are at hand for the move.
  for (size_t turn = std::min(game.turns->size(), other.turns->size()); turn--;) CompareTurn(turn);
}

size_t PartnerOf(size_t move, const string& name) {
  if (move < game.partners.size()) return game.partners[move];
  const Turn& theirs = (*other.turns)[0];
  if (move < theirs.legal.size() && theirs.legal[move] &&
      name == other->Text(0, move, Spelling::kName)) {
    return move;
  }
  if (theirs.is_sample) return Ask(game, 0, move);
  Pair(0);
  return game.partners[move];
}

}  // namespace

void Start(Side& side) {
  if (gf_wants_state()) return;  // The harness wants to see the game past any difference.
  game.side = &side;
  gf_in_other(true);
  if (!other.side) other.side = gf_other_side();
  is_in_step = is_first_step = true;
  history = 0;
  proposed.reset();
  game->Start();
  other->Start();
  Compare();
}

void Propose(size_t move) {
  const string name = game->Text(0, move, Spelling::kName);
  const size_t partner = PartnerOf(move, name);
  if (partner == kUnknown) return Leave();
  proposed = {move, partner};
  history = std::hash<string>()(name) + history * 31;
}

void Settle() {
  if (!proposed) return;
  const auto [move, partner] = *proposed;
  proposed.reset();
  is_first_step = false;
  game->Play(move);
  other->Play(partner);
  Compare();
}

void Refuse(size_t move) {
  if ((*other.turns)[0].is_sample) Ask(game, 0, move);
}

Moment Save() { return {other.side->Fork(), game.partners, history, is_in_step, is_first_step}; }

void Resume(Moment moment) {
  delete std::exchange(other.side, moment.other.release());
  other.turns = other.side->Listed();
  game.partners = std::move(moment.partners);
  history = moment.history;
  is_in_step = moment.is_in_step;
  is_first_step = moment.is_first_step;
  proposed.reset();
}

bool IsInStep() { return is_in_step; }

void Leave() {
  is_in_step = false;
  proposed.reset();
}

}  // namespace gamefuzz::lockstep
