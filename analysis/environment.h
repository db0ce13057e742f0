// What all the solvers of one Analysis share. Each part is safe to use from any thread.
#pragma once

#include "analysis/body/lowering.h"
#include "analysis/body/types.h"
#include "analysis/classes/class_flow.h"
#include "analysis/models/models.h"
#include "classfile/hierarchy.h"
#include "ir/functions.h"
#include "support/arena.h"

namespace jescape::analysis {

struct Environment {
  Environment(ir::Functions& all_functions, classfile::World world)
      : functions(all_functions),
        program(functions.program()),
        hierarchy(program, world),
        types(program, arena),
        class_flow(functions, hierarchy),
        models(program, types, arena) {}

  /// See `find_tested_parameters`.
  std::uint16_t tested_parameters(const ir::Function& function) {
    return *tested.get_or_make(function.method->id,
                               [&] { return arena.make<std::uint16_t>(find_tested_parameters(function)); });
  }

  ir::Functions& functions;
  classfile::Program& program;
  /// Holds summaries, traces and results.
  Arena arena;
  classfile::Hierarchy hierarchy;
  Types types;
  ClassFlow class_flow;
  Models models;
  SideTable<const std::uint16_t> tested;
};

}  // namespace jescape::analysis
