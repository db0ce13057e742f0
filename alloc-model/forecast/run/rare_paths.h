// The paths that a steady state is assumed not to take. If that leaves no way to the end, the assumption was
// wrong, and the run is repeated without it.
#pragma once

#include <utility>

namespace jescape::alloc_model::forecasting {

class RarePaths {
 public:
  // These say whether to leave the path out.
  bool skip_rare_path() { return rare_.skip(); }
  /// One that a recording should show, and does not.
  bool skip_unseen_path() { return unseen_.skip(); }
  /// A long-lived map soon has all of a few constant keys, unless the method also removes some.
  bool skip_new_entry() { return entries_.skip(); }
  void note_removal() { saw_removal_ = true; }

  /// Says whether the run has to be repeated. That ends, as each assumption is dropped once.
  bool reconsider(bool reached_end, bool gave_up) {
    const bool skipped_entry = std::exchange(entries_.was_used, false);
    const bool skipped_rare_path = std::exchange(rare_.was_used, false);
    const bool skipped_unseen_path = std::exchange(unseen_.was_used, false);
    const bool removes = std::exchange(saw_removal_, false);
    if (skipped_entry && (removes || !reached_end))
      entries_.holds = false;
    else if (skipped_rare_path && !reached_end && !gave_up)
      rare_.holds = false;
    else if (skipped_unseen_path && !reached_end && !gave_up)
      unseen_.holds = false;
    else
      return false;
    return true;
  }

 private:
  struct Assumption {
    bool holds = true;
    bool was_used = false;

    bool skip() { return was_used = holds; }
  };

  Assumption rare_;
  Assumption unseen_;
  Assumption entries_;
  bool saw_removal_ = false;
};

}  // namespace jescape::alloc_model::forecasting
