#include "gate/costs/difference.h"

#include <cmath>
#include <map>

#include "gate/costs/term.h"

namespace jescape::gate {
namespace {

using alloc_model::Certainty;
using Kind = CostRecord::Kind;

/// How many methods are opened for one difference: of the new ones, and of the base's.
constexpr unsigned most_opened = 64;
/// A call comes back when another is opened, and for ever if it is recursive.
constexpr unsigned most_openings = 2;
/// An array of unknown length is not told from one of a constant length that is within this factor of it.
constexpr double size_doubt = 4;
/// A new implementation must cost this many times as much as the others to count.
constexpr double implementation_doubt = 1.25;
/// What a fast path is taken to save of the costs that it avoids, and how many times as much as those its own
/// may seem to be.
constexpr double fast_path_share = 0.5, fast_path_doubt = 2;

double most_bytes(const CostBook& book, CostId id) { return id == none ? 0 : book[id].bytes.most; }

class Subtraction {
 public:
  explicit Subtraction(const Versions& versions) : versions_(versions) {}

  Difference run(const MethodRecord& base, const MethodRecord& head) {
    add_costs(base, Base, {Base});
    add_costs(head, Head, {Head});
    for (unsigned opened = 0; opened < most_opened && open_a_call(); ++opened) continue;
    cancel_capped_calls();
    Difference difference;
    std::array<bool, 2> has_more_in_every_call = {};
    visit_terms([&](const Term& term, double bytes, CostId) {
      const Side side = bytes > 0 ? Head : Base;
      difference.push_back({bytes > 0 ? term.origin : nullptr, bytes, term.certainty[side], term.is_exact,
                            term.more_times() == 0, term.is_of_library,
                            term.times[Head].least > term.times[Base].least});
      has_more_in_every_call[side] |= term.times[side].least > 0 && !term.has_fast_path_in(other(side));
    });
    const Gain came = avoided_by_fast_path(Head), went = avoided_by_fast_path(Base);
    if (came.bytes > 0 && went.bytes == 0 && !has_more_in_every_call[Head])
      count_fast_path(difference, came, -1);
    if (went.bytes > 0 && came.bytes == 0 && !has_more_in_every_call[Base])
      count_fast_path(difference, went, 1);
    std::ranges::stable_sort(difference, std::greater(), &Gain::bytes);
    return difference;
  }

 private:
  /// The surest and costliest of the terms that only that version has a way round, with the bytes of them
  /// all.
  Gain avoided_by_fast_path(Side side) const {
    Gain avoided;
    std::pair<bool, double> best;
    for (const Term& term :
         llvm::concat<const Term>(llvm::make_second_range(objects_), llvm::make_second_range(calls_))) {
      if (!term.has_fast_path_in(side)) continue;
      const double bytes = term.bytes[other(side)];
      avoided.bytes += bytes;
      const std::pair rank(term.certainty[Head] == Certainty::Known, bytes);
      if (rank <= best) continue;
      best = rank;
      avoided.record = term.origin;
      avoided.certainty = term.certainty[Head];
    }
    return avoided;
  }

  /// A fast path is written to cost less than what it avoids, so its own costs do not add to those, unless
  /// they are plainly greater. `sign` is 1 if it went, and -1 if it came.
  static void count_fast_path(Difference& difference, Gain avoided, double sign) {
    double own = 0, others = 0;
    for (const Gain& gain : difference) (gain.bytes * sign < 0 ? own : others) += std::abs(gain.bytes);
    if (own > fast_path_doubt * avoided.bytes || others > fast_path_doubt * own) return;
    avoided.bytes = sign * (own + fast_path_share * std::max(own, avoided.bytes));
    if (sign < 0) avoided.record = nullptr;
    for (const Gain& gain : difference)
      if (gain.bytes * sign < 0) avoided.certainty = std::min(avoided.certainty, gain.certainty);
    difference.push_back(avoided);
  }

  /// `names` tells in which version the method's callees are looked up.
  void add_costs(const MethodRecord& method, Side names, const Way& way) {
    for (const CostRecord& cost : method.costs) {
      if (!cost.is_steady()) continue;
      if (!cost.is_call())
        objects_[{cost.kind, cost.name}].add(way.through(cost), Range::of(cost.bytes), cost.is_exact);
      else if (names == Base)
        add_call(versions_.base.callee_of(cost), way.through(cost));
      else
        add_head_call(cost, way.through(cost));
    }
  }

  void add_call(CostId callee, const Way& way) {
    if (callee != none) calls_[callee].add(way, versions_.base[callee].bytes, false);
  }

  void add_head_call(const CostRecord& call, const Way& way) {
    const CostId callee = versions_.head.callee_of(call);
    if (callee == none) return;
    if (call.kind == Kind::Virtual) return add_dispatch(call, callee, way);
    const CostId old = versions_.in_base(callee);
    old != none ? add_call(old, way) : add_new_method(callee, way);
  }

  void add_new_method(CostId id, const Way& way) {
    const CostBook::Node& node = versions_.head[id];
    if (llvm::is_contained(open_new_, id)) return;
    if (++opened_new_ > most_opened)
      return objects_[{Kind::Call, node.method->name}].add(way, node.bytes, false);
    open_new_.push_back(id);
    add_costs(*node.method, Head, way);
    open_new_.pop_back();
  }

  /// It stands for the base's dispatch, or for the costliest of its targets there, unless a new one costs
  /// more.
  void add_dispatch(const CostRecord& call, CostId dispatch, Way way) {
    auto [old, newest] = versions_.targets.at(dispatch);
    if (const CostId same = versions_.base.dispatch(call.name); same != none) old = same;
    const bool is_beyond_telling = old != none && versions_.base[old].is_capped;
    if (is_beyond_telling ||
        most_bytes(versions_.head, newest) <= implementation_doubt * most_bytes(versions_.base, old))
      return add_call(old, way);
    // Only a run can tell whether this call ever meets it.
    way.certainty = std::max(way.certainty, Certainty::Likely);
    add_new_method(newest, way);
  }

  static double bytes_of(Kind kind, const Term& term) {
    const double more = term.bytes[Head] - term.bytes[Base];
    const double before = term.times[Base].mean(), after = term.times[Head].mean();
    if (term.is_exact || kind == Kind::Call || before == 0 || after == 0) return more;
    const auto [smaller, larger] = std::minmax({term.bytes[Base] / before, term.bytes[Head] / after});
    return kind == Kind::New && larger > size_doubt * smaller ? more : term.more_times() * smaller;
  }

  /// Those that do not cancel.
  void visit_terms(llvm::function_ref<void(const Term&, double bytes, CostId callee)> visit) const {
    const auto offer = [&](const Term& term, double bytes, CostId callee) {
      if (std::abs(bytes) >= 1 && !term.is_only_regrouped()) visit(term, bytes, callee);
    };
    for (const auto& [key, term] : objects_) offer(term, bytes_of(key.first, term), none);
    for (const auto& [callee, term] : calls_) offer(term, bytes_of(Kind::Call, term), callee);
  }

  /// What costs "much" on both sides cannot be weighed, and would drown the rest.
  void cancel_capped_calls() {
    std::array<llvm::SmallVector<CostId>, 2> capped;
    visit_terms([&](const Term&, double bytes, CostId callee) {
      if (callee != none && versions_.base[callee].is_capped)
        capped[bytes > 0 ? Head : Base].push_back(callee);
    });
    if (capped[Base].empty() || capped[Head].empty()) return;
    for (const CostId callee : llvm::concat<CostId>(capped[Base], capped[Head])) calls_.erase(callee);
  }

  std::size_t capped_calls_of(CostId id) const {
    return llvm::count_if(versions_.base[id].callees,
                          [&](CostBook::Edge edge) { return versions_.base[edge.node].is_capped; });
  }

  /// It calls a method of which the other side has more.
  bool meets_other_side(const MethodRecord& callee, double bytes) const {
    return llvm::any_of(callee.costs, [&](const CostRecord& cost) {
      if (!cost.is_call() || !cost.is_steady()) return false;
      const auto term = calls_.find(versions_.base.callee_of(cost));
      return (term != calls_.end() && term->second.more_times() * bytes < 0);
    });
  }

  /// While gains stand against losses, the parts of a call may cancel where the whole does not.
  bool open_a_call() {
    bool gains = false, loses = false;
    CostId chosen = none;
    std::tuple<bool, bool, double> best;
    visit_terms([&](const Term&, double bytes, CostId callee) {
      (bytes > 0 ? gains : loses) = true;
      if (callee == none || !versions_.base[callee].method || opened_.lookup(callee) == most_openings) return;
      const MethodRecord& method = *versions_.base[callee].method;
      const std::tuple rank(!versions_.matching.head_of(method), meets_other_side(method, bytes),
                            std::abs(bytes));
      // The parts of what costs "much" in several ways only swamp the rest, unless they cancel.
      if (capped_calls_of(callee) > 1 && !std::get<0>(rank) && !std::get<1>(rank)) return;
      if (rank > best) std::tie(best, chosen) = std::pair(rank, callee);
    });
    if (!gains || !loses || chosen == none) return false;
    ++opened_[chosen];
    const Term term = std::exchange(calls_[chosen], {});
    for (const Side side : {Base, Head}) {
      if (term.times[side].most > 0)
        add_costs(
            *versions_.base[chosen].method, Base,
            {side, term.times[side], term.origin, term.certainty[side], term.bypasses[side],
             term.instructions[side], versions_.matching.head_of(*versions_.base[chosen].method) != nullptr});
    }
    return true;
  }

  const Versions& versions_;
  std::map<std::pair<Kind, llvm::StringRef>, Term> objects_;
  /// By the callee in the base.
  std::map<CostId, Term> calls_;
  llvm::DenseMap<CostId, unsigned> opened_;
  llvm::SmallVector<CostId> open_new_;
  unsigned opened_new_ = 0;
};

}  // namespace

Versions::Versions(const CostBook& its_base, const CostBook& its_head, const Matching& its_matching)
    : base(its_base), head(its_head), matching(its_matching) {
  for (const CostId id : head.ids()) {
    if (head[id].method) continue;
    Targets& found = targets[id];
    for (const CostBook::Edge target : head[id].callees) {
      const CostId before = in_base(target.node);
      if (before == none && most_bytes(head, target.node) > most_bytes(head, found.newest))
        found.newest = target.node;
      if (most_bytes(base, before) > most_bytes(base, found.old)) found.old = before;
    }
  }
}

CostId Versions::in_base(CostId method) const {
  const MethodRecord* before = matching.base_of(*head[method].method);
  return before ? base.id_of(*before) : CostId(none);
}

Difference difference_of(const Versions& versions, const MethodRecord& base, const MethodRecord& head) {
  return Subtraction(versions).run(base, head);
}

}  // namespace jescape::gate
