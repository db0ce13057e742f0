// What got worse and what got better from one snapshot to another, and why.
//
// Invariant: the gate fails exactly when `regressions` is not empty. Everything points into the snapshots,
// and carries the head's names and places.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "gate/rules/policy.h"
#include "gate/snapshot.h"

namespace jescape::gate {

/// What points to a method as the cause of a finding, weakest first.
enum class Evidence : std::uint8_t {
  None,
  NewMethod,
  Changed,
  NewInstruction,  ///< It changed, and its part in the finding is something that it did not do before.
};

/// The edit that is to blame.
struct Cause {
  /// Null if nothing that the finding depends on changed in the input.
  const ClassRecord* owner = nullptr;
  const MethodRecord* method = nullptr;
  Evidence evidence = Evidence::None;
  /// The instruction that takes part, where one is known.
  classfile::Place place = {};

  bool is_new_method() const { return evidence == Evidence::NewMethod; }
};

struct Finding {
  ChangeKind change = ChangeKind::Escapes;
  const ClassRecord* owner = nullptr;
  const MethodRecord* method = nullptr;
  /// Null for a new method, and where there is no base.
  const MethodRecord* base_method = nullptr;
  /// It is about one object, and `before` and `after` are verdicts. Else they are the method's forecasts.
  bool is_about_site = false;
  /// Empty if there is nothing to say. `after` may also be `unproven`.
  llvm::StringRef before;
  llvm::StringRef after;
  analysis::Reason reason = analysis::Reason::None;
  /// Of the site or the allocation; empty if unknown.
  std::string type;
  /// Survives line shifts and renumbering, and is unique among the findings.
  Hash fingerprint = 0;
  /// The finding before it is about the same object, and tells its story.
  bool is_echo = false;
  Cause cause;
  /// Why it is accepted or undecided.
  std::string note;

  // These are null where the head is a baseline.
  /// In `method`.
  classfile::Place place = {};
  const analysis::Site* site = nullptr;
  const alloc_model::Allocation* allocation = nullptr;
};

struct Comparison {
  /// False for the promises alone.
  bool has_base = false;
  Conditions conditions;
  /// Those of one cause stand together, the largest group first.
  std::vector<Finding> regressions;
  std::vector<Finding> improvements;
  /// Regressions that the policy lets pass.
  std::vector<Finding> accepted;
  /// Changes that come from the limits or the set-up of the analysis, not from the code.
  std::vector<Finding> undecided;
  /// The absent classes that changed code, or code with a promise, depends on; those that it names come
  /// first.
  std::vector<std::string> missing_classes;
  std::vector<std::string> warnings;
  std::size_t method_count = 0;
  std::size_t matched_method_count = 0;
  std::size_t promise_count = 0;
};

/// The runs of `findings` that have one cause.
std::vector<llvm::ArrayRef<Finding>> groups_of(llvm::ArrayRef<Finding> findings);

/// How `made` differs from `wanted` in a way that changes answers: "JDK 17, not 21". Empty if it does not.
std::string mismatch(const Conditions& made, const Conditions& wanted);

/// It is an error if the answer would be worth nothing: a `mismatch`, a pattern of the policy that gates
/// nothing, no method in common or no promise, or code that gate/recording/coverage.h finds unjudged.
llvm::Expected<Comparison> compare(const Snapshot& base, const Snapshot& head, const Policy& policy);
llvm::Expected<Comparison> check_promises(const Snapshot& head, const Policy& policy);

}  // namespace jescape::gate
