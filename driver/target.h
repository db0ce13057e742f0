// What one word names: `Checkout#total`, `Checkout`, `Checkout.java:41` or `Checkout.java`.
#pragma once

#include "driver/findings.h"

namespace jescape::driver {

/// A word that names nothing is an error that gives the nearest names, or the nearest lines with a site.
llvm::Expected<Selected> select_target(Session& session, llvm::StringRef word);

/// Those of the word's line alone, if it has one; by file and line.
llvm::Expected<Findings> findings_at(Session& session, llvm::StringRef word, Wanted wanted);

}  // namespace jescape::driver
