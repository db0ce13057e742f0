// The costs of one snapshot as a graph: its methods and dispatches, and the calls between them.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "gate/snapshot.h"

namespace jescape::gate {

enum class CostId : std::uint32_t {};

class CostBook {
 public:
  struct Edge {
    CostId node;
    Range times;
  };
  struct Node {
    /// Null for a dispatch.
    const ClassRecord* owner = nullptr;
    const MethodRecord* method = nullptr;
    /// On the steady path. A dispatch calls each of its targets equally often.
    std::vector<Edge> callees = {};
    std::vector<Edge> callers = {};
    /// An estimate for one call, callees included.
    Range bytes = {};
    /// Recursion or nested loops multiply the guesses beyond meaning, so `bytes` only says "much".
    bool is_capped = false;
  };

  explicit CostBook(const Snapshot& snapshot);

  const Node& operator[](CostId id) const { return nodes_[id]; }
  auto ids() const { return nodes_.ids(); }
  CostId id_of(const MethodRecord& method) const { return by_method_.at(&method); }
  /// These give `none` for what the snapshot does not have.
  CostId callee_of(const CostRecord& call) const;
  CostId dispatch(llvm::StringRef name) const;

 private:
  void link(CostId caller, CostId callee, Range times);
  void estimate();

  IdVector<CostId, Node> nodes_;
  llvm::StringMap<CostId> methods_;
  llvm::StringMap<CostId> dispatches_;
  llvm::DenseMap<const MethodRecord*, CostId> by_method_;
};

}  // namespace jescape::gate
