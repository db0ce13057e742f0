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
  /// The calls that run unknown code, by the offset in the root that leads to them.
  std::vector<std::pair<std::uint32_t, Doubt>> unknown_calls;
  /// It lists only what a caller's forecast needs.
  bool is_abridged = false;
};

Compilation decide_fates(const C2Rules& rules, const Method& root, Trace& trace);

}  // namespace jescape::alloc_model::forecasting
