#include "gate/costs/hot_paths.h"

#include <llvm/ADT/MapVector.h>

#include "alloc-model/forecast/costs/cost_graph.h"

namespace jescape::gate {
namespace {

using Paths = llvm::DenseMap<const MethodRecord*, HotPath>;

/// By the recorded calls alone.
Paths follow_calls(const CostChanges& changes, llvm::ArrayRef<const MethodRecord*> entries) {
  const CostBook& book = changes.head();
  llvm::MapVector<CostId, CostId> entry_of;
  for (const MethodRecord* entry : entries)
    if (changes.of(*entry).grew()) entry_of[book.id_of(*entry)] = book.id_of(*entry);
  Paths paths;
  for (std::size_t next = 0; next < entry_of.size(); ++next) {
    const auto [id, entry] = entry_of.begin()[next];
    if (const MethodRecord* method = book[id].method; method && changes.of(*method).grew_by_itself())
      paths[method] = {book[entry].owner, book[entry].method, {}, &changes.of(*method).gains.front()};
    for (const CostBook::Edge edge : book[id].callees) entry_of.try_emplace(edge.node, entry);
  }
  return paths;
}

/// Keeps those that the entry points' own compilations bear out.
Paths confirm(const Paths& candidates, const alloc_model::CostGraph& graph, const CostChanges& changes,
              llvm::ArrayRef<const MethodRecord*> entries) {
  llvm::MapVector<const classfile::Method*, const MethodRecord*> roots;
  for (const MethodRecord* entry : entries)
    if (changes.of(*entry).grew()) roots[entry->live] = entry;
  std::vector<classfile::Place> places;
  for (const MethodRecord* method : llvm::make_first_range(candidates))
    for (const PlacedGain& gain : changes.of(*method).gains)
      places.push_back({method->live, gain.cost->instruction->bci});
  const auto ways = graph.ways_to(places, llvm::to_vector(llvm::make_first_range(roots)));
  Paths paths;
  for (const MethodRecord* method : llvm::make_first_range(candidates)) {
    for (const PlacedGain& gain : changes.of(*method).gains) {
      const auto way = ways.find({method->live, gain.cost->instruction->bci});
      if (way == ways.end() || way->second.certainty == alloc_model::Certainty::Estimated) continue;
      const std::vector<classfile::Place>& callers = way->second.callers;
      const MethodRecord* entry = callers.empty() ? method : roots.lookup(callers.back().method);
      paths[method] = {changes.head()[changes.head().id_of(*entry)].owner,
                       entry,
                       {callers.rbegin(), callers.rend()},
                       &gain};
      break;
    }
  }
  return paths;
}

}  // namespace

Paths find_hot_paths(const Snapshot& head, const CostChanges& changes,
                     llvm::ArrayRef<const MethodRecord*> entries) {
  Paths paths = follow_calls(changes, entries);
  return head.live_costs && !paths.empty() ? confirm(paths, *head.live_costs, changes, entries) : paths;
}

}  // namespace jescape::gate
