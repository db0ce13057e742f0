// The outcome of compiling one method as a root: the fates that a Trace implies.
#pragma once

#include <vector>

#include "alloc-model/forecast/run/trace.h"

namespace jescape::alloc_model::forecasting {

/// A call that is not inlined, and whose callee has not been explored.
struct OpenCall {
  const Method* callee = nullptr;
  CallStack stack;
  std::optional<std::uint64_t> count;
  std::uint16_t loop_depth = 0;
  bool is_unavoidable = false;
  Doubt doubt = {};
  Cause refusal = {};
  /// See Scope.
  llvm::ArrayRef<const Method*> overrides = {};
  bool is_on_argument = false;
  std::array<Taint, traced_parameters> arguments = {};
  /// Set if it is in loops whose turns vary: what those depend on.
  std::optional<Taint> turns = {};

  /// One of these runs.
  llvm::ArrayRef<const Method*> targets() const {
    return overrides.empty() ? llvm::ArrayRef(callee) : overrides;
  }
  /// A library calls this lambda from further in than the run followed.
  bool is_callback() const { return callee->owner->lambda && refusal.obstacle == Obstacle::UnknownReceiver; }
  /// A doubt of the callee's own forecast, as it stands for this call.
  Doubt doubt_within(Doubt inner) const {
    if (is_on_argument && inner.kind == Doubt::Kind::LongLivedState && inner.certainty == Certainty::Likely)
      inner.certainty = Certainty::Known;
    return doubt.or_graver(inner);
  }
  /// Makes an allocation of `target`'s own forecast one of the caller's, but for its stack.
  void adopt(Allocation& allocation, const Method& target) const;
};

/// Code that may allocate, and that the forecast cannot see or follow.
struct UnknownCall {
  /// The calls above `doubt.place`.
  CallStack callers;
  Doubt doubt = {};
  /// Else it is a part of an intrinsic.
  bool is_call = false;
  bool is_guarded = false;

  Place in_root() const { return callers.size() == 0 ? doubt.place : callers.outermost(); }
};

/// What a call in the root gave back.
struct CallResult {
  std::uint32_t bci = 0;
  SiteFate fate = {};
};

struct Compilation {
  /// As far as it can be told without the open calls.
  MethodForecast forecast;
  std::vector<OpenCall> calls;
  std::vector<CallResult> results;
  std::vector<UnknownCall> unknown_calls;
  /// It lists only what a caller's forecast needs.
  bool is_abridged = false;
};

Compilation decide_fates(const C2Rules& rules, const Method& root, Trace& trace);

}  // namespace jescape::alloc_model::forecasting
