// A load that is written by hand in TOML, for what-ifs with no program. docs/heap.md has the format.
//
// Invariant: a key that is unknown or out of range is an error, never passed over.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "alloc-model/heap/load.h"

namespace jescape::alloc_model {

struct DeclaredObjects {
  std::string name;
  double object_bytes = 0;
  double count = 0;
  Period born;
  /// In seconds; may be `never`.
  double lifetime = 0;
  /// The lifetime is the mean of an exponential distribution.
  bool is_exponential = false;
  bool holds_references = false;
  Removal removal = Removal::Never;
  /// Pairs of lock and unlock on each object.
  double locks = 0;
  /// Sizes lie evenly within this much of `object_bytes`.
  double size_spread = 0;

  void add_to(Load& load) const;
};

struct Workload {
  /// JVM flags; may be empty.
  std::string jvm;
  double seconds = 0;
  Threads threads;
  double blocked_threads = 0;
  std::vector<DeclaredObjects> objects;
};

/// Any text is safe to pass. An error gives the line.
llvm::Expected<Workload> parse_workload(llvm::StringRef text);
llvm::Expected<Workload> read_workload(const std::string& path);

}  // namespace jescape::alloc_model
