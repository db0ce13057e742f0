// Keeps what the gate needs of a program's verdicts and forecasts.
//
// Invariant: the snapshot's `live` members point into the Analysis, which must outlive it.
#pragma once

#include <llvm/Support/Error.h>

#include <functional>

#include "analysis/analysis.h"
#include "gate/rules/policy.h"
#include "gate/snapshot.h"

namespace jescape::gate {

struct Scope {
  /// Only the methods that have a promise: enough for `check_promises`, and far quicker.
  bool only_promises = false;
  /// Forecasts take most of the time. A method that this turns down is recorded as `depends`, which no rule
  /// acts on. Null: all get one.
  std::function<bool(const classfile::Method&)> needs_forecast = nullptr;
};

/// These give the same answer under `policy` as whole snapshots do. They refer to their arguments.
Scope scope_of_head(const Policy& policy);
Scope scope_of_base(const Policy& policy, const Snapshot& head);

/// `version` is jescape's own.
Conditions conditions_of(analysis::Analysis& analysis, const alloc_model::C2Rules& rules,
                         llvm::StringRef version);

/// Of these classes, in their order.
std::vector<const classfile::Method*> methods_in_scope(llvm::ArrayRef<const classfile::Class*> classes,
                                                       const Scope& scope);

/// There is a result for each method in scope, and in the same order a forecast for those that need one.
Snapshot take_snapshot(ir::Functions& functions, llvm::ArrayRef<const classfile::Class*> classes,
                       llvm::ArrayRef<analysis::MethodResult> results,
                       std::vector<alloc_model::MethodForecast> forecasts);

}  // namespace jescape::gate
