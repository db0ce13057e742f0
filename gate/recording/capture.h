// Analyses a program and keeps what the gate needs of it.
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

llvm::Expected<Snapshot> take_snapshot(analysis::Analysis& analysis, const alloc_model::C2Rules& rules,
                                       llvm::StringRef version, const Scope& scope,
                                       const Progress& progress = {});

}  // namespace jescape::gate
