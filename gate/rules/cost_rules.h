// The rules of the gate that are about what a method allocates.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "gate/costs/hot_paths.h"
#include "gate/rules/findings.h"

namespace jescape::gate {

class CostRules {
 public:
  /// Each of `hot_entries` is in both versions.
  CostRules(const Snapshot& base, const Snapshot& head, const Matching& matching,
            llvm::ArrayRef<const MethodRecord*> hot_entries);

  /// For a method that has a base. Of one that is not gated, only what is on a hot path.
  void add_findings(const Subject& subject, bool is_gated, MethodFindings& found);
  /// The same gain as seen from other entry points; nothing if it adds to none of them.
  std::optional<HotEntry> hot_entry_among(const MethodRecord& method,
                                          llvm::ArrayRef<const MethodRecord*> entries) const;
  const CostBook& head_book() const { return changes_.head(); }

 private:
  bool starts_to_allocate(const Subject& subject) const;
  Bytes bytes_of(const MethodRecord& method) const;
  HotEntry entry_of(const HotPath& path) const;
  Finding about(const Subject& subject, ChangeKind change, const alloc_model::Cost* cost) const;
  void add_gain(const Subject& subject, const HotPath* hot, MethodFindings& found);
  void add_doubt(const Subject& subject, MethodFindings& found) const;
  void add_improvement(const Subject& subject, MethodFindings& found) const;

  const Snapshot& base_;
  const Snapshot& head_;
  const Matching& matching_;
  CostChanges changes_;
  llvm::DenseMap<const MethodRecord*, HotPath> hot_paths_;
  /// The classes whose growth has been told.
  llvm::StringSet<> grown_;
};

}  // namespace jescape::gate
