// What a call can do to the objects that its caller can reach, for each method and context.
//
// Invariant: a summary depends on its key alone, never on who asked first or on which thread.
#pragma once

#include "analysis/body/flow.h"
#include "classfile/hierarchy.h"
#include "support/arena.h"
#include "support/side_table.h"

namespace jescape::analysis {

struct SummaryKey {
  /// Only the first parameters can be given a class.
  static constexpr unsigned max_classes = 6;

  const Method* method = nullptr;
  /// If set, the summary is of a virtual call of `method` on any instance of this type.
  const Class* bound = nullptr;
  Constants constants = {};
  /// The exact class of each parameter, or null.
  std::array<const Class*, max_classes> classes = {};
  /// Failing its exact class: a type of `this` that is narrower than the method's class.
  const Class* receiver_type = nullptr;

  bool operator==(const SummaryKey&) const = default;
};

/// An order that is the same on every run.
bool name_less(const SummaryKey& left, const SummaryKey& right);

struct Task;

struct SummaryEntry {
  SummaryKey key;
  /// Null until it is final.
  std::atomic<const Body*> summary{nullptr};
  /// The scheduler's: the task that makes it, and the first of those that wait for it.
  Task* maker = nullptr;
  Task* waiters = nullptr;
};

/// Safe to use from any thread.
class SummaryTable {
 public:
  SummaryEntry& operator[](const SummaryKey& key);
  /// For the final summaries. Their traces are part of the verdicts' paths, and so are kept elsewhere.
  Arena& arena() { return arena_; }

 private:
  /// The keys of one method.
  struct Link {
    SummaryEntry entry;
    Link* next = nullptr;
  };

  Arena arena_;
  SideTable<SummaryEntry> plain_;
  SideTable<Link> special_;
};

}  // namespace jescape::analysis
