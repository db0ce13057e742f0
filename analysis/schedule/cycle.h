// The summaries of methods that call each other, found together.
//
// Members read each other's provisional summaries, which start empty, and a member is solved again
// when one that it read has changed. When none has, each summary accounts for the others', so by
// induction on the depth of calls all are sound. It ends because a summary that keeps changing is
// coarsened, and in the end gives up. Merging is not monotone, so a summary may swing between two forms. It
// is then their join, which accounts for both.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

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

  /// A summary that has not been given to its member yet.
  struct Draft {
    std::unique_ptr<Scratch> memory;
    const Body* summary = nullptr;
    std::uint64_t fingerprint = 0;
  };

  // These two change nothing, so threads may use them together.
  /// The provisional summary of `entry`, or null for one with no flows.
  const Body* summary_of(const SummaryEntry& entry) const { return members_[index_.at(&entry)].summary; }
  Draft draft(const SummaryEntry& entry, const Solution& solution) const;

  void note_read(const SummaryEntry& entry, SummaryEntry& reader);
  void update(const SummaryEntry& entry, Draft draft, Environment& environment);
  /// The members to solve again, none of which is known to read another of them. Empty when the summaries are
  /// final. It frees those that were replaced, so no solver may hold one.
  llvm::SmallVector<SummaryEntry*, 1> next_round();

  struct Member {
    SummaryEntry* entry;
    const Body* summary = nullptr;
    std::unique_ptr<Scratch> memory = nullptr;
    /// Of each summary that it has had, in order. The present one is the join of the last `joined` of them.
    llvm::SmallVector<std::uint64_t, 2> fingerprints = {0};
    unsigned joined = 1;
    /// Its summary holds whatever the others become.
    bool is_final = false;

    /// Those that have read `summary`.
    llvm::SmallVector<SummaryEntry*, 2> readers = {};
    /// The members that it has ever read.
    llvm::SmallPtrSet<const SummaryEntry*, 4> callees = {};
  };
  llvm::ArrayRef<Member> members() const { return members_; }

 private:
  Member& operator[](const SummaryEntry& entry) { return members_[index_.at(&entry)]; }

  std::vector<Member> members_;
  llvm::DenseMap<const SummaryEntry*, std::size_t> index_;
  /// Indices of members, and the last that was solved again.
  std::set<std::size_t> stale_;
  std::size_t sweep_ = 0;
  std::vector<std::unique_ptr<Scratch>> replaced_;
};

}  // namespace jescape::analysis
