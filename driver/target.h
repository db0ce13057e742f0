// What one word names: `Checkout#total`, `Checkout`, `Checkout.java:41` or `Checkout.java`.
#pragma once

#include "driver/costs/costs.h"

namespace jescape::driver {

/// A word that names nothing is an error that gives the nearest names, or the nearest lines with a site.
llvm::Expected<Selected> select_target(Session& session, llvm::StringRef word);

struct Explained {
  /// By file and line.
  Findings findings;
  Costs costs;
  /// Those of the costs that the word names, likewise.
  std::vector<const LineCost*> lines;
};

/// Of the word's line alone, if it has one. `load` may name a profile.
llvm::Expected<Explained> explain_target(Session& session, llvm::StringRef word, Wanted wanted,
                                         const alloc_model::HeapOptions& load);

}  // namespace jescape::driver
