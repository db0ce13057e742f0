// The methods of the input through which a recorded run did its work: what to name as hot paths.
#pragma once

#include <string>
#include <vector>

#include "alloc-model/heap/estimate.h"
#include "driver/session.h"

namespace jescape::driver {

/// Parts of a recording, from 0 to 1.
struct Shares {
  double of_bytes = 0;
  double of_execution = 0;
};

struct EntryPoint {
  /// `com.acme.Checkout#total`, as `--hot` takes it.
  std::string name;
  /// What it covers that none before it does.
  Shares shares;
};

struct EntryPoints {
  /// The weightiest first.
  std::vector<EntryPoint> methods;
  bool has_bytes = false;
  bool has_execution = false;
  std::vector<std::string> warnings;
};

/// For each stack it considers the outermost method that is called again and again: not `main`, nor a
/// thread's own loop. Finding none is an error.
llvm::Expected<EntryPoints> find_entry_points(Session& session, const alloc_model::HeapOptions& options);

}  // namespace jescape::driver
