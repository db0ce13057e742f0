// A policy, applied to one snapshot.
//
// Invariant: every pattern that matches nothing is reported. Where that could leave the gate green, it is
// an error.
#pragma once

#include "gate/rules/findings.h"
#include "gate/rules/policy.h"

namespace jescape::gate {

class Rulebook {
 public:
  explicit Rulebook(const Policy& policy) : policy_(policy), is_used_(policy.accepted.size()) {}

  /// Fails on a pattern of `packages` or `no_new_allocation` that fits nothing in the snapshot.
  llvm::Error check_patterns(const Snapshot& head) const;

  MethodRules rules_for(const ClassRecord& owner, const MethodRecord& method) const;
  /// The entry that accepts the finding; null if none does.
  const Acceptance* accept(const Finding& finding);
  /// A warning for each entry that `accept` never returned. With no base, only for those of promises.
  std::vector<std::string> unused_acceptances(bool has_base) const;

 private:
  const Policy& policy_;
  std::vector<bool> is_used_;
};

}  // namespace jescape::gate
