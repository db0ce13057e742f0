// The model of HotSpot's optimising compiler, as it follows one run.
#pragma once

#include "alloc-model/forecast/c2/replacement.h"

namespace jescape::alloc_model::forecasting {

struct C2 {
  C2(Run& run, Inliner::Measure measure)
      : code(run.cursor),
        inliner(run, code, std::move(measure)),
        merges(run, code),
        replacement(run, code, inliner, merges) {}

  void start() {
    code.start();
    inliner.start();
    merges.start();
    replacement.start();
  }

  MachineCode code;
  Inliner inliner;
  Merges merges;
  Replacement replacement;
};

}  // namespace jescape::alloc_model::forecasting
