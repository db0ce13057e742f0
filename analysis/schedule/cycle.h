// The summaries of methods that call each other, found together.
//
// Members read each other's provisional summaries, which start empty, and a member is solved again
// when one that it read has changed. When none has, each summary accounts for the others', so by
// induction on the depth of calls all are sound. It ends because a summary that keeps changing is
// coarsened, and in the end gives up. Merging is not monotone, so a summary may swing between two forms. It
// is then their join, which accounts for both.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <set>

#include "analysis/solver/solver.h"

namespace jescape::analysis {

class Cycle {
 public:
  /// Its summary is being solved.
  void add(SummaryEntry& entry);
  void add_all(Cycle& other);
  bool contains(const SummaryEntry& entry) const { return index_.contains(&entry); }
  std::size_t size() const { return members_.size(); }

  /// The provisional summary of `entry`, or null for one with no flows.
  const Body* read(const SummaryEntry& entry, SummaryEntry& reader);
  void update(const SummaryEntry& entry, const Solution& solution);
  /// A member to solve again; null when the summaries are final.
  SummaryEntry* next_stale();

  struct Member {
    SummaryEntry* entry;
    const Body* summary = nullptr;
    /// Of each summary that it has had, in order. The present one is the join of the last `joined` of them.
    llvm::SmallVector<std::uint64_t, 2> fingerprints = {0};
    unsigned joined = 1;
    /// Its summary holds whatever the others become.
    bool is_final = false;

    /// Those that have read `summary`.
    llvm::SmallVector<SummaryEntry*, 2> readers = {};
  };
  llvm::ArrayRef<Member> members() const { return members_; }

 private:
  Member& operator[](const SummaryEntry& entry) { return members_[index_.at(&entry)]; }

  std::vector<Member> members_;
  llvm::DenseMap<const SummaryEntry*, std::size_t> index_;
  /// Indices of members, and the last that was solved again.
  std::set<std::size_t> stale_;
  std::size_t sweep_ = 0;
};

}  // namespace jescape::analysis
