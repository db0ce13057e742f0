#include "alloc-model/forecast/costs/cost_graph.h"

#include <llvm/ADT/DenseSet.h>

#include <atomic>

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

}  // namespace

CostGraph::CostGraph(Sources sources, llvm::ArrayRef<const Method*> methods, const Progress& progress)
    : sources_(std::move(sources)), nodes_(methods.size()) {
  for (const auto [index, method] : llvm::enumerate(methods)) {
    nodes_[index].method = method;
    index_[method] = index;
  }
  std::atomic<std::size_t> done = 0;
  parallel_for(nodes_.size(), [&](std::size_t index) {
    compile(nodes_[index]);
    if (progress) progress(++done, nodes_.size());
  });
  group_implementations();
  parallel_for(methods.size(), [&](std::size_t index) {
    visit_parts(nodes_[index], *nodes_[index].compilation, false,
                [&](const Part& part) { keep_surer(nodes_[index].surest, part.allocation); });
  });
  spread_surest();
  parallel_for(methods.size(), [&](std::size_t index) { itemize(nodes_[index]); });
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

void CostGraph::compile(Node& node) const {
  node.compilation = &sources_.compile(*node.method);
  node.costs.is_outline = gave_up(*node.compilation);
  if (node.costs.is_outline) {
    node.outline =
        std::make_unique<Compilation>(outline_of(*node.method, sources_.functions, sources_.in_sight));
    node.compilation = node.outline.get();
  }
  for (const forecasting::UnknownCall& call : node.compilation->unknown_calls)
    if (const auto result = usual_result_of(call, sources_.functions.program()))
      node.usual_results.push_back(*result);
}

void CostGraph::group_implementations() {
  const std::size_t method_count = nodes_.size();
  for (std::size_t index = 0; index < method_count; ++index) {
    for (const OpenCall& call : nodes_[index].compilation->calls) {
      if (call.overrides.empty() || groups_.contains(call.overrides.data())) continue;
      Node& group = nodes_.emplace_back();
      groups_[call.overrides.data()] = &group;
      group.method = call.callee;
      for (const Method* target : call.overrides) {
        if (const Node* own = node_behind(*target)) {
          group.members.push_back(own);
          if (call.callee->owner->origin == classfile::Origin::Jdk)
            in_groups_[call.callee].push_back(own->method);
        } else if (group.in_libraries.size() < most_library_targets) {
          group.in_libraries.push_back(target);
        }
      }
    }
  }
}

const CostGraph::Node* CostGraph::node_of(const OpenCall& call) const {
  return call.overrides.empty() ? node_behind(*call.callee) : groups_.at(call.overrides.data());
}

const Compilation& CostGraph::whole(const Node& node, Compilation& room) const {
  return node.compilation->is_abridged ? room = sources_.compile_whole(*node.method) : *node.compilation;
}

void CostGraph::visit_parts(const Node& node, const Compilation& compilation, bool follows_own,
                            llvm::function_ref<void(Part)> visit) const {
  for (const Allocation& allocation : compilation.forecast.allocations)
    if (allocation.costs_heap() && !is_growth_of_builder(allocation)) visit({allocation, &allocation.stack});
  for (const Allocation& allocation : node.usual_results) visit({allocation, &allocation.stack});
  for (const OpenCall& call : compilation.calls) {
    const Node* own = node_of(call);
    if (own && follows_own && own->surest) visit({under(call, *own->surest), &call.stack, &call, own});
    if (call.doubt.certainty == Certainty::Guarded && call.doubt.place.method != node.method) continue;
    for (const Method* target : own ? llvm::ArrayRef(own->in_libraries) : call.targets()) {
      for (const Allocation& allocation : sources_.forecast_library(*target).known_allocations()) {
        Part part{under(call, allocation), &call.stack, &call};
        if (!is_growth_of_builder(part.allocation)) visit(std::move(part));
      }
    }
  }
}

/// Ends because a node is queued again only when its example has become surer.
void CostGraph::spread_surest() {
  // A group has no call of its members.
  llvm::DenseMap<const Node*, std::vector<std::pair<Node*, const OpenCall*>>> callers;
  std::deque<const Node*> pending;
  for (Node& node : nodes_) {
    if (node.surest) pending.push_back(&node);
    for (const Node* member : node.members) callers[member].emplace_back(&node, nullptr);
    if (!node.compilation) continue;
    for (const OpenCall& call : node.compilation->calls)
      if (const Node* own = node_of(call)) callers[own].emplace_back(&node, &call);
  }
  for (; !pending.empty(); pending.pop_front()) {
    const Allocation example = *pending.front()->surest;
    for (const auto& [caller, call] : callers[pending.front()])
      if (keep_surer(caller->surest, call ? under(*call, example) : example)) pending.push_back(caller);
  }
}

const Method* CostGraph::first_own_callee(const Part& part) const {
  const std::vector<Place> frames = part.stack->frames();
  for (const Place frame : llvm::drop_begin(llvm::reverse(frames)))
    if (index_.contains(frame.method)) return frame.method;
  return part.target ? part.target->method : nullptr;
}

// A call is told by the method that it names, so that it stays the same call whichever of the receivers cost
// something.
void CostGraph::add_costs(Node& node, const ir::Instruction& instruction, llvm::ArrayRef<Part> parts) const {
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
  for (const Part& part : parts) {
    const Method* own = first_own_callee(part);
    by_callee[own && named ? named : own].push_back(&part);
  }
  for (const auto& [callee, group] : by_callee) {
    const Part& surest = **std::ranges::min_element(group, {}, [](const Part* part) {
      return std::pair(part->allocation.certainty(), part->allocation.stack.size());
    });
    if (node.costs.is_outline && !callee) continue;
    Cost cost{.instruction = &instruction,
              .callee = callee,
              .is_virtual = callee && is_virtual,
              .example = surest.allocation};
    Estimate estimate(surest.allocation.certainty(),
                      (*sources_.functions.of(*node.method)).blocks[instruction.block].loop_depth);
    for (const Part* part : group) {
      if (!callee) estimate.add(part->allocation, !part->call);
      cost.is_virtual |= part->target && !part->target->compilation && part->target->method == callee;
      cost.is_repeated |= callee && !named && part->call && part->call->is_callback();
    }
    cost.is_unsized = !callee && makes_unsized_builder(instruction);
    cost.bytes = estimate.bytes() + (cost.is_unsized ? usual_growth : 0);
    cost.is_exact = estimate.is_exact() && !cost.is_unsized;
    node.costs.costs.push_back(std::move(cost));
  }
}

void CostGraph::itemize(Node& node) const {
  llvm::DenseMap<std::uint32_t, llvm::SmallVector<Part, 1>> by_offset;
  Compilation room;
  visit_parts(node, whole(node, room), true, [&](Part part) {
    if (is_steady(part.allocation) || part.allocation.doubt.place.method == node.method)
      by_offset[part.stack->outermost().bci].push_back(std::move(part));
  });
  for (const forecasting::UnknownCall& call : node.compilation->unknown_calls)
    if (call.is_call && !call.is_guarded) node.costs.unknown_calls.push_back(call);
  if (by_offset.empty()) return;
  for (const ir::Instruction& at : sources_.functions.of(*node.method)->instructions) {
    if (const auto found = by_offset.find(at.bci); at.may_allocate() && found != by_offset.end())
      add_costs(node, at, found->second);
  }
  node.costs.costs.shrink_to_fit();
  node.costs.unknown_calls.shrink_to_fit();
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
    if (!node.compilation) continue;
    Compilation room;
    visit_parts(node, whole(node, room), true, [&](const Part& part) {
      if (!is_steady(part.allocation)) return;
      if (part.target)
        reached.try_emplace(part.target,
                            callers.size() > deepest_example ? callers : part.stack->under(callers));
      const std::vector<Place> frames = part.stack->frames();
      for (const auto [depth, frame] : llvm::enumerate(frames)) {
        if (!wanted.contains({frame.method, frame.bci})) continue;
        const auto [way, is_new] = ways.try_emplace({frame.method, frame.bci});
        if (!is_new && way->second.certainty <= part.allocation.certainty()) continue;
        way->second = {llvm::ArrayRef(frames).drop_front(depth + 1), part.allocation.certainty()};
        llvm::append_range(way->second.callers, callers.frames());
      }
    });
  }
  return ways;
}

}  // namespace jescape::alloc_model
