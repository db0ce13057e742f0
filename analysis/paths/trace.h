// Escape paths as ropes, so that every summary and site can share its callees' steps.
#pragma once

#include "analysis/results.h"
#include "support/arena.h"

namespace jescape::analysis {

struct Trace {
  enum class Kind : std::uint8_t {
    Step,     ///< One step; `second`, if any, goes on from its step.
    Then,     ///< `second` goes on in the method where `first` ended.
    Carried,  ///< Likewise, but the parameters in `first` are those of an object that holds ours.
    Guessed,  ///< `first`, whose first step is a `guess`.
    Detour,   ///< As Holder, but the object is read back, and `second` is its own path.
    Holder,   ///< `first` stores the object; `second` is the holder's path, from the method where `first`
              ///< began.
  };
  Kind kind = Kind::Step;
  /// That of the last step.
  Reason reason = Reason::None;
  /// The greatest of any step.
  Guess guess = Guess::None;
  /// In steps; it saturates at `max_length`.
  std::uint32_t length = 1;
  const Trace* first = nullptr;
  const Trace* second = nullptr;

  static constexpr std::uint32_t max_length = 1U << 20;
};

const Trace* make_trace(Arena& arena, const Step& step, const Trace* rest = nullptr);
/// The trace may be null.
const Trace* mark_trace(Arena& arena, Guess guess, const Trace* trace);
/// Either part may be null.
const Trace* join_traces(Arena& arena, Trace::Kind kind, const Trace* first, const Trace* second);

}  // namespace jescape::analysis
