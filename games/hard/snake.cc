// The OpenSpiel twin of snake.rl, which describes the game and its bug.
#include <array>
#include <string>

#include "gamefuzz.h"
#include "hard_game.h"

namespace open_spiel {
namespace {

// An action is a heading: north, east, south or west.
struct Snake {
  static constexpr int kSide = 10, kSquares = kSide * kSide, kLongest = 40;
  static constexpr int kAcross[] = {0, 1, 0, -1}, kDown[] = {-1, 0, 1, 0};

  static constexpr char kName[] = "snake";
  static constexpr int kActions = 4, kMostMoves = 1000, kPlayers = 1;

  static std::string Name(int direction) { return absl::StrCat("slither {dir: ", direction, "}"); }

  Snake() {
    for (const int square : {41, 42, 43}) PushHead(square);
  }

  bool Allows(int direction) const { return direction != (heading + 2) % kActions; }

  void Play(int direction) {
    heading = direction;
    ++steps;
    const int x = Head() % kSide + kAcross[heading], y = Head() / kSide + kDown[heading];
    const bool is_inside = x >= 0 && x < kSide && y >= 0 && y < kSide;
    const int square = is_inside ? kSide * y + x : -1;
    if (square != apple) PopTail();
    is_dead = !is_inside || covers[square];
    if (is_dead) return;
    PushHead(square);
    if (length == kLongest) planted_bug();
    // This visits every square before it repeats one.
    while (covers[apple]) apple = (21 * apple + 37) % kSquares;
  }

  bool IsOver() const { return is_dead || steps == kMostMoves; }

  std::string Text() const {
    std::string text = absl::StrCat("length ", length, ", step ", steps);
    for (int square = 0; square < kSquares; ++square) {
      if (square % kSide == 0) text += '\n';
      text += square == Head() ? "^>v<"[heading] : covers[square] ? 'o' : ".*"[square == apple];
    }
    return text;
  }

  int Head() const { return body[(first + length - 1) % kLongest]; }

  void PushHead(int square) {
    body[(first + length++) % kLongest] = square;
    covers[square] = true;
  }

  void PopTail() {
    covers[body[first]] = false;
    first = (first + 1) % kLongest;
    --length;
  }

  // A ring of squares. The tail is at `first`, and the head is `length - 1` places further on.
  std::array<int, kLongest> body = {};
  std::array<bool, kSquares> covers = {};
  int first = 0, length = 0, heading = 1, apple = 47, steps = 0;
  bool is_dead = false;
};

REGISTER_SPIEL_GAME(HardGame<Snake>::Type(), HardGame<Snake>::Make)

}  // namespace
}  // namespace open_spiel
