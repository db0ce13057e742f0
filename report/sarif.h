// SARIF 2.1.0, for code-scanning services and editors.
//
// Invariant: paths start at the repository's root, and a fingerprint depends on no line or offset.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>
#include <string>

#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

struct SarifRule {
  std::string id;
  std::string description;
};

struct SarifResult {
  std::string rule;
  /// `error`, `warning` or `note`; `none` for something that is in order.
  llvm::StringRef level;
  std::string message;
  std::uint64_t fingerprint = 0;
  /// `com.acme.Checkout#total`.
  std::string method;
  /// Null if unknown.
  classfile::Place place = {};
  /// Becomes the code flow.
  Explanation explanation = {};
  classfile::Place cause = {};
  std::string cause_text = {};
  /// The reason for which it is accepted; else empty. Nothing in a run that accepts no result.
  std::optional<std::string> justification = {};
};

/// Asks for each result when it is needed, so that they need not all be in memory, and on any thread.
void write_sarif(llvm::raw_ostream& out, llvm::ArrayRef<SarifRule> rules, std::size_t count,
                 llvm::function_ref<SarifResult(std::size_t)> result, bool closed_world,
                 source::Sources& sources, llvm::ArrayRef<std::string> warnings = {});

/// A result for each site, under the rule named for its reason.
void write_sites_sarif(llvm::raw_ostream& out, llvm::ArrayRef<const analysis::Site*> sites, bool closed_world,
                       source::Sources& sources);

}  // namespace jescape::report
