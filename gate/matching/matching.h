// Which classes, methods and sites of one version are which of another.
//
// Invariant: each is matched at most once, and by nothing that a line shift, a reordering, a renumbering
// or another compiler changes. When in doubt it is left unmatched, which makes it new code.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "gate/snapshot.h"

namespace jescape::gate {

class Matching {
 public:
  Matching(const Snapshot& base, const Snapshot& head);

  /// Null for a new method.
  const MethodRecord* base_of(const MethodRecord& head) const { return methods_.lookup(&head); }
  const MethodRecord* head_of(const MethodRecord& base) const { return heads_.lookup(&base); }
  /// For each site of a method that has a base, its site there; null for a new one.
  std::vector<const SiteRecord*> base_sites(const ClassRecord& owner, const MethodRecord& head) const;

 private:
  using ClassPair = std::pair<const ClassRecord*, const ClassRecord*>;

  void match_named_methods(const ClassRecord& base, const ClassRecord& head);
  void match_lambdas(const ClassRecord& base, const ClassRecord& head);
  void link(const MethodRecord& base, const MethodRecord& head);
  std::string home_in_head(const ClassRecord& base, const Nest& nest) const;

  llvm::DenseMap<const MethodRecord*, const MethodRecord*> methods_;
  llvm::DenseMap<const MethodRecord*, const MethodRecord*> heads_;
  /// How many more methods of the head than of the base have each body.
  llvm::DenseMap<std::uint32_t, int> gained_bodies_;
  /// From the names that numbered classes have in the base to those in the head.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> class_names_;
  /// The same for numbered methods, by their class in the head.
  llvm::DenseMap<std::pair<const ClassRecord*, llvm::StringRef>, llvm::StringRef> method_names_;
};

}  // namespace jescape::gate
