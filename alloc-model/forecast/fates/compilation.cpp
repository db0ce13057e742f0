#include "alloc-model/forecast/fates/compilation.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "alloc-model/forecast/fates/byte_ranges.h"
#include "alloc-model/forecast/fates/path_sums.h"

namespace jescape::alloc_model::forecasting {
namespace {

using Kind = Event::Kind;

bool is_call_obstacle(Obstacle obstacle) {
  return obstacle >= Obstacle::CalleeTooLarge && obstacle <= Obstacle::UsedByHandler;
}

/// C2 looks into a callee that it does not inline only if it knows which one runs.
bool escapes_for_locks(Obstacle obstacle) {
  return obstacle == Obstacle::Escapes || obstacle == Obstacle::SpecialClass ||
         obstacle == Obstacle::MethodTooLarge || obstacle == Obstacle::TooComplex ||
         (obstacle >= Obstacle::ManyReceivers && obstacle <= Obstacle::NotInlinable);
}

struct NodeState {
  /// The gravest obstacle so far, with the doubt on it.
  Cause cause = {};
  DoubtId doubt = DoubtId::None;
  bool is_shared = false;
  /// Over its Allocate events; there is no doubt if any of them is sure.
  std::optional<Range> bytes = {};
  DoubtId reached_doubt = DoubtId::None;
  llvm::SmallVector<EventId, 2> events = {};
  std::uint32_t elided_locks = 0;

  bool stays() const { return cause.obstacle != Obstacle::None; }
};

/// What is sure outweighs what is in doubt, and an escape outweighs what C2 might overcome.
auto gravity(const Cause& cause, const Doubt& doubt) {
  const int certainty = -static_cast<int>(std::max(cause.certainty(), doubt.certainty));
  return std::tuple(static_cast<bool>(cause), !doubt, certainty,
                    !doubt && cause.obstacle == Obstacle::Escapes);
}

/// An array of unknown length is taken to have this many bytes more than it must.
constexpr std::int64_t usual_contents = 32;

class FateFinder {
 public:
  Compilation run(const C2Rules& rules, const Method& root, Trace& trace) {
    rules_ = &rules;
    trace_ = &trace;
    Compilation result;
    result.forecast.method = &root;
    result.forecast.bytes_per_call = result.forecast.bytes.most = 0;
    if (trace.end == EventId::None || trace.end == EventId::Start) return result;
    find_live_events();
    settle_doubts();
    keep_loops_with_calls();
    apply_events();
    if (!rules_->repeats_analysis) obstruct_nested();
    obstruct_cycles();
    do spread_to_held();
    while (apply_conditions());
    sums_.reset(trace, live_);
    callers_.reset(trace.scopes.size());
    list_locks(result.forecast);
    list_allocations(result.forecast);
    list_calls(result);
    conclude(result.forecast);
    // Most compilations are kept to the end.
    result.forecast.allocations.shrink_to_fit();
    result.calls.shrink_to_fit();
    result.results.shrink_to_fit();
    result.unknown_calls.shrink_to_fit();
    return result;
  }

 private:
  auto live_events(Kind kind) const {
    return llvm::map_range(by_kind_[static_cast<std::size_t>(kind)],
                           [this](EventId id) -> const Event& { return trace_->events[id]; });
  }

  void find_live_events() {
    is_live_.reset(trace_->events.size());
    live_.assign(1, trace_->end);
    while (!live_.empty()) {
      EventId id = live_.back();
      live_.pop_back();
      for (; !is_live_[id]; id = trace_->events[id].previous) {
        is_live_[id] = true;
        const Event& event = trace_->events[id];
        if ((event.kind == Kind::Join || event.kind == Kind::Repeat) && event.other != EventId::None)
          live_.push_back(event.other);
      }
    }
    for (std::vector<EventId>& events : by_kind_) events.clear();
    for (const EventId id : llvm::drop_begin(is_live_.ids())) {
      if (!is_live_[id]) continue;
      live_.push_back(id);
      by_kind_[static_cast<std::size_t>(trace_->events[id].kind)].push_back(id);
    }
  }

  const Doubt& doubt_of(DoubtId id) const { return trace_->doubts[id].doubt; }
  /// Of two doubts on one way to something, and of those on two ways.
  DoubtId graver(DoubtId left, DoubtId right) const {
    return &doubt_of(left).or_graver(doubt_of(right)) == &doubt_of(left) ? left : right;
  }
  DoubtId lighter(DoubtId left, DoubtId right) const {
    return std::pair(doubt_of(right).certainty, right) < std::pair(doubt_of(left).certainty, left) ? right
                                                                                                   : left;
  }

  /// Gives each event the gravest of its doubts that are not void, and of those the outermost.
  void settle_doubts() {
    settled_.reset(trace_->doubts.size());
    sides_.reset(trace_->doubts.size());
    for (const Event& side : live_events(Kind::Side)) ++sides_[side.doubt];
    for (const DoubtId id : llvm::drop_begin(settled_.ids())) {
      const NestedDoubt& doubt = trace_->doubts[id];
      const bool holds = doubt.test == DoubtId::None || sides_[doubt.test] >= 2;
      settled_[id] = holds ? graver(settled_[doubt.outer], id) : settled_[doubt.outer];
    }
    for (const EventId id : live_)
      if (Event& event = trace_->events[id]; event.kind != Kind::Unknown) event.doubt = settled_[event.doubt];
  }

  /// C2 does not unroll a loop that holds a real call, or another loop that stays.
  void keep_loops_with_calls() {
    holds_call_.reset(trace_->scopes.size());
    for (const ScopeId id : llvm::reverse(trace_->scopes.ids())) {
      Scope& scope = trace_->scopes[id];
      if (holds_call_[id] && !scope.callee) scope.dissolved = false;
      if (holds_call_[id] || !scope.dissolved) holds_call_[scope.parent] = true;
    }
  }

  bool obstruct(NodeId node, const Cause& cause, DoubtId doubt) {
    NodeState& state = nodes_[node];
    state.is_shared |= escapes_for_locks(cause.obstacle);
    // In the first turn of a loop a length may seem a constant, so that only the index is blamed.
    const bool is_deeper =
        cause.obstacle == Obstacle::VariableLength && state.cause.obstacle == Obstacle::VariableIndex;
    const auto order = gravity(cause, doubt_of(doubt)) <=> gravity(state.cause, doubt_of(state.doubt));
    if (!cause || std::is_lt(order) || (std::is_eq(order) && !is_deeper)) return false;
    state.cause = cause;
    state.doubt = doubt;
    return true;
  }

  void apply_events() {
    nodes_.reset(trace_->nodes.size());
    holds_.clear();
    conditional_.clear();
    for (const EventId id : live_) {
      const Event& event = trace_->events[id];
      const Scope& scope = trace_->scopes[event.scope];
      if (event.kind == Kind::Allocate) {
        NodeState& state = nodes_[event.node];
        state.reached_doubt = state.bytes ? lighter(state.reached_doubt, event.doubt) : event.doubt;
        state.events.push_back(id);
        state.bytes = state.bytes.value_or(event.amount).hull(event.amount);
      } else if (event.kind == Kind::Obstruct && (event.scope == ScopeId::Root || !scope.dissolved)) {
        obstruct(event.node, trace_->causes[event.cause], event.doubt);
      } else if ((event.kind == Kind::Obstruct && scope.is_unrolled_late) ||
                 event.kind == Kind::ObstructIfNeeded || event.kind == Kind::ObstructWith) {
        conditional_.push_back(&event);
      } else if (event.kind == Kind::Cross && !scope.dissolved) {
        obstruct(event.node, scope.cause, event.doubt);
      } else if (event.kind == Kind::Hold) {
        holds_.push_back(&event);
      }
    }
    llvm::stable_sort(holds_,
                      [](const Event* left, const Event* right) { return left->holder < right->holder; });
  }

  llvm::ArrayRef<const Event*> held_by(NodeId holder) const {
    const auto found =
        std::ranges::equal_range(holds_, holder, {}, [](const Event* hold) { return hold->holder; });
    return {holds_.data() + (found.begin() - holds_.begin()), found.size()};
  }

  Cause cause_at(const Event& hold, Obstacle obstacle) const {
    return {obstacle, trace_->causes[hold.cause].place};
  }

  // In `new Outer(new Middle(leaf))` the store into Outer comes after its allocation, so C2 sees through it
  // only once Outer is gone. Without a second analysis that is too late for what Middle holds, as measured.
  void obstruct_nested() {
    for (const Event* outer : holds_) {
      if (outer->node <= outer->holder) continue;
      for (const Event* inner : held_by(outer->node)) {
        obstruct(inner->node, cause_at(*inner, Obstacle::NestedTooDeep), inner->doubt);
        if (inner->node > outer->holder)
          obstruct(outer->node, cause_at(*outer, Obstacle::NestedTooDeep), inner->doubt);
      }
    }
  }

  /// C2 removes an object only after all that hold it, so what holds itself, directly or not, stays.
  void obstruct_cycles() {
    if (holds_.empty()) return;
    IdVector<NodeId, std::uint32_t> holders;
    holders.reset(nodes_.size());
    for (const Event* hold : holds_) ++holders[hold->node];
    llvm::SmallVector<NodeId, 32> removable;
    for (const NodeId node : nodes_.ids())
      if (holders[node] == 0) removable.push_back(node);
    while (!removable.empty()) {
      for (const Event* hold : held_by(removable.pop_back_val()))
        if (--holders[hold->node] == 0) removable.push_back(hold->node);
    }
    for (const Event* hold : holds_)
      if (holders[hold->holder] > 0)
        obstruct(hold->node, cause_at(*hold, Obstacle::HeldByHeapObject), hold->doubt);
  }

  /// Ends because a node is queued again only when its state has grown graver.
  void spread_to_held() {
    if (holds_.empty()) return;
    llvm::SmallVector<NodeId, 32> pending;
    for (const NodeId node : nodes_.ids())
      if (nodes_[node].stays()) pending.push_back(node);
    while (!pending.empty()) {
      const NodeId id = pending.pop_back_val();
      const NodeState& holder = nodes_[id];
      const bool travels =
          holder.cause.obstacle == Obstacle::Escapes || is_call_obstacle(holder.cause.obstacle);
      for (const Event* hold : held_by(id)) {
        const bool newly_shared = holder.is_shared && !std::exchange(nodes_[hold->node].is_shared, true);
        const Cause cause = travels ? holder.cause : cause_at(*hold, Obstacle::HeldByHeapObject);
        if (obstruct(hold->node, cause, graver(holder.doubt, hold->doubt)) || newly_shared)
          pending.push_back(hold->node);
      }
    }
  }

  /// The doubt on an allocation that stays, and whose slow path is therefore a real call.
  std::optional<DoubtId> stays_as_call(NodeId node) const {
    const NodeState& state = nodes_[node];
    if (!state.bytes || !state.stays() || state.cause.certainty() != Certainty::Known) return std::nullopt;
    return graver(state.reached_doubt, state.doubt);
  }

  /// The doubt on the condition of that event, if it holds.
  std::optional<DoubtId> condition_of(const Event& event) const {
    if (event.kind == Kind::ObstructWith) return stays_as_call(event.holder);
    const bool is_nested = event.kind == Kind::ObstructIfNeeded;
    const Lifetime& own = trace_->nodes[event.node].lifetime;
    const Lifetime& holder = is_nested ? trace_->nodes[event.holder].lifetime : own;
    if (std::max(own.last_use, holder.last_use) > own.birth || (is_nested && own.is_written_late))
      return DoubtId::None;
    const NodeId newest = std::max({event.node, own.newest, holder.newest});
    for (const NodeId later : llvm::drop_begin(
             llvm::enum_seq_inclusive(event.node, newest, llvm::force_iteration_on_noniterable_enum))) {
      // The call of `valueOf` goes too late for a holder that is live across it, even if the box goes.
      const bool is_boxing = trace_->nodes[later].kind == analysis::SiteKind::Box && nodes_[later].bytes;
      if (is_boxing && event.holder != event.node) return nodes_[later].reached_doubt;
      if (const std::optional<DoubtId> doubt = stays_as_call(later)) return doubt;
    }
    return std::nullopt;
  }

  /// Says whether any state has grown graver.
  bool apply_conditions() {
    bool changed = false;
    // The later of two objects keeps the earlier, so backwards one pass mostly does.
    for (const Event* event : llvm::reverse(conditional_)) {
      if (nodes_[event->node].stays() && nodes_[event->node].doubt == DoubtId::None) continue;
      if (const std::optional<DoubtId> doubt = condition_of(*event))
        changed |= obstruct(event->node, trace_->causes[event->cause], graver(event->doubt, *doubt));
    }
    return changed;
  }

  /// Without the frames of lambdas' classes, which have no source.
  CallStack stack_of(Place place, ScopeId scope) const {
    const bool is_shown =
        !place.method->owner->lambda || place.method == trace_->scopes[ScopeId::Root].callee;
    return is_shown ? CallStack(place, callers_of(scope)) : callers_of(scope);
  }

  const CallStack& callers_of(ScopeId id) const {
    while (id != ScopeId::Root && !trace_->scopes[id].callee) id = trace_->scopes[id].parent;
    const Scope& scope = trace_->scopes[id];
    if (id != ScopeId::Root && callers_[id].size() == 0) callers_[id] = stack_of(scope.place, scope.parent);
    return callers_[id];
  }

  /// The scope of the method that is compiled with this one in it.
  ScopeId unit_of(ScopeId id) const {
    while (id != ScopeId::Root && (trace_->scopes[id].dissolved || !trace_->scopes[id].callee))
      id = trace_->scopes[id].parent;
    return id;
  }

  std::uint16_t loop_depth(ScopeId id) const {
    std::uint16_t depth = 0;
    for (; id != ScopeId::Root; id = trace_->scopes[id].parent) depth += !trace_->scopes[id].callee;
    return depth;
  }

  /// What the turns of the loops around it depend on, if they vary.
  std::optional<Taint> varying_turns(ScopeId id) const {
    std::optional<Taint> taint;
    for (; id != ScopeId::Root; id = trace_->scopes[id].parent)
      if (const Scope& scope = trace_->scopes[id]; scope.is_open_ended)
        taint = taint.value_or(0) | scope.exits;
    return taint;
  }

  void list_growth(MethodForecast& forecast, const Allocation& allocation, NodeId id) const {
    const Node& node = trace_->nodes[id];
    const auto add = [&](Growth::Kind kind, Taint taint) {
      add_growth(forecast.growth,
                 {.kind = kind, .place = allocation.stack.outermost(), .type = allocation.type}, taint);
    };
    if (allocation.type->is_array() && !allocation.bytes) add(Growth::Kind::Length, node.length);
    if (const std::optional<Taint> turns = varying_turns(node.scope)) add(Growth::Kind::Turns, *turns);
  }

  void list_locks(MethodForecast& forecast) {
    IdVector<LockId, std::size_t> listed_at;
    listed_at.reset(trace_->locks.size(), none);
    const bool enabled = rules_->compiles && rules_->escape_analysis && rules_->eliminate_locks;
    for (const Event& event : live_events(Kind::Lock)) {
      const LockSite& site = trace_->locks[event.lock];
      const bool elided = enabled && event.node != NodeId::None && !nodes_[event.node].is_shared &&
                          unit_of(trace_->nodes[event.node].scope) == unit_of(site.held_in);
      if (listed_at[event.lock] == none) {
        listed_at[event.lock] = forecast.locks.size();
        forecast.locks.push_back({stack_of(site.place, site.scope), elided});
        if (elided) ++nodes_[event.node].elided_locks;
      }
      forecast.locks[listed_at[event.lock]].elided &= elided;
    }
  }

  void list_allocations(MethodForecast& forecast) {
    for (const NodeId id : nodes_.ids()) {
      const NodeState& state = nodes_[id];
      const Node& node = trace_->nodes[id];
      if (!state.bytes) continue;
      Allocation& allocation = forecast.allocations.emplace_back();
      allocation.stack = stack_of(node.place, node.scope);
      allocation.kind = node.kind;
      allocation.type = node.summary->type;
      // A box that may come from the cache takes nothing or all of its size.
      const bool may_be_cached = node.kind == analysis::SiteKind::Box && !state.bytes->is_exact();
      if (state.bytes->is_exact() || may_be_cached) allocation.bytes = state.bytes->high;
      allocation.usual_bytes =
          std::min<std::int64_t>({state.bytes->low + usual_contents, state.bytes->high, UINT32_MAX});
      if (!may_be_cached) allocation.count = sums_.count(state.events);
      allocation.loop_depth = loop_depth(node.scope);
      allocation.is_unavoidable = !may_be_cached && sums_.is_unavoidable(state.events);
      allocation.fate = state.stays() ? Fate::Heap : Fate::ScalarReplaced;
      allocation.cause = state.cause;
      allocation.doubt = doubt_of(graver(state.reached_doubt, state.doubt));
      allocation.elided_locks = state.elided_locks;
      if (allocation.is_known()) list_growth(forecast, allocation, id);
    }
  }

  void list_calls(Compilation& result) {
    std::vector<EventId>& calls = by_kind_[static_cast<std::size_t>(Kind::Call)];
    const auto scope_of = [&](EventId id) { return trace_->events[id].scope; };
    std::ranges::stable_sort(calls, {}, scope_of);
    for (llvm::ArrayRef<EventId> rest = calls; !rest.empty();) {
      const ScopeId id = scope_of(rest.front());
      const llvm::ArrayRef<EventId> events =
          rest.take_while([&](EventId event) { return scope_of(event) == id; });
      rest = rest.drop_front(events.size());
      DoubtId doubt = trace_->events[events.front()].doubt;
      for (const EventId event : events) doubt = lighter(doubt, trace_->events[event].doubt);
      const Scope& scope = trace_->scopes[id];
      result.calls.push_back({scope.callee, callers_of(id), sums_.count(events), loop_depth(id),
                              sums_.is_unavoidable(events), doubt_of(doubt), scope.cause, scope.overrides,
                              scope.is_on_argument, scope.arguments, varying_turns(id)});
    }
    for (const Event& event : live_events(Kind::Unknown)) {
      const NestedDoubt& own = trace_->doubts[event.doubt];
      const bool is_guarded = doubt_of(settled_[own.outer]).certainty == Certainty::Guarded;
      result.unknown_calls.push_back({callers_of(event.scope), own.doubt, event.is_call, is_guarded});
    }
    for (const Event& event : live_events(Kind::Result)) {
      const NodeState& state = nodes_[event.node];
      result.results.push_back(
          {trace_->scopes[event.scope].place.bci,
           {state.stays() ? Fate::Heap : Fate::ScalarReplaced, state.cause, state.elided_locks}});
    }
  }

  /// Whether a builder goes turns on the profile that the rest of the program has left in the JDK.
  bool is_kept_builder(NodeId id) const {
    return nodes_[id].cause.obstacle == Obstacle::StringContents &&
           !trace_->nodes[id].summary->type->is_array();
  }

  Sum heap_bytes(llvm::function_ref<bool(NodeId)> is_left_out) {
    return sums_.total([&](EventId id) {
      const Event& event = trace_->events[id];
      const bool counts =
          event.kind == Kind::Allocate && nodes_[event.node].stays() && !is_left_out(event.node);
      return counts ? event.amount : Range::of(0);
    });
  }

  void conclude(MethodForecast& forecast) {
    const auto unknown = live_events(Kind::Unknown);
    if (!unknown.empty()) forecast.doubt = trace_->doubts[(*unknown.begin()).doubt].doubt;
    const Allocation* culprit = forecast.culprit();
    if (culprit && !forecast.doubt) forecast.doubt = culprit->doubt;
    const Sum all = culprit ? heap_bytes([](NodeId) { return false; }) : Sum();
    const auto may_be_removed = [&](NodeId id) {
      return nodes_[id].doubt != DoubtId::None || (!all.exact() && is_kept_builder(id));
    };
    const double least =
        llvm::any_of(nodes_.ids(), may_be_removed) ? heap_bytes(may_be_removed).least : all.least;
    forecast.bytes = to_byte_range({least, unknown.empty() ? all.most : INFINITY});
    // Tests of long-lived state raise no doubt if every side of them allocates.
    if (culprit && (!culprit->doubt || least > 0))
      forecast.allocates = Allocates::Yes;
    else if (forecast.doubt)
      forecast.allocates = Allocates::Depends;
    if (forecast.allocates == Allocates::Yes) forecast.doubt = {};
    forecast.bytes_per_call = !unknown.empty() || forecast.doubt ? std::nullopt : all.exact();
  }

  const C2Rules* rules_ = nullptr;
  Trace* trace_ = nullptr;
  IdVector<EventId, char> is_live_;
  IdVector<ScopeId, char> holds_call_;
  std::vector<EventId> live_;
  std::array<std::vector<EventId>, static_cast<std::size_t>(Kind::Result) + 1> by_kind_;
  IdVector<DoubtId, unsigned> sides_;
  IdVector<DoubtId, DoubtId> settled_;
  IdVector<NodeId, NodeState> nodes_;
  /// Sorted by holder.
  std::vector<const Event*> holds_;
  /// The obstacles that hold only on a condition.
  std::vector<const Event*> conditional_;
  /// For each scope of a call, once it is asked for.
  mutable IdVector<ScopeId, CallStack> callers_;
  PathSums sums_;
};

}  // namespace

void OpenCall::adopt(Allocation& allocation, const Method& target) const {
  allocation.doubt = doubt_within(allocation.doubt);
  allocation.count = allocation.count && count ? std::optional(*allocation.count * *count) : std::nullopt;
  allocation.loop_depth += loop_depth;
  allocation.is_unavoidable &= is_unavoidable;
  // It leaves the callee, and it is the call that keeps C2 from following it.
  if (allocation.cause.obstacle == Obstacle::Escapes && allocation.cause.callee == &target && refusal)
    allocation.cause = refusal;
}

Compilation decide_fates(const C2Rules& rules, const Method& root, Trace& trace) {
  thread_local FateFinder finder;
  return finder.run(rules, root, trace);
}

}  // namespace jescape::alloc_model::forecasting
