#include "rulebook_side.h"

#include <algorithm>

#include "driver.h"
#include "gamefuzz.h"
#include "rulebook_picks.h"
#include "rulebook_text.h"

// The RL functions that rulebook.py generates. The last three exist only if the game has the hook.
extern "C" {
struct Frame {
  void* game;
};
void rl_gf_start__GfFrame(Frame*);
void rl_gf_drop__GfFrame(Frame*);
void rl_gf_resume_point__GfFrame_r_int64_t(int64_t*, Frame*);
void rl_gf_try__GfFrame_int64_t(Frame*, int64_t* statement);
[[gnu::weak]] void rl_gf_players__GfFrame_r_int64_t(int64_t*, Frame*);
[[gnu::weak]] void rl_gf_player__GfFrame_r_int64_t(int64_t*, Frame*);
[[gnu::weak]] void rl_gf_return__GfFrame_int64_t_r_double(double*, Frame*, int64_t* player);
}

namespace gamefuzz {
namespace {

// A mapping cannot be read backwards, so a sample serves a mapped action less well.
constexpr uint64_t kMostHurried = 64, kMostListed = 4096, kMostMapped = 1 << 16;
constexpr int64_t kOver = -1;  // The resume point of a game that has ended.

// The try that is running.
struct {
  const Statement* statement;
  bool applies, is_legal, is_in_mapping;
  std::vector<std::string> holes;
} attempt;

bool Try(int64_t statement, Frame& frame, bool applies = false) {
  attempt.statement = &gf_statements[statement];
  attempt.applies = applies;
  attempt.is_legal = false;
  attempt.holes.clear();
  rl_gf_try__GfFrame_int64_t(&frame, &statement);
  attempt.statement = nullptr;
  attempt.is_in_mapping = false;
  return attempt.is_legal;
}

std::vector<std::string> MappedSteps(const char* text) {
  std::vector<std::string> steps(1);
  for (auto hole = attempt.holes.begin(); *text; ++text) {
    if (*text == STEP_END) {
      steps.emplace_back();
    } else if (*text == HOLE) {
      steps.back() += *hole++;
    } else {
      steps.back() += *text;
    }
  }
  return steps;
}

class Copy : public RuleBookSide {
 public:
  void Start() override {
    // A game that was abandoned in the middle of a move may not be safe to destroy.
    if (frame_.game && !attempt.statement) rl_gf_drop__GfFrame(&frame_);
    frame_.game = nullptr;
    attempt = {};
    step_ = 0;
    Frame started;
    rl_gf_start__GfFrame(&started);
    frame_ = started;
  }

  bool IsOver() override { return ResumePoint() == kOver; }
  bool IsInMove() override { return step_; }

  std::optional<int64_t> Players() override { return Hook(rl_gf_players__GfFrame_r_int64_t); }

  std::optional<double> Return(int64_t player) override {
    if (!rl_gf_return__GfFrame_int64_t_r_double) return std::nullopt;
    double value;
    rl_gf_return__GfFrame_int64_t_r_double(&value, &frame_, &player);
    return value;
  }

  const std::vector<Turn>& List(std::optional<uint64_t> seed) override {
    if (step_) return turns_;
    Shorten(0);
    values_.clear();
    turn_.is_sample = hides_moves_ = false;
    turn_.player = Hook(rl_gf_player__GfFrame_r_int64_t);
    const int64_t point = ResumePoint();
    for (int statement = 0; statement < gf_statement_count; ++statement) {
      if (gf_statements[statement].resume_point == point) ListStatement(statement, seed);
    }
    return turns_;
  }

  std::string Text(size_t, size_t position, Spelling spelling) override {
    const Move& move = moves_[position];
    if (!move.steps.empty() && spelling != Spelling::kShown) return move.steps[step_];
    const bool labels = spelling != Spelling::kName;
    std::string text = WriteMove(gf_statements[move.statement], ValuesOf(move).data(), labels);
    if (spelling != Spelling::kShown) return text;
    return "`" + text + (move.steps.empty() ? "`" : "` (as `" + move.steps[step_] + "`)");
  }

  size_t Find(const std::string& name) override {
    const int64_t point = ResumePoint();
    for (int number = 0; number < gf_statement_count && !step_; ++number) {
      const Statement& statement = gf_statements[number];
      if (statement.resume_point != point || statement.steps) continue;
      if (const auto values = ReadMove(statement, name)) {
        picks::BeginGiven(*values);
        if (Try(number, frame_)) return Add(number, true);
      }
    }
    return hides_moves_ ? kUnknown : kRefused;
  }

  size_t Locate(int64_t statement, std::span<const int64_t> values, bool is_legal) override {
    if (!is_legal && gf_statements[statement].steps) return kUnknown;
    for (size_t position = 0; is_legal && position < moves_.size(); ++position) {
      const Move& move = moves_[position];
      if (move.statement != statement || !std::ranges::equal(ValuesOf(move), values)) continue;
      return turn_.legal[position] ? position : kUnknown;
    }
    picks::BeginGiven(values);
    return Try(statement, frame_) == is_legal ? Add(statement, is_legal) : kUnknown;
  }

  void Play(size_t position) override {
    std::swap(moves_[0], moves_[position]);
    const Move chosen = moves_[0];
    if (!chosen.steps.empty()) KeepThoseLike(chosen);
    if (++step_ < chosen.steps.size()) return;
    step_ = 0;
    picks::BeginGiven(ValuesOf(chosen));
    Try(chosen.statement, frame_, true);
  }

 private:
  struct Move {
    int64_t statement;
    size_t first, count;  // Its part of `values_`.
    std::vector<std::string> steps;
  };

  std::span<const int64_t> ValuesOf(const Move& move) const {
    return std::span(values_).subspan(move.first, move.count);
  }

  std::optional<int64_t> Hook(void (*function)(int64_t*, Frame*)) {
    if (!function) return std::nullopt;
    int64_t value;
    function(&value, &frame_);
    return value;
  }

  int64_t ResumePoint() { return *Hook(rl_gf_resume_point__GfFrame_r_int64_t); }

  void Shorten(size_t count) {
    moves_.resize(count);
    turn_.legal.resize(count);
  }

  // Adds the move that was just tried.
  size_t Add(int64_t statement, bool is_legal) {
    const std::vector<int64_t>& values = picks::Values();
    moves_.push_back({statement, values_.size(), values.size(), {}});
    values_.insert(values_.end(), values.begin(), values.end());
    if (const char* text = gf_statements[statement].steps) moves_.back().steps = MappedSteps(text);
    turn_.legal.push_back(is_legal);
    return moves_.size() - 1;
  }

  void ListStatement(int statement, std::optional<uint64_t> seed) {
    const bool is_mapped = gf_statements[statement].steps;
    const size_t before = moves_.size();
    picks::BeginList(is_mapped ? kMostMapped : seed ? kMostListed : kMostHurried);
    do {
      if (Try(statement, frame_)) Add(statement, true);
    } while (picks::Next());
    if (!picks::HasOverflowed()) return;

    Shorten(before);
    turn_.is_sample = true;
    if (!seed && !is_mapped) return;
    picks::BeginSample(seed.value_or(0));
    do {
      const bool is_legal = Try(statement, frame_);
      if (is_legal || (picks::IsWhole() && !is_mapped)) Add(statement, is_legal);
    } while (picks::Next());
    if (!is_mapped) return;
    hides_moves_ = true;
    gf_warn((std::string("the mapped action ") + gf_statements[statement].name +
             " has too many arguments to list, so a move that only the opposite game accepts "
             "goes unnoticed there")
                .c_str());
  }

  // Keeps the moves that share the chosen one's steps so far.
  void KeepThoseLike(const Move& chosen) {
    const bool ends = step_ + 1 == chosen.steps.size();
    std::erase_if(moves_, [&](const Move& move) {
      if (move.steps.empty() || move.steps[step_] != chosen.steps[step_]) return true;
      if (ends == (step_ + 1 == move.steps.size())) return false;
      gf_refuse(("the mapping is ambiguous: `" + move.steps[step_] +
                 "` ends one legal move and goes on in another")
                    .c_str());
    });
    turn_.legal.assign(moves_.size(), true);
    turn_.player.reset();
  }

  Frame frame_{};
  std::vector<Turn> turns_{1};
  Turn& turn_ = turns_[0];
  std::vector<Move> moves_;
  std::vector<int64_t> values_;
  size_t step_ = 0;           // Within a move that the mapping splits.
  bool hides_moves_ = false;  // A mapped action is only sampled.
};

}  // namespace

// The `ext fun` that the game and the generated code call.
extern "C" {

void rl_gf_legal__r_bool(bool* applies) {
  attempt.is_legal = true;
  *applies = attempt.applies;
  attempt.is_in_mapping = !attempt.applies;
}

void rl_gf_put__int64_t(int64_t* value) { attempt.holes.push_back(std::to_string(*value)); }
void rl_gf_put__strlit(char** text) { attempt.holes.push_back(*text); }

void rl_gf_put_argument__int64_t(int64_t* position) {
  attempt.holes.push_back(WriteArgument(*attempt.statement, picks::Values().data(), *position));
}

void gf_rulebook_abort(const char* message) {
  if (!attempt.statement || attempt.applies || !picks::IsWhole()) gf_failed_assertion(message);
  const std::string move = WriteMove(*attempt.statement, picks::Values().data(), true);
  if (attempt.is_in_mapping) {
    const std::string cause = message;
    const size_t words = cause.find("error: ");
    gf_refuse(
        ("the mapping fails on `" + move + "`: " + cause.substr(words == cause.npos ? 0 : words))
            .c_str());
  }
  gf_failed_assertion((message + ("\nwhile checking whether `" + move + "` is legal")).c_str());
}

void rl_gf_cannot_start_() {
  gf_refuse("the arguments given to the entry action break its precondition");
}

void rl_bug_depth__r_int64_t(int64_t* depth) { *depth = bug_depth(); }
void rl_planted_bug_() { planted_bug(); }
void rl_planted_bug__int64_t(const int64_t* id) { planted_bug(*id); }

// A side is silent, or a finding's output would hold each line three times.
void rl_print_string__String(void*) {}
void rl_print_string_lit__strlit(void*) {}
}

}  // namespace gamefuzz

gamefuzz::Side* gf_side() { return new gamefuzz::Copy; }
