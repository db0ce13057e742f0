#include "gate/costs/changes.h"

#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/costs/cost_graph.h"

namespace jescape::gate {
namespace {

using alloc_model::Certainty;
using alloc_model::Cost;

/// Estimated gains and losses that differ by less than this share of the larger are taken to be equal.
constexpr double tolerance = 0.25;
/// Losses that are so many times the gains outweigh them, however rough the estimates are.
constexpr double clear_loss = 2;
/// How many times one call of a method is taken to run another, at most.
constexpr double greatest_weight = 4096;

struct Balance {
  double gained = 0;
  double lost = 0;
  bool is_exact = true;

  void add(const Gain& gain) {
    (gain.bytes > 0 ? gained : lost) += std::abs(gain.bytes);
    is_exact &= gain.is_exact;
  }
  double net() const {
    return is_exact || std::abs(gained - lost) > tolerance * std::max(gained, lost) ? gained - lost : 0;
  }
};

/// Tells which instructions of a method the base did not have.
class Novelty {
 public:
  Novelty(const Snapshot& snapshot, const MethodRecord& base, const MethodRecord& head)
      : snapshot_(snapshot), base_(base), head_(head) {}

  bool is_new(const Cost& cost) {
    if (base_.body == head_.body) return false;
    if (!shapes_) shapes_.emplace(*snapshot_.live->of(*head_.live), head_.live_captures);
    return shapes_->is_new_at(cost.instruction->bci, base_.effects);
  }

  /// At a new instruction, else at the last of those in the most loops.
  PlacedGain place(const Gain& gain) {
    PlacedGain placed{gain};
    std::pair<bool, unsigned> best;
    for (const Cost* cost : gain.record->live) {
      const std::pair<bool, unsigned> rank(
          is_new(*cost), snapshot_.live->of(*head_.live)->blocks[cost->instruction->block].loop_depth);
      if (rank < best) continue;
      best = rank;
      placed.cost = cost;
      placed.is_new = rank.first;
    }
    return placed;
  }

 private:
  const Snapshot& snapshot_;
  const MethodRecord& base_;
  const MethodRecord& head_;
  std::optional<Shapes> shapes_;
};

/// How far the forecast follows an old instruction turns on the work that it has done before.
bool rests_on_a_limit(const PlacedGain& gain) {
  if (!gain.cost || gain.is_new) return false;
  const alloc_model::Allocation& example = gain.cost->example;
  return example.cause.obstacle == alloc_model::Obstacle::TooComplex && gain.certainty != Certainty::Known;
}

Gain whole(const CostRecord& cost, const CostBook& book) {
  const CostId callee = cost.is_call() ? book.callee_of(cost) : CostId(none);
  const Range each = callee == none ? Range::of(cost.bytes) : book[callee].bytes;
  return {&cost, (cost.times * each).mean(), cost.certainty, cost.is_exact, false,
          false, cost.times.least > 0};
}

bool has_cost(const MethodRecord& method, const CostRecord& cost) {
  return llvm::any_of(method.costs, [&](const CostRecord& other) {
    return other.is_call() == cost.is_call() && without_numbers(other.name) == without_numbers(cost.name);
  });
}

/// Format 1 tells only whether a method allocated, how often, and some of the types.
Difference without_costs(const MethodRecord& base, const MethodRecord& head, const CostBook& book,
                         Novelty& novelty) {
  const bool has_more_objects =
      head.live_forecast && head.live_forecast->costly_count > base.allocation_count;
  const auto is_gain = [&](const Cost* cost) {
    return novelty.is_new(*cost) &&
           (!base.allocated_types.may_contain(type_token(cost->example)) || has_more_objects);
  };
  Difference difference;
  for (const CostRecord& cost : head.costs) {
    if (cost.is_steady() &&
        (base.allocates == alloc_model::Allocates::No || llvm::any_of(cost.live, is_gain)))
      difference.push_back(whole(cost, book));
  }
  std::ranges::stable_sort(difference, std::greater(), &Gain::bytes);
  return difference;
}

}  // namespace

CostChanges::CostChanges(const Snapshot& base, const Snapshot& head, const Matching& matching)
    : base_snapshot_(base), head_snapshot_(head), matching_(matching), base_(base), head_(head) {
  changes_.resize(llvm::size(head_.ids()));
  parallel_for(changes_.size(), [&](std::size_t index) {
    const MethodRecord* method = head_[CostId(index)].method;
    if (const MethodRecord* before = method ? matching.base_of(*method) : nullptr)
      changes_[CostId(index)] = own_change(*before, *method);
  });
  IdVector<CostId, double> weights(changes_.size());
  for (const CostId id : changes_.ids())
    if (changes_[id].own != 0) spread_from(id, weights);
  mark_unavoidable_gains();
}

void CostChanges::mark_unavoidable_gains() {
  const auto is_unavoidable = [](const Gain& gain) {
    return gain.is_in_every_call && gain.certainty == Certainty::Known;
  };
  std::vector<CostId> pending;
  for (const auto& [id, change] : changes_.entries())
    if (change.own > 0 && llvm::any_of(change.gains, is_unavoidable)) pending.push_back(id);
  while (!pending.empty()) {
    const CostId id = pending.back();
    pending.pop_back();
    if (std::exchange(changes_[id].is_in_every_call, true)) continue;
    for (const CostBook::Edge caller : head_[id].callers)
      if (caller.times.least > 0) pending.push_back(caller.node);
  }
}

CostChange CostChanges::own_change(const MethodRecord& base, const MethodRecord& head) const {
  CostChange change;
  if (base.is_outline || head.is_outline || !head_snapshot_.has_costs) return change;
  Novelty novelty(head_snapshot_, base, head);
  const Difference difference = base_snapshot_.has_costs ? difference_of(versions_, base, head)
                                                         : without_costs(base, head, head_, novelty);
  Balance all, known;
  for (const Gain& gain : difference) {
    // With an edit below it, the forecast of a method may get further, or less far, and guess at other
    // things.
    if (base.body == head.body && gain.certainty == Certainty::Likely && gain.is_of_library) continue;
    if (gain.bytes > 0) {
      const PlacedGain placed = novelty.place(gain);
      const bool is_doubtful = gain.certainty == Certainty::Estimated || rests_on_a_limit(placed);
      (is_doubtful ? change.doubtful : change.gains).push_back(placed);
      if (is_doubtful) continue;
    }
    all.add(gain);
    if (gain.certainty == Certainty::Known) known.add(gain);
  }
  // A pool or a reused buffer trades an object for each call against a larger one that its state seldom asks
  // for.
  const bool known_decides = known.net() != 0 && known.net() * all.net() < 0;
  change.own = (known_decides ? known : all).net();
  const auto newest = std::ranges::find_if(change.gains, &PlacedGain::is_new);
  if (change.own <= 0 && !all.is_exact && all.lost < clear_loss * all.gained && newest != change.gains.end())
    change.traded = *newest;
  if (known_decides)
    std::erase_if(change.gains, [](const Gain& gain) { return gain.certainty != Certainty::Known; });
  for (const CostRecord& cost : head.costs) {
    if (cost.is_steady() || base.body == head.body || !base_snapshot_.has_costs || has_cost(base, cost))
      continue;
    change.doubtful.push_back(novelty.place(whole(cost, head_)));
  }
  return change;
}

// Breadth first through the callers. Each passes its weight on once, so recursion ends.
void CostChanges::spread_from(CostId source, IdVector<CostId, double>& weights) {
  const double own = changes_[source].own;
  const bool is_sure = own > 0 && llvm::any_of(changes_[source].gains, [](const Gain& gain) {
                         return gain.certainty == Certainty::Known;
                       });
  std::vector<CostId> reached = {source};
  weights[source] = 1;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const CostId id = reached[next];
    const double weight = std::min(weights[id], greatest_weight);
    CostChange& change = changes_[id];
    change.total += weight * own;
    change.is_sure |= is_sure;
    for (const CostBook::Edge caller : head_[id].callers) {
      if (weights[caller.node] == 0) reached.push_back(caller.node);
      weights[caller.node] += std::max(caller.times.mean() * weight, 1 / greatest_weight);
    }
  }
  for (const CostId id : reached) weights[id] = 0;
}

std::optional<double> CostChanges::bytes_in_base(const MethodRecord& base) const {
  const CostBook::Node& node = base_[base_.id_of(base)];
  if (node.is_capped || (!base_snapshot_.has_costs && base.allocates != alloc_model::Allocates::No))
    return std::nullopt;
  return node.bytes.mean();
}

bool CostChanges::is_absorbed(const MethodRecord& head) const {
  bool has_callers = head.live && head.live->is_private() && !head.nest;
  llvm::SetVector<CostId> reached;
  reached.insert(head_.id_of(head));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const CostBook::Edge edge : head_[reached[next]].callers) {
      const MethodRecord* caller = head_[edge.node].method;
      if (!caller || !matching_.base_of(*caller)) {
        reached.insert(edge.node);
      } else if (caller != &head && !caller->is_initializer()) {
        if (changes_[edge.node].grew()) return false;
        has_callers = true;
      }
    }
  }
  return has_callers;
}

}  // namespace jescape::gate
