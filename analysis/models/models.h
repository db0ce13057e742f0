// Bodies for the methods that have no bytecode, or whose bytecode defeats the analysis.
//
// Invariant: a model lists every flow of the real method that a caller can notice, the calls that it
// makes on its arguments among them. Safe to use from any thread.
#pragma once

#include "analysis/body/flow.h"
#include "analysis/body/types.h"
#include "support/arena.h"

namespace jescape::analysis {

struct ModelRow;

class Models {
 public:
  Models(classfile::Program& program, Types& types, Arena& arena)
      : program_(program), types_(types), arena_(arena) {}

  /// Null if the method's own code is to be used.
  const Body* of(const Method& method, Constants constants);
  /// All the arguments escape for `reason`, and the result is any object.
  const Body& unknown(const Method& method, Reason reason);
  /// Whether an analysis has come to that method of the JDK.
  bool was_asked_for(const Method& method);

 private:
  struct Model {
    const Body* body = nullptr;
    /// The body holds only if these parameters are the constant false.
    std::uint16_t needs_false = 0;
    /// The method's own code is read unless this parameter names one of the JDK's charsets.
    std::uint16_t needs_charset = 0;
  };

  using ByReason = std::array<std::atomic<const Body*>, static_cast<std::size_t>(Reason::Budget) + 1>;

  Model find(const Method& method);

  classfile::Program& program_;
  Types& types_;
  Arena& arena_;
  SideTable<const Model> models_;
  SideTable<ByReason> unknown_;
  /// The rows for each class.
  SideTable<const llvm::ArrayRef<const ModelRow*>> rows_;
  const Model no_model_ = {nullptr, 0, 0};
};

}  // namespace jescape::analysis
