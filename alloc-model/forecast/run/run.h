// What all parts of the interpreter share during one run. It is reused from run to run for its memory.
#pragma once

#include "alloc-model/forecast/knowledge.h"
#include "alloc-model/forecast/run/paths.h"
#include "alloc-model/forecast/run/rare_paths.h"
#include "alloc-model/forecast/run/recorder.h"

namespace jescape::alloc_model::forecasting {

struct Run {
  explicit Run(Knowledge& its_knowledge) : knowledge(its_knowledge), rules(knowledge.rules) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  void start() {
    lattice.reset(knowledge.object_class);
    budget.start();
    recorder.start();
    path.live = true;
    path.fork = 0;
    path.last_event = EventId::Start;
    path.doubt = DoubtId::None;
    path.cells.clear();
    path.refinements.clear();
    confused_at.reset();
  }

  Place here() const { return cursor.here(); }
  /// Of the current frame, on the current path.
  const Value& value_of(ir::ValueId id) const {
    for (const Refinement& known : path.refinements)
      if (known.id == id) return known.value;
    return cursor.frame().values[id];
  }
  const Value& operand(const ir::Instruction& at, std::size_t index) const {
    return value_of(cursor.frame().function->operands(at)[index]);
  }

  /// Ends the path: it throws, or a steady state does not take it.
  Value abandon() {
    path.live = false;
    return {};
  }
  /// Ends the path in a way that real code would not, which shows that a guess was wrong.
  Value contradict() {
    confused_at = here();
    return abandon();
  }

  Knowledge& knowledge;
  const C2Rules& rules;
  Job job;
  Cursor cursor;
  Path path;
  Trace trace;
  Lattice lattice;
  RarePaths rare_paths;
  Budget budget{job, cursor};
  Recorder recorder{job, cursor, trace, path, budget};
  Paths paths{trace, lattice, budget};
  std::optional<Place> confused_at;
};

}  // namespace jescape::alloc_model::forecasting
