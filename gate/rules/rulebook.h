// A policy, applied to one snapshot.
//
// Invariant: every pattern that matches nothing is reported. Where that could leave the gate green, it is
// an error.
#pragma once

#include "gate/comparison.h"
#include "gate/rules/method_pattern.h"
#include "gate/rules/policy.h"

namespace jescape::gate {

class Rulebook {
 public:
  explicit Rulebook(const Policy& policy) : policy_(policy), is_used_(policy.accepted.size()) {
    for (const Pattern& pattern : policy.hot) hot_.emplace_back(pattern.text);
  }

  /// Fails on a pattern of `packages` or `hot` that fits nothing in the snapshot.
  llvm::Error check_patterns(const Snapshot& head) const;

  bool is_gated(const ClassRecord& owner) const;
  bool is_hot(const ClassRecord& owner, const MethodRecord& method) const;
  Level level_of(const Finding& finding) const;
  /// The entry that accepts the finding; null if none does.
  const Acceptance* accept(const Finding& finding);
  /// The same for what it adds to that hot entry point alone.
  const Acceptance* accept_for(const Finding& finding, const ClassRecord& owner, const MethodRecord& method);
  /// A warning for each entry that `accept` never returned. With no base, only for those of promises.
  std::vector<std::string> unused_acceptances(bool has_base) const;

 private:
  const Policy& policy_;
  std::vector<MethodPattern> hot_;
  std::vector<bool> is_used_;
};

}  // namespace jescape::gate
