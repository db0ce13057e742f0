#include "alloc-model/heap/stacks/stack_judge.h"

#include <numeric>

namespace jescape::alloc_model {
namespace {

using analysis::StackVerdict;
using analysis::Verdict;

/// The lightest stacks, up to this share of the bytes, are judged in their first frame alone.
constexpr double slight_share = 0.001;

/// The lightest stacks, which together weigh next to nothing. They are mostly start-up, and reach much code.
/// So do those of the recorder itself.
std::vector<bool> slight_stacks(const Profile& profile) {
  std::vector<std::pair<double, std::size_t>> weights(profile.stacks.size());
  double total = 0;
  for (const std::vector<AllocationSample>& samples : profile.threads) {
    for (const AllocationSample& sample : samples) {
      weights[sample.stack] = {weights[sample.stack].first + sample.bytes, sample.stack};
      total += sample.bytes;
    }
  }
  llvm::sort(weights);
  std::vector<bool> is_slight(weights.size());
  double left = slight_share * total;
  const auto is_of_recorder = [&](const ProfiledFrame& frame) {
    return llvm::StringRef(profile.methods[frame.method].class_name).starts_with("jdk/jfr/internal/");
  };
  for (auto [bytes, stack] : weights)
    is_slight[stack] = (left -= bytes) >= 0 || llvm::any_of(profile.stacks[stack].frames, is_of_recorder);
  return is_slight;
}

void judge_all(llvm::MutableArrayRef<JudgedStack> stacks, analysis::Analysis& analysis) {
  std::vector<analysis::Sighting> sightings;
  sightings.reserve(stacks.size());
  for (JudgedStack& each : stacks) sightings.push_back(std::move(each.stack.sighting));
  for (auto [each, verdict] :
       llvm::zip_equal(stacks, analysis.judge_stacks(sightings, analysis::Scrutiny::Close)))
    each.verdict = verdict;
}

bool gets_further(const std::optional<StackVerdict>& a, const std::optional<StackVerdict>& b) {
  return a && b && std::pair(a->verdict, a->frame) > std::pair(b->verdict, b->frame);
}

/// The innermost frame that fits several instructions, is not yet decided, and could raise the verdict.
std::optional<std::size_t> next_open_choice(const JudgedStack& judged, std::size_t decided) {
  if (!judged.verdict || judged.verdict->verdict == Verdict::GlobalEscape) return std::nullopt;
  const std::vector<std::uint32_t>& fits = judged.stack.fits;
  for (std::size_t place = decided; place <= judged.verdict->frame && place < fits.size(); ++place) {
    if (fits[place] > 1) return place;
  }
  return std::nullopt;
}

class Judge {
 public:
  Judge(const Profile& profile, analysis::Analysis& analysis)
      : profile_(profile),
        analysis_(analysis),
        resolver_(profile, analysis.functions()),
        is_slight_(slight_stacks(profile)),
        choices_(profile.stacks.size()) {}

  JudgedProfile judge() {
    judged_.reserve(profile_.stacks.size());
    for (std::size_t index = 0; index < profile_.stacks.size(); ++index) judged_.push_back(resolve(index));
    judge_all(judged_, analysis_);
    while (decide_next_frames()) {
    }
    return {std::move(judged_), resolver_.take_frames()};
  }

 private:
  JudgedStack resolve(std::size_t index) {
    ResolvedStack stack = resolver_.resolve(profile_.stacks[index], choices_[index]);
    if (is_slight_[index] && !stack.places.empty()) {
      stack.places.resize(1);
      stack.sighting.stack.resize(1);
    }
    return {std::move(stack), std::nullopt};
  }

  /// Tries the other instructions for one frame of each stack. False if no stack had such a frame left.
  bool decide_next_frames() {
    std::vector<JudgedStack> rivals;
    std::vector<std::pair<std::size_t, std::uint32_t>> stack_and_choice;
    for (auto [index, judged, choices] : llvm::enumerate(judged_, choices_)) {
      const std::optional<std::size_t> place = next_open_choice(judged, choices.size());
      if (!place) continue;
      choices.resize(*place + 1);
      for (choices.back() = judged.stack.fits[*place] - 1; choices.back() > 0; --choices.back()) {
        rivals.push_back(resolve(index));
        stack_and_choice.emplace_back(index, choices.back());
      }
    }
    judge_all(rivals, analysis_);
    for (auto [rival, origin] : llvm::reverse(llvm::zip_equal(rivals, stack_and_choice))) {
      if (!gets_further(rival.verdict, judged_[origin.first].verdict)) continue;
      judged_[origin.first] = std::move(rival);
      choices_[origin.first].back() = origin.second;
    }
    return !rivals.empty();
  }

  const Profile& profile_;
  analysis::Analysis& analysis_;
  StackResolver resolver_;
  std::vector<bool> is_slight_;
  /// By stack, for the frames that are decided.
  std::vector<std::vector<std::uint32_t>> choices_;
  std::vector<JudgedStack> judged_;
};

}  // namespace

JudgedProfile judge_profile(const Profile& profile, analysis::Analysis& analysis) {
  return Judge(profile, analysis).judge();
}

}  // namespace jescape::alloc_model
