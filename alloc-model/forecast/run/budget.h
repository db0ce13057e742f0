// How much work a run may do, and which calls and turns are worth it.
//
// Invariant: it counts steps, never time, so a forecast does not depend on the machine or on threads.
#pragma once

#include "alloc-model/forecast/run/cursor.h"
#include "alloc-model/forecast/run/job.h"
#include "alloc-model/forecast/run/trace.h"

namespace jescape::alloc_model::forecasting {

/// What a call that C2 inlines is worth: a run, the callee's own forecast, or less than it needs.
enum class Effort : std::uint8_t { Enter, PassOver, GiveUp };

class Budget {
 public:
  Budget(const Job& job, const Cursor& cursor) : job_(job), cursor_(cursor) {}
  void start();

  /// For work that is already done.
  void charge(std::uint32_t steps) { steps_ += steps; }
  /// For work that is still to do. Says whether the run may go on.
  bool spend(std::uint32_t steps) {
    if (gave_up_at_) return false;
    steps_ += steps;
    if (steps_ > limit_) give_up(cursor_.here());
    return !gave_up_at_;
  }
  void give_up(Place place) {
    if (!gave_up_at_) gave_up_at_ = place;
  }
  const std::optional<Place>& gave_up_at() const { return gave_up_at_; }

  // What the run has found makes further steps worth less.
  void note_kept_object() { keeps_object_ = true; }
  void note_varying_bytes() { bytes_vary_ = true; }
  /// An initialiser gets an allowance for each field, so that one costly field does not starve the rest.
  void note_initialized_field();

  /// From here on it explores no more than it must.
  bool is_tired() const { return steps_ > allowance_; }
  Effort effort_for(const Method& callee, const MethodFacts& facts, Values arguments,
                    const Trace& trace) const;
  /// Whether to run a callee that C2 does not inline.
  bool should_explore(const Method& callee, Values arguments) const;
  /// Whether to run the next turn by itself, which keeps counts exact.
  bool allows_turn(const Loop& loop) const;

 private:
  /// The bytes per call will not be a constant, whatever else is found.
  bool is_inexact() const { return job_.mode == Mode::Calls && bytes_vary_; }
  /// It is also clear that the method allocates: only detail is left to find.
  bool is_settled() const { return is_inexact() && keeps_object_; }
  bool is_spent() const;
  bool is_exhausted() const;

  const Job& job_;
  const Cursor& cursor_;
  std::uint32_t steps_ = 0;
  std::uint32_t allowance_ = 0;
  std::uint32_t limit_ = 0;
  bool keeps_object_ = false;
  bool bytes_vary_ = false;
  std::optional<Place> gave_up_at_;
};

}  // namespace jescape::alloc_model::forecasting
