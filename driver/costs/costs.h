// The costs of a session's lines, from a profile or else from the forecast.
#pragma once

#include "driver/costs/line_costs.h"
#include "driver/heap.h"

namespace jescape::driver {

struct Costs {
  LineCosts lines;
  /// Of the profile, if there is one. Its warnings are for the user, and `stack_tree` takes its stacks.
  std::optional<alloc_model::HeapAnswer> heap;
};

/// With a profile in `options`, those of the whole input. Without, those of `methods`, each for one call.
/// Ask before `collect_findings`, which then finds the methods compiled.
llvm::Expected<Costs> collect_costs(Session& session, const alloc_model::HeapOptions& options,
                                    llvm::ArrayRef<const classfile::Method*> methods);

struct HotCosts {
  /// For one call of each hot method; nothing if the input has none.
  std::optional<LineCosts> lines;
  std::vector<std::string> warnings;
};

/// A pattern that matches nothing is an error. With a jescape.toml, which may be for more than this input, it
/// is a warning.
llvm::Expected<HotCosts> hot_costs(Session& session);

/// For an answer that is at hand. Empty unless it is measured.
LineCosts measured_costs(Session& session, const alloc_model::HeapAnswer& answer);

}  // namespace jescape::driver
