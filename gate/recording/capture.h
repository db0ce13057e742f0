// Keeps what the gate needs of a program's verdicts and forecasts.
//
// Invariant: the snapshot's `live` members point into the Analysis and the Forecaster, which must outlive it.
#pragma once

#include "analysis/analysis.h"
#include "gate/snapshot.h"

namespace jescape::gate {

enum class Scope : std::uint8_t {
  Everything,
  Promises,  ///< Only the methods that have one, and no costs: enough for `check_promises`, and far quicker.
  Shapes,    ///< All methods, but answers only for those with a promise: enough where the code is the same.
};

/// `version` is jescape's own.
Conditions conditions_of(analysis::Analysis& analysis, const alloc_model::C2Rules& rules,
                         llvm::StringRef version);

bool has_promise(const classfile::Method& method);

/// Of these classes, in their order.
std::vector<const classfile::Method*> methods_in_scope(llvm::ArrayRef<const classfile::Class*> classes,
                                                       Scope scope);

/// For a sweep that has come to the class at `index`: the files before it would only crowd the memory.
void release_files_behind(std::size_t index, const Snapshot& snapshot);

/// There is a result for each method in scope, and in the same order a forecast and fates. It has no costs
/// yet.
Snapshot take_snapshot(ir::Functions& functions, alloc_model::Forecaster& forecaster,
                       llvm::ArrayRef<const classfile::Class*> classes,
                       llvm::ArrayRef<analysis::MethodResult> results,
                       std::vector<alloc_model::MethodForecast> forecasts,
                       llvm::ArrayRef<alloc_model::MethodFates> fates);

}  // namespace jescape::gate
