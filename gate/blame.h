// Finds the changed method that caused a finding, which may lie far from its site.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "gate/comparison.h"
#include "gate/matching.h"

namespace jescape::gate {

class Blame {
 public:
  Blame(const Snapshot& head, const Matching& matching);

  Cause cause_of(const Finding& finding);

 private:
  /// How strongly the evidence points to a method, weakest first.
  enum class Evidence : std::uint8_t { None, NewMethod, Changed, NewInstruction };

  struct Suspect {
    classfile::Place place;
    /// Else only the method is known.
    bool has_instruction = true;
  };

  std::vector<Suspect> suspects_of(const Finding& finding) const;
  void add_path(const analysis::Site& site, std::vector<Suspect>& suspects) const;
  Evidence evidence_against(const Suspect& suspect);
  Cause accuse(const Suspect& suspect, Evidence evidence) const;
  Cause nearest_changed_callee(const classfile::Method& root);

  const Snapshot& head_;
  const Matching& matching_;
  llvm::DenseMap<const classfile::Method*, std::pair<const ClassRecord*, const MethodRecord*>> records_;
  llvm::DenseMap<const classfile::Method*, std::unique_ptr<Shapes>> shapes_;
};

}  // namespace jescape::gate
