// What the static final fields of a class hold, found by interpreting its initialiser.
//
// An initialiser is run with the statics of other classes as the level below gives them, and at the lowest
// level without them. That ends cycles in a way that does not depend on who asks first. Safe to use from any
// thread.
#pragma once

#include <array>
#include <functional>

#include "alloc-model/forecast/knowledge.h"

namespace jescape::alloc_model::forecasting {

class Statics {
 public:
  /// That of ordinary methods.
  static constexpr unsigned top_level = 2;

  /// Runs an initialiser at a level. If that ends, it calls `use` with all cells, the first of which are the
  /// fields of the class.
  using Initialize = std::function<void(const Method&, unsigned level, llvm::function_ref<void(Values)> use)>;

  Statics(Knowledge& knowledge, Initialize initialize)
      : knowledge_(knowledge), initialize_(std::move(initialize)) {}

  /// What the field holds once its class is initialised, for code at that level; level 0 knows nothing.
  Value value_of(const Field& field, unsigned level);

 private:
  const Value* evaluate(const Class& type, unsigned level);

  Knowledge& knowledge_;
  Initialize initialize_;
  /// By class: a value for each of its fields, unset where nothing is known.
  std::array<SideTable<const Value>, top_level> values_;
};

}  // namespace jescape::alloc_model::forecasting
