// Finds the changed method that caused a finding, which may lie far from its site.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "gate/comparison.h"
#include "gate/matching/matching.h"

namespace jescape::gate {

class Blame {
 public:
  Blame(const Snapshot& head, const Matching& matching);

  Cause cause_of(const Finding& finding);

 private:
  struct Suspect {
    classfile::Place place;
    /// Else only the method is known.
    bool has_instruction = true;
  };

  std::vector<Suspect> suspects_of(const Finding& finding) const;
  void add_path(const analysis::Site& site, std::vector<Suspect>& suspects) const;
  Evidence evidence_against(const Suspect& suspect);
  Cause accuse(const Suspect& suspect, Evidence evidence) const;
  const classfile::Field* field_of(const ir::Instruction& instruction, ir::Op on_object,
                                   ir::Op on_class) const;
  void index_writers();
  Cause nearest_change(const classfile::Method& root);

  const Snapshot& head_;
  const Matching& matching_;
  llvm::DenseMap<const classfile::Method*, std::pair<const ClassRecord*, const MethodRecord*>> records_;
  llvm::DenseMap<const classfile::Method*, std::unique_ptr<Shapes>> shapes_;
  /// The first new or changed method that sets each field.
  llvm::DenseMap<const classfile::Field*, const classfile::Method*> changed_writers_;
};

}  // namespace jescape::gate
