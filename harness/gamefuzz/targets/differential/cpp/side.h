// One of the two implementations that are played in step, whatever its framework.
//
// A side is a series of steps. A step is usually a move, but each player's part of a simultaneous
// move is a step of its own, and so is each part of a move that a mapping splits.
#ifndef GAMEFUZZ_SIDE_H_
#define GAMEFUZZ_SIDE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gamefuzz {

// What one player may do in a step. A move is known by its position in `legal`.
struct Turn {
  std::optional<int64_t> player;
  // A sample also holds moves that are not legal, since the other side may accept them.
  std::vector<char> legal;
  bool is_sample = false;
  // Only in OpenSpiel: each move's action, and at a chance node its probability.
  std::vector<int64_t> actions;
  std::vector<double> chances;
};

enum class Spelling {
  kName,   // What ActionToString gives, a mapping's text, or an RL move as `take 3`.
  kAlias,  // An action as `[7]`, or an RL move as `take {n: 3}`.
  kShown,  // For a message.
};

// What Side::Find gives in place of a position.
constexpr size_t kRefused = SIZE_MAX, kUnknown = SIZE_MAX - 1;

class Side {
 public:
  virtual ~Side() = default;

  virtual void Start() = 0;
  virtual bool IsOver() = 0;

  // These give nothing if the game does not say.
  virtual std::optional<int64_t> Players() = 0;
  virtual std::optional<double> Return(int64_t player) = 0;

  // Lists the next step, and any later ones that are known already. The result is never empty, and
  // lasts until the next Play. The seed decides a sample. Without one the side is in a hurry, and
  // may give an empty sample in place of a long list.
  virtual const std::vector<Turn>& List(std::optional<uint64_t> seed) = 0;
  virtual std::string Text(size_t turn, size_t move, Spelling spelling) = 0;

  // For a side whose first turn is a sample: adds the move with this name to it, if it is legal.
  virtual size_t Find(const std::string& /*name*/) { return kRefused; }

  // Plays a move of the first turn.
  virtual void Play(size_t move) = 0;

  // A side that goes on by itself from this step, or null if the framework makes none.
  virtual std::unique_ptr<Side> Fork() const { return nullptr; }
  // For a side that forks: what List gave last.
  virtual const std::vector<Turn>* Listed() const { return nullptr; }
};

constexpr int64_t kChancePlayer = -1;

}  // namespace gamefuzz

// Each framework defines `gf_side`. The build renames it to say which side it is.
extern "C" {
gamefuzz::Side* gf_side();
gamefuzz::Side* gf_other_side();
}

#endif
