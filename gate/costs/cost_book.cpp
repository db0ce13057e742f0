#include "gate/costs/cost_book.h"

namespace jescape::gate {
namespace {

/// Each round takes in one more level of calls.
constexpr unsigned rounds = 12;
/// The calls of one method count for no more than this, or than the costliest of them.
constexpr double most_from_calls = 16384;

CostId id_in(const llvm::StringMap<CostId>& ids, llvm::StringRef name) {
  const auto found = ids.find(name);
  return found == ids.end() ? CostId(none) : found->second;
}

}  // namespace

CostBook::CostBook(const Snapshot& snapshot) {
  for (const ClassRecord& type : snapshot.classes)
    for (const MethodRecord& method : type.methods)
      methods_[type.name_of(method)] = by_method_[&method] = nodes_.add({&type, &method});
  for (const Dispatch& dispatch : snapshot.dispatches) {
    const CostId id = dispatches_[dispatch.name] = nodes_.add({});
    for (const std::string& target : dispatch.targets)
      link(id, id_in(methods_, target), Range::of(1.0 / dispatch.targets.size()));
  }
  for (const auto& [id, node] : nodes_.entries()) {
    if (!node.method) continue;
    for (const CostRecord& cost : node.method->costs)
      if (cost.is_call() && cost.is_steady()) link(id, callee_of(cost), cost.times);
  }
  estimate();
}

CostId CostBook::callee_of(const CostRecord& call) const {
  return id_in(call.kind == CostRecord::Kind::Virtual ? dispatches_ : methods_, call.name);
}

CostId CostBook::dispatch(llvm::StringRef name) const { return id_in(dispatches_, name); }

void CostBook::link(CostId caller, CostId callee, Range times) {
  if (callee == none) return;
  nodes_[caller].callees.push_back({callee, times});
  nodes_[callee].callers.push_back({caller, times});
}

// Each round reads only the one before, so the result does not depend on the order of the methods.
void CostBook::estimate() {
  IdVector<CostId, Range> own(nodes_.size());
  for (const auto& [id, node] : nodes_.entries()) {
    if (!node.method) continue;
    for (const CostRecord& cost : node.method->costs)
      if (cost.is_steady()) own[id] = own[id] + cost.times * Range::of(cost.bytes);
  }
  IdVector<CostId, std::pair<Range, bool>> last(nodes_.size());
  for (unsigned round = 1; round <= rounds; ++round) {
    for (const CostId id : nodes_.ids()) {
      Node& node = nodes_[id];
      Range sum;
      std::optional<Range> any;
      for (const Edge edge : node.callees) {
        const auto [bytes, is_capped] = last[edge.node];
        sum = sum + edge.times * bytes;
        any = bytes.hull(any.value_or(bytes));
        node.is_capped |= is_capped;
      }
      const double cap = std::max(most_from_calls, any.value_or(Range()).most);
      node.bytes = node.method ? own[id] + Range{std::min(sum.least, cap), std::min(sum.most, cap)}
                               : any.value_or(Range());
      node.is_capped |= sum.most > cap || (round == rounds && node.bytes != last[id].first);
    }
    for (const auto& [id, node] : nodes_.entries()) last[id] = {node.bytes, node.is_capped};
  }
}

}  // namespace jescape::gate
