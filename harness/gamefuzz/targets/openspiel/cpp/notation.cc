#include "notation.h"

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "driver.h"
#include "failures.h"
#include "open_spiel/abseil-cpp/absl/strings/ascii.h"
#include "open_spiel/abseil-cpp/absl/strings/numbers.h"
#include "open_spiel/abseil-cpp/absl/strings/str_split.h"
#include "open_spiel/abseil-cpp/absl/strings/strip.h"

namespace gamefuzz {
namespace {

using open_spiel::Action;
using open_spiel::Player;
using open_spiel::State;
using Actions = std::vector<Action>;

constexpr std::string_view kChance = "chance:";
constexpr std::string_view kIdle = "-";

// The length of the first character if it is valid UTF-8 and safe inside a line. Otherwise 0.
size_t PrintableLength(std::string_view text) {
  const unsigned char first = text[0];
  if (first < 0x80) return absl::ascii_isprint(first) && first != '|';
  const size_t length = first >= 0xF8 ? 0 : first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
  if (first < 0xC0 || length == 0 || length > text.size()) return 0;
  char32_t point = first & (0x7F >> length);
  for (const unsigned char next : text.substr(1, length - 1)) {
    if (next >> 6 != 2) return 0;
    point = point << 6 | (next & 0x3F);
  }
  const char32_t least = length == 2 ? 0xA1 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = point >= 0xD800 && point < 0xE000;
  const bool line_break = point == 0x2028 || point == 0x2029;
  return point < least || point > 0x10FFFF || surrogate || line_break ? 0 : length;
}

std::string Escaped(std::string_view text) {
  std::string line;
  for (text = absl::StripAsciiWhitespace(text); !text.empty();) {
    const size_t length = PrintableLength(text);
    if (length) {
      line += text.substr(0, length);
    } else if (text[0] == '\n') {
      line += "\\n";
    } else {
      absl::StrAppend(&line, "\\x", absl::Hex(static_cast<uint8_t>(text[0]), absl::kZeroPad2));
    }
    text.remove_prefix(length ? length : 1);
  }
  return line;
}

// Empty if the game cannot name the action: writing a move down must not change how a game ends.
std::string NameOf(const State& state, Player player, Action action) {
  std::string name;
  FailureOf([&] { name = state.ActionToString(player, action); });
  return Escaped(name);
}

std::string Part(const State& state, Player player, const Actions& legal, Action action) {
  if (legal.empty()) return std::string(kIdle);
  // The moves of a batch go by their numbers, so that naming them adds nothing to their coverage.
  static const bool has_names = !std::getenv("GAMEFUZZ_BATCH");
  // A game may crash when asked about an action that it did not offer.
  const std::string name =
      has_names && absl::c_linear_search(legal, action) ? NameOf(state, player, action) : "";
  return absl::StrCat(name, name.empty() ? "[" : " [", action, "]");
}

// Takes a trailing `[number]` off the text.
std::optional<Action> TakeNumber(std::string_view& text) {
  const size_t open = text.rfind('[');
  Action number;
  if (open == text.npos || !text.ends_with(']') ||
      !absl::SimpleAtoi(text.substr(open + 1, text.size() - open - 2), &number)) {
    return std::nullopt;
  }
  text = absl::StripAsciiWhitespace(text.substr(0, open));
  return number;
}

std::optional<Action> Find(const State& state, Player player, const Actions& legal,
                           std::string_view part) {
  part = absl::StripAsciiWhitespace(part);
  std::string_view name = part;
  const std::optional<Action> number = TakeNumber(name);
  if (number && absl::c_linear_search(legal, *number) &&
      (name.empty() || name == NameOf(state, player, *number))) {
    return number;
  }
  std::optional<Action> found;
  for (const Action action : legal) {
    const std::string candidate = NameOf(state, player, action);
    if (candidate.empty() || (candidate != name && candidate != part)) continue;
    if (found) return std::nullopt;
    found = action;
  }
  return found;
}

bool Reject(const char* line) {
  if (gf_tracing()) gf_describe(line);
  return false;
}

}  // namespace

void WriteMove(const State& state, const Actions& legal, Action action) {
  const std::string part = Part(state, state.CurrentPlayer(), legal, action);
  gf_describe((state.IsChanceNode() ? absl::StrCat(kChance, " ", part) : part).c_str());
}

void WriteJointMove(const State& state, const std::vector<Actions>& legal, const Actions& joint) {
  std::vector<std::string> parts;
  for (size_t player = 0; player < legal.size(); ++player) {
    parts.push_back(Part(state, player, legal[player], joint[player]));
  }
  gf_describe(absl::StrJoin(parts, " | ").c_str());
}

bool ReadMove(const State& state, const Actions& legal, const char* line, Action& action) {
  std::string_view part = absl::StripAsciiWhitespace(line);
  if (state.IsChanceNode() && !absl::ConsumePrefix(&part, kChance)) return Reject(line);
  const std::optional<Action> found = Find(state, state.CurrentPlayer(), legal, part);
  if (!found) return Reject(line);
  action = *found;
  if (gf_tracing()) WriteMove(state, legal, action);
  return true;
}

bool ReadJointMove(const State& state, const std::vector<Actions>& legal, const char* line,
                   Actions& joint) {
  const std::vector<std::string_view> parts = absl::StrSplit(line, '|');
  if (parts.size() != legal.size()) return Reject(line);
  for (size_t player = 0; player < legal.size(); ++player) {
    if (legal[player].empty() && absl::StripAsciiWhitespace(parts[player]) == kIdle) continue;
    const std::optional<Action> found = Find(state, player, legal[player], parts[player]);
    if (!found) return Reject(line);
    joint[player] = *found;
  }
  if (gf_tracing()) WriteJointMove(state, legal, joint);
  return true;
}

}  // namespace gamefuzz
