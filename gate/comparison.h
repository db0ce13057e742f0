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

/// Of one call of a method. Nothing where there is no figure that is worth showing.
struct Bytes {
  std::optional<std::uint64_t> before;
  std::optional<std::uint64_t> after;
  /// With a minus for an improvement.
  std::optional<std::int64_t> added;
  bool is_estimate = false;
};

/// The hot entry point whose cost a finding adds to.
struct HotEntry {
  const ClassRecord* owner = nullptr;
  const MethodRecord* method = nullptr;
  /// From it down to the finding's method, the outermost first. Empty where the head is a baseline.
  std::vector<classfile::Place> calls = {};
  Bytes bytes = {};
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
  /// Why it is accepted or undecided, or less grave than its kind.
  std::string note;
  bool is_improvement = false;
  /// Only a run can tell whether the method costs more.
  bool is_doubtful = false;
  /// It is a notice, even if its kind fails.
  bool is_minor = false;
  /// Its method's own code costs no more than before; what it calls does.
  bool is_inherited = false;
  /// `place` is in a loop.
  bool is_in_loop = false;
  Bytes bytes;
  std::optional<HotEntry> hot;

  // These are null where the head is a baseline.
  /// In `method`.
  classfile::Place place = {};
  const analysis::Site* site = nullptr;
  const alloc_model::Allocation* allocation = nullptr;
};

/// A method that changed, and whose change the gate could not weigh in full.
struct Unjudged {
  enum class Reason : std::uint8_t {
    TooComplex,   ///< The forecast gave up on it.
    UnknownCode,  ///< It has a new call of code that is not in sight.
    Inherited,    ///< It was deleted, so its class now inherits another. `method` is that of the base.
    NoCosts,      ///< It allocated already, and the baseline of format 1 does not tell what.
    New,          ///< It has no counterpart in the base, and no method that has one calls it.
  };
  const ClassRecord* owner = nullptr;
  const MethodRecord* method = nullptr;
  Reason reason = Reason::New;
  /// For UnknownCode.
  alloc_model::Doubt doubt = {};
};

struct Comparison {
  /// False for the promises alone.
  bool has_base = false;
  Conditions conditions;
  /// Those of one cause stand together, the largest group first.
  std::vector<Finding> regressions;
  /// What is worse and does not fail, in the same order.
  std::vector<Finding> notices;
  std::vector<Finding> improvements;
  /// Regressions that the policy lets pass.
  std::vector<Finding> accepted;
  /// Changes that come from the limits or the set-up of the analysis, not from the code.
  std::vector<Finding> undecided;
  /// In the order of their reasons.
  std::vector<Unjudged> unjudged;
  /// The absent classes that changed code, or code with a promise, depends on; those that it names come
  /// first.
  std::vector<std::string> missing_classes;
  std::vector<std::string> warnings;
  std::size_t method_count = 0;
  std::size_t matched_method_count = 0;
  std::size_t changed_method_count = 0;
  std::size_t hot_entry_count = 0;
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
