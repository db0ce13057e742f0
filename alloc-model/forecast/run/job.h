// What a run is asked to do.
#pragma once

#include "alloc-model/forecast/run/value.h"

namespace jescape::alloc_model::forecasting {

enum class Mode : std::uint8_t {
  Inlined,      ///< Only what C2 inlines.
  Calls,        ///< Also the calls that stay, where it knows something about their arguments.
  Initializer,  ///< A class initialiser: all calls, and long loops turn by turn.
};

struct Job {
  const Method* root = nullptr;
  Mode mode = Mode::Inlined;
  /// At which it sees the static fields of other classes; see Statics.
  unsigned level = 0;

  bool is_initializer() const { return mode == Mode::Initializer; }
};

}  // namespace jescape::alloc_model::forecasting
