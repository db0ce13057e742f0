#include "alloc-model/forecast/costs/cost_graph.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <set>

#include "alloc-model/forecast/costs/estimate.h"
#include "classfile/names.h"
#include "ir/linker.h"

namespace jescape::alloc_model {
namespace {

using classfile::Method;
using forecasting::Compilation;
using forecasting::OpenCall;

constexpr unsigned most_forwarders = 4;
constexpr std::size_t most_library_targets = 12;
/// An example that lies deeper is told by its first call alone.
constexpr std::size_t deepest_example = 256;

bool is_steady(const Allocation& allocation) { return allocation.certainty() != Certainty::Guarded; }

/// What a method returns may yet be removed by its caller, so any other object is the better example.
auto doubtfulness(const Allocation& allocation) {
  const bool is_returned = allocation.cause.obstacle == Obstacle::Escapes &&
                           allocation.cause.callee == allocation.stack.outermost().method;
  return std::pair(allocation.certainty(), is_returned);
}

constexpr std::pair surest_of_all(Certainty::Known, false);

auto remoteness(const Allocation& allocation) {
  return std::pair(allocation.certainty(), allocation.stack.size());
}

bool keep_surer(std::optional<Allocation>& known, const Allocation& other) {
  if (!is_steady(other) || (known && doubtfulness(*known) <= doubtfulness(other))) return false;
  known = other;
  return true;
}

Allocation under(const OpenCall& call, Allocation inner) {
  call.adopt(inner, *inner.stack.outermost().method);
  inner.stack = inner.stack.size() > deepest_example ? call.stack : inner.stack.under(call.stack);
  return inner;
}

bool gave_up(const Compilation& compilation) {
  return compilation.forecast.doubt.kind == Doubt::Kind::TooComplex &&
         compilation.forecast.allocations.empty() && compilation.calls.empty();
}

/// What lies behind a guard counts only if the guard is the method's own.
bool is_listed(const Doubt& doubt, const Method& root) {
  return doubt.certainty != Certainty::Guarded || doubt.place.method == &root;
}

}  // namespace

CostGraph::CostGraph(Sources sources, llvm::ArrayRef<const Method*> methods)
    : sources_(sources), nodes_(methods.size()), index_(methods.size()) {
  for (const auto [index, method] : llvm::enumerate(methods)) {
    nodes_[index].method = method;
    index_[method] = index;
  }
}

void CostGraph::add(const Compilation& compilation) {
  Node& node = nodes_[index_.at(compilation.forecast.method)];
  node.costs.is_outline = gave_up(compilation);
  std::vector<Part> parts;
  visit_parts(
      *node.method, compilation,
      [&](Part part) {
        keep_surer(node.surest, part.allocation);
        parts.push_back(std::move(part));
      },
      [&](const OwnCall& own) { node.own_calls.push_back(own); });
  itemize(node, parts);
  drop_idle_calls(node);
  if (node.costs.is_outline) return;
  for (const forecasting::UnknownCall& call : compilation.unknown_calls)
    if (call.is_call && !call.is_guarded && call.callers.size() == 0)
      node.costs.unknown_calls.push_back(call.doubt);
}

/// Most calls lie in an inlined method of the program that is sure to cost heap already, or repeat another.
void CostGraph::drop_idle_calls(Node& node) const {
  const bool is_settled = node.surest && doubtfulness(*node.surest) == surest_of_all;
  std::set<std::tuple<std::uint32_t, const Method*, const Node*, Certainty, Certainty, bool>> seen;
  std::erase_if(node.own_calls, [&](const OwnCall& own) {
    const OpenCall& call = own.call;
    const Method* inlined = first_own_frame(call.stack);
    if (!inlined || call.is_callback()) return false;
    const std::uint32_t bci = call.stack.outermost().bci;
    const auto is_sure_there = [&](const Cost& cost) {
      return cost.instruction->bci == bci && cost.callee == inlined &&
             cost.example.certainty() == Certainty::Known;
    };
    return (is_settled && llvm::any_of(node.costs.costs, is_sure_there)) ||
           !seen.emplace(bci, inlined, own.target, call.doubt.certainty, call.refusal.certainty(),
                         call.is_on_argument)
                .second;
  });
  node.own_calls.shrink_to_fit();
}

void CostGraph::finish() {
  for (const std::unique_ptr<Node>& group : llvm::make_second_range(groups_)) {
    if (group->method->owner->origin != classfile::Origin::Jdk) continue;
    for (const Node* member : group->members) in_groups_[group->method].push_back(member->method);
  }
  spread_surest();
  parallel_for(nodes_.size(), [&](std::size_t index) {
    std::vector<Part> parts;
    const std::vector<OwnCall> calls = std::move(nodes_[index].own_calls);
    for (const OwnCall& own : calls) visit_part(own, [&](Part part) { parts.push_back(std::move(part)); });
    itemize(nodes_[index], parts);
  });
}

const Method& CostGraph::behind(const Method& method) const {
  classfile::Program& program = sources_.functions.program();
  const Method* current = &method;
  for (unsigned depth = 0; depth < most_forwarders && !index_.contains(current); ++depth) {
    const classfile::MemberRef* next = nullptr;
    if (const classfile::Lambda* lambda = current->owner->lambda) {
      if (lambda->kind != classfile::HandleKind::NewInvokeSpecial) next = lambda->implementation;
    } else if (current->has(classfile::access::synthetic) &&
               current->owner->origin == classfile::Origin::Input) {
      if (const ir::Function* function = sources_.functions.of(*current))
        for (const ir::Instruction& at : function->instructions)
          if (at.op == ir::Op::Invoke) next = at.member;
    }
    const Method* callee = next ? program.resolve_method(*next) : nullptr;
    if (!callee) break;
    current = callee;
  }
  return *current;
}

const CostGraph::Node* CostGraph::node_behind(const Method& method) const {
  const auto found = index_.find(&behind(method));
  return found == index_.end() ? nullptr : &nodes_[found->second];
}

std::vector<const Method*> CostGraph::implementations(const Method& callee) const {
  std::vector<const Method*> own;
  // All the implementations of one of the JDK's methods are costly to find, and most are never called here.
  if (callee.owner->origin == classfile::Origin::Jdk) {
    own = in_groups_.lookup(&callee);
  } else {
    for (const Method* target : sources_.in_sight.targets(*callee.owner, callee).methods)
      if (const Node* node = node_behind(*target)) own.push_back(node->method);
  }
  llvm::sort(own,
             [](const Method* left, const Method* right) { return classfile::name_less(*left, *right); });
  own.erase(llvm::unique(own), own.end());
  return own;
}

const CostGraph::Node* CostGraph::node_of(const OpenCall& call) const {
  if (call.overrides.empty()) return node_behind(*call.callee);
  const std::scoped_lock guard(groups_mutex_);
  std::unique_ptr<Node>& group = groups_[call.overrides.data()];
  if (group) return group.get();
  group = std::make_unique<Node>();
  group->method = call.callee;
  group->is_group = true;
  for (const Method* target : call.overrides) {
    if (const Node* own = node_behind(*target))
      group->members.push_back(own);
    else if (group->in_libraries.size() < most_library_targets)
      group->in_libraries.push_back(target);
  }
  return group.get();
}

void CostGraph::visit_parts(const Method& root, const Compilation& compilation, PartVisitor visit,
                            llvm::function_ref<void(const OwnCall&)> visit_own) const {
  const auto offer = [&](const Allocation& allocation, const CallStack& stack, const OpenCall* call) {
    if (is_listed(allocation.doubt, root)) visit({allocation, stack, call});
  };
  const auto visit_call = [&](const OpenCall& call, const OpenCall* lasting) {
    if (!is_listed(call.doubt, root)) return;
    const Node* own = node_of(call);
    if (own) visit_own({call, own});
    for (const Method* target : own ? llvm::ArrayRef(own->in_libraries) : call.targets()) {
      for (const Allocation& inner : sources_.compilations.with_callees(*target).known_allocations()) {
        if (const Allocation made = under(call, inner); !is_growth_of_builder(made))
          offer(made, call.stack, lasting);
      }
    }
  };
  if (gave_up(compilation)) {
    for (const OpenCall& call : outline_of(root, sources_.functions, sources_.in_sight))
      visit_call(call, nullptr);
    return;
  }
  for (const Allocation& allocation : compilation.forecast.allocations)
    if (allocation.costs_heap() && !is_growth_of_builder(allocation))
      offer(allocation, allocation.stack, nullptr);
  for (const forecasting::UnknownCall& call : compilation.unknown_calls)
    if (const auto result = usual_result_of(call, sources_.functions.program()))
      offer(*result, result->stack, nullptr);
  for (const OpenCall& call : compilation.calls) visit_call(call, &call);
}

void CostGraph::visit_part(const OwnCall& own, PartVisitor visit) {
  if (own.target->surest)
    visit({under(own.call, *own.target->surest), own.call.stack, &own.call, own.target});
}

/// Ends because a node is queued again only when its example has become surer.
void CostGraph::spread_surest() {
  // A group has no call of its members. Threads made the groups, so they come in the order of their calls.
  llvm::DenseMap<const Node*, std::vector<std::pair<Node*, const OpenCall*>>> callers;
  std::deque<const Node*> pending;
  std::vector<Node*> groups;
  for (Node& node : nodes_) {
    if (node.surest) pending.push_back(&node);
    for (const auto& [call, target] : node.own_calls) {
      if (target->is_group && !callers.contains(target))
        groups.push_back(groups_[call.overrides.data()].get());
      callers[target].emplace_back(&node, &call);
    }
  }
  for (Node* group : groups)
    for (const Node* member : group->members) callers[member].emplace_back(group, nullptr);
  for (; !pending.empty(); pending.pop_front()) {
    const Allocation example = *pending.front()->surest;
    for (const auto& [caller, call] : callers[pending.front()]) {
      if (caller->surest && doubtfulness(*caller->surest) == surest_of_all) continue;
      if (keep_surer(caller->surest, call ? under(*call, example) : example)) pending.push_back(caller);
    }
  }
}

/// The outermost method of the program that is compiled with the root.
const Method* CostGraph::first_own_frame(const CallStack& stack) const {
  if (stack.size() == 1) return nullptr;
  const std::vector<Place> frames = stack.frames();
  for (const Place frame : llvm::drop_begin(llvm::reverse(frames)))
    if (index_.contains(frame.method)) return frame.method;
  return nullptr;
}

// A call is told by the method that it names, so that it stays the same call whichever of the receivers cost
// something.
void CostGraph::add_costs(Node& node, const ir::Instruction& instruction,
                          llvm::ArrayRef<const Part*> parts) const {
  const Method* named = nullptr;
  bool is_virtual = false;
  if (instruction.op == ir::Op::Invoke) {
    const ir::Link link = ir::link(sources_.functions.program(), *node.method, instruction);
    if (link.method && link.method->owner->origin == classfile::Origin::Input) named = &behind(*link.method);
    if (named && !index_.contains(named) && !named->is_abstract()) named = nullptr;
    is_virtual = named && (link.kind == ir::Link::Kind::Virtual || named->is_abstract()) &&
                 sources_.in_sight.targets(*named->owner, *named).methods != llvm::ArrayRef(named);
  }
  llvm::MapVector<const Method*, llvm::SmallVector<const Part*, 4>> by_callee;
  for (const Part* part : parts) {
    const Method* own = first_own_frame(part->stack);
    if (!own && part->target) own = part->target->method;
    by_callee[own && named ? named : own].push_back(part);
  }
  for (const auto& [callee, group] : by_callee) {
    if (node.costs.is_outline && !callee) continue;
    std::vector<Cost>& costs = node.costs.costs;
    // Those of this instruction are the last.
    const auto same = llvm::find_if(llvm::reverse(costs), [&, key = callee](const Cost& cost) {
      return cost.instruction != &instruction || cost.callee == key;
    });
    Cost& cost = same != costs.rend() && same->instruction == &instruction
                     ? *same
                     : costs.emplace_back(Cost{.instruction = &instruction,
                                               .callee = callee,
                                               .is_virtual = callee && is_virtual,
                                               .example = group.front()->allocation});
    for (const Part* part : group) {
      if (remoteness(part->allocation) < remoteness(cost.example)) cost.example = part->allocation;
      cost.is_virtual |= part->target && part->target->is_group && part->target->method == callee;
      cost.is_repeated |= callee && !named && part->call && part->call->is_callback();
    }
    if (callee) continue;
    Estimate estimate(cost.example.certainty(),
                      sources_.functions.of(*node.method)->blocks[instruction.block].loop_depth);
    for (const Part* part : group) estimate.add(part->allocation, !part->call);
    cost.is_unsized = makes_unsized_builder(instruction);
    cost.bytes = estimate.bytes() + (cost.is_unsized ? usual_growth : 0);
    cost.is_exact = estimate.is_exact() && !cost.is_unsized;
  }
}

void CostGraph::itemize(Node& node, llvm::ArrayRef<Part> parts) const {
  if (parts.empty()) return;
  llvm::DenseMap<std::uint32_t, llvm::SmallVector<const Part*, 2>> by_offset;
  for (const Part& part : parts) by_offset[part.stack.outermost().bci].push_back(&part);
  const std::vector<Cost> known = std::move(node.costs.costs);
  node.costs.costs.clear();
  llvm::ArrayRef<Cost> rest = known;
  for (const ir::Instruction& at : sources_.functions.of(*node.method)->instructions) {
    for (; !rest.empty() && rest.front().instruction == &at; rest = rest.drop_front())
      node.costs.costs.push_back(rest.front());
    if (const auto found = at.may_allocate() ? by_offset.find(at.bci) : by_offset.end();
        found != by_offset.end())
      add_costs(node, at, found->second);
  }
  node.costs.costs.shrink_to_fit();
}

llvm::DenseMap<CostGraph::PlaceKey, CostGraph::Way> CostGraph::ways_to(
    llvm::ArrayRef<Place> places, llvm::ArrayRef<const Method*> entries) const {
  llvm::DenseSet<PlaceKey> wanted;
  for (const Place place : places) wanted.insert({place.method, place.bci});
  llvm::DenseMap<PlaceKey, Way> ways;
  // Each method that is compiled by itself, with the calls above it.
  llvm::MapVector<const Node*, CallStack> reached;
  for (const Method* entry : entries) reached.try_emplace(&nodes_[index_.at(entry)]);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Node& node = *reached.begin()[next].first;
    const CallStack callers = reached.begin()[next].second;
    for (const Node* member : node.members) reached.try_emplace(member, callers);
    if (node.is_group) continue;
    const auto visit = [&](const Part& part) {
      if (!is_steady(part.allocation)) return;
      if (part.target)
        reached.try_emplace(part.target,
                            callers.size() > deepest_example ? callers : part.stack.under(callers));
      const std::vector<Place> frames = part.stack.frames();
      for (const auto [depth, frame] : llvm::enumerate(frames)) {
        if (!wanted.contains({frame.method, frame.bci})) continue;
        const auto [way, is_new] = ways.try_emplace({frame.method, frame.bci});
        if (!is_new && way->second.certainty <= part.allocation.certainty()) continue;
        way->second = {llvm::ArrayRef(frames).drop_front(depth + 1), part.allocation.certainty()};
        llvm::append_range(way->second.callers, callers.frames());
      }
    };
    visit_parts(*node.method, sources_.compilations.in_full(*node.method), visit,
                [&](const OwnCall& own) { visit_part(own, visit); });
  }
  return ways;
}

}  // namespace jescape::alloc_model
