// SARIF 2.1.0, for code-scanning services and editors.
//
// Invariant: paths start at the repository's root, and a fingerprint depends on no line or offset.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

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
  /// The file that stands for an unknown place, since code scanning refuses a result with no file.
  llvm::StringRef file = {};
};

/// What a run tells besides its results. It raises no alert.
struct SarifNotification {
  /// `warning` or `note`.
  llvm::StringRef level;
  std::string message;
};

/// Asks for each result when it is needed, so that they need not all be in memory, and on any thread.
void write_sarif(llvm::raw_ostream& out, llvm::ArrayRef<SarifRule> rules, std::size_t count,
                 llvm::function_ref<SarifResult(std::size_t)> result, bool closed_world,
                 source::Sources& sources, llvm::ArrayRef<SarifNotification> notifications = {});

/// A result for each site, under the rule named for its reason.
void write_sites_sarif(llvm::raw_ostream& out, llvm::ArrayRef<const analysis::Site*> sites, bool closed_world,
                       source::Sources& sources);

}  // namespace jescape::report
