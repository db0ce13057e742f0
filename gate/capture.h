// Analyses a program and keeps what the gate needs of it.
//
// Invariant: the snapshot's `live` members point into the Analysis, which must outlive it.
#pragma once

#include <llvm/Support/Error.h>

#include "analysis/analysis.h"
#include "gate/snapshot.h"

namespace jescape::gate {

enum class Scope : std::uint8_t {
  Everything,
  Promises,  ///< Only the methods that have one: enough for `check_promises`, and far quicker.
};

/// `version` is jescape's own.
Conditions conditions_of(analysis::Analysis& analysis, const alloc_model::C2Rules& rules,
                         llvm::StringRef version);

llvm::Expected<Snapshot> take_snapshot(analysis::Analysis& analysis, const alloc_model::C2Rules& rules,
                                       llvm::StringRef version, Scope scope, const Progress& progress = {});

}  // namespace jescape::gate
