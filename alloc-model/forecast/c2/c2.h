// The model of HotSpot's optimising compiler, as it follows one run.
#pragma once

#include "alloc-model/forecast/c2/replacement.h"

namespace jescape::alloc_model::forecasting {

struct C2 {
  C2(Run& run, const Profile& profile, Inliner::Measure measure)
      : code(run.cursor),
        inliner(run, code, profile, std::move(measure)),
        merges(run, code),
        handlers(run, inliner),
        replacement(run, code, inliner, merges, handlers) {}

  void start() {
    code.start();
    inliner.start();
    merges.start();
    handlers.start();
    replacement.start();
  }

  /// The current instruction is a real call in the compiled code.
  void pass_call() {
    code.pass_trap();
    if (handlers.expose_objects()) handlers.may_throw();
  }

  MachineCode code;
  Inliner inliner;
  Merges merges;
  Handlers handlers;
  Replacement replacement;
};

}  // namespace jescape::alloc_model::forecasting
