#include "checks/running.h"

#include "open_spiel/abseil-cpp/absl/strings/match.h"
#include "open_spiel/abseil-cpp/absl/strings/str_cat.h"

namespace gamefuzz {
namespace {

constexpr const char* kWordsForAMissingFeature[] = {
    "not implemented", "unimplemented", "not overridden", "not supported", "unsupported",
};

// OpenSpiel has no way to ask whether a game has undo and the like, other than to call it.
bool SaysFeatureIsMissing(const std::string& message) {
  for (const char* words : kWordsForAMissingFeature) {
    if (absl::StrContainsIgnoreCase(message, words)) return true;
  }
  // The default serialisation turns down these two kinds of game with a check.
  return absl::StrContains(message, "open_spiel/spiel.cc") &&
         (absl::StrContains(message, "!= GameType::ChanceMode::kSampledStochastic") ||
          absl::StrContains(message, "!= GameType::Dynamics::kMeanField"));
}

}  // namespace

Activity activity;

void BlameActivity(const std::string& message, bool may_throw) {
  if (may_throw && activity.is_optional && SaysFeatureIsMissing(message)) throw NotOffered();
  Breach(absl::StrCat(activity.call, " fails: ", message));
}

}  // namespace gamefuzz
