// How much work a run may do, and which calls and turns are worth it.
//
// Each method that is entered has an account of its own. That starts at no steps, with the care that its
// caller has come down to and what it has found. So what is done in a callee follows from those and its
// arguments, not from the count of the root. Only the limits against runaway work hold for the run as a
// whole.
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
  /// Around each callee that is entered. Its steps and findings also count for its caller.
  void open_account();
  void close_account();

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

  // What has been found makes further steps worth less.
  void note_kept_object() { account_.keeps_object = true; }
  void note_varying_bytes() { account_.bytes_vary = true; }
  /// An initialiser gets an allowance for each field, so that one costly field does not starve the rest.
  void note_initialized_field();

  /// From here on it explores no more than it must.
  bool is_tired() const { return own_steps() > allowance_; }
  Effort effort_for(const Method& callee, const MethodFacts& facts, Values arguments, const Trace& trace,
                    bool is_in_doubt) const;
  /// Whether to run a callee that C2 does not inline.
  bool should_explore(const Method& callee, Values arguments) const;
  /// Whether to run the next turn by itself, which keeps counts exact.
  bool allows_turn(const Loop& loop) const;

 private:
  enum class Care : std::uint8_t {
    Thorough,  ///< Every call is entered, which is all that most methods need.
    Usual,     ///< A call is entered if objects cross it, or something is known of its arguments.
    Sparing,   ///< Only if objects cross it, and only a few calls deep.
  };
  struct Account {
    std::uint32_t opened_at = 0;
    Care care = Care::Thorough;
    /// How many of the callers directly above it are sparing.
    std::uint32_t sparing_callers = 0;
    bool keeps_object = false;
    bool bytes_vary = false;
  };

  std::uint32_t own_steps() const { return steps_ - account_.opened_at; }
  /// The bytes per call will not be a constant, whatever else is found.
  bool is_inexact() const {
    return account_.bytes_vary && job_.purpose == Purpose::Forecast && !job_.is_replay;
  }
  /// It is also clear that the method allocates: only detail is left to find.
  bool is_settled() const { return is_inexact() && account_.keeps_object; }
  std::uint32_t allowance() const;
  Care care() const;

  const Job& job_;
  const Cursor& cursor_;
  std::uint32_t steps_ = 0;
  std::uint32_t scale_ = 1;
  std::uint32_t allowance_ = 0;
  std::uint32_t limit_ = 0;
  std::optional<Place> gave_up_at_;
  Account account_;
  std::vector<Account> callers_;
};

}  // namespace jescape::alloc_model::forecasting
