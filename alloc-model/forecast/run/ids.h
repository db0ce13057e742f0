// Indexes into a Trace. Ids grow in the order in which a run makes things, so the lower is the older.
#pragma once

#include <llvm/ADT/Sequence.h>

#include <cstdint>
#include <vector>

#include "support/ids.h"

namespace jescape::alloc_model::forecasting {

/// Where a loop is asked for, Root stands for none.
enum class ScopeId : std::uint16_t { Root };
enum class NodeId : std::uint32_t { None = none };
enum class EventId : std::uint32_t { Start, None = none };
enum class DoubtId : std::uint32_t { None };
enum class CauseId : std::uint32_t {};
enum class LockId : std::uint32_t {};

/// A vector that only one type of id can index.
template <typename Id, typename T>
class IdVector {
 public:
  T& operator[](Id id) { return items_[static_cast<std::size_t>(id)]; }
  const T& operator[](Id id) const { return items_[static_cast<std::size_t>(id)]; }

  std::size_t size() const { return items_.size(); }
  Id next_id() const { return static_cast<Id>(items_.size()); }
  auto ids() const { return llvm::enum_seq(Id{}, next_id(), llvm::force_iteration_on_noniterable_enum); }

  Id add(const T& item) {
    items_.push_back(item);
    return static_cast<Id>(items_.size() - 1);
  }
  /// Keeps its memory.
  void reset(std::size_t count = 0, const T& item = {}) { items_.assign(count, item); }

 private:
  std::vector<T> items_;
};

}  // namespace jescape::alloc_model::forecasting
