// The abstract heap, by kind of object.
#pragma once

#include "alloc-model/forecast/objects/strings.h"

namespace jescape::alloc_model::forecasting {

struct Objects {
  Objects(Run& run, C2& c2, Statics& statics)
      : heap(run, c2, statics), arrays(run, c2, heap), strings(run, heap, arrays) {}

  void start() {
    heap.start();
    strings.start();
  }

  Heap heap;
  Arrays arrays;
  Strings strings;
};

}  // namespace jescape::alloc_model::forecasting
