// What a run is asked to do.
#pragma once

#include "alloc-model/forecast/run/value.h"

namespace jescape::alloc_model::forecasting {

enum class Purpose : std::uint8_t {
  Forecast,
  Measure,     ///< Only the size of the compiled method is wanted.
  Initialize,  ///< A class initialiser: all calls, and long loops turn by turn.
};

struct Job {
  const Method* root = nullptr;
  Purpose purpose = Purpose::Forecast;
  /// At which it sees the static fields of other classes; see Statics.
  unsigned level = 0;
  /// See Profile::is_recorded.
  bool is_replay = false;

  bool is_initializer() const { return purpose == Purpose::Initialize; }
};

}  // namespace jescape::alloc_model::forecasting
