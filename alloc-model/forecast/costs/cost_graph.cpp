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

Allocation under(const OpenCall& call, const Method& target, Allocation inner) {
  call.adopt(inner, target);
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
  spread_surest();
  parallel_for(nodes_.size(), [&](std::size_t index) { itemize(nodes_[index]); });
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
  for (const Method* target : sources_.in_sight.targets(*callee.owner, callee).methods)
    if (const Node* node = node_behind(*target)) own.push_back(node->method);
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
  visit_parts(node, false, [&](const Part& part) { keep_surer(node.surest, part.allocation); });
}

void CostGraph::visit_parts(const Node& node, bool follows_own, llvm::function_ref<void(Part)> visit) const {
  for (const Allocation& allocation : node.compilation->forecast.allocations)
    if (allocation.costs_heap() && !is_growth_of_builder(allocation)) visit({allocation, &allocation.stack});
  for (const Allocation& allocation : node.usual_results) visit({allocation, &allocation.stack});
  for (const OpenCall& call : node.compilation->calls) {
    for (const Method* target : call.targets()) {
      if (const Node* own = node_behind(*target)) {
        if (follows_own && own->surest)
          visit({under(call, *own->method, *own->surest), &call.stack, &call, own->method});
      } else if (call.doubt.certainty != Certainty::Guarded || call.doubt.place.method == node.method) {
        for (const Allocation& allocation : sources_.forecast_library(*target).known_allocations()) {
          Part part{under(call, *target, allocation), &call.stack, &call};
          if (!is_growth_of_builder(part.allocation)) visit(std::move(part));
        }
      }
    }
  }
}

/// Ends because a method is queued again only when its example has become surer.
void CostGraph::spread_surest() {
  std::vector<std::vector<std::pair<Node*, const OpenCall*>>> callers(nodes_.size());
  std::deque<Node*> pending;
  for (Node& node : nodes_) {
    if (node.surest) pending.push_back(&node);
    for (const OpenCall& call : node.compilation->calls)
      for (const Method* target : call.targets())
        if (const Node* own = node_behind(*target)) callers[own - nodes_.data()].emplace_back(&node, &call);
  }
  for (; !pending.empty(); pending.pop_front()) {
    const Node& callee = *pending.front();
    for (const auto& [caller, call] : callers[&callee - nodes_.data()])
      if (keep_surer(caller->surest, under(*call, *callee.method, *callee.surest))) pending.push_back(caller);
  }
}

const Method* CostGraph::first_own_callee(const Part& part) const {
  if (part.stack->size() == 1) return part.target;
  const std::vector<Place> frames = part.stack->frames();
  for (const Place frame : llvm::drop_begin(llvm::reverse(frames)))
    if (index_.contains(frame.method)) return frame.method;
  return part.target;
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
  visit_parts(node, true, [&](Part part) {
    if (is_steady(part.allocation) || part.allocation.doubt.place.method == node.method)
      by_offset[part.stack->outermost().bci].push_back(std::move(part));
  });
  for (const forecasting::UnknownCall& call : node.compilation->unknown_calls)
    if (call.is_call && !call.is_guarded) node.costs.unknown_calls.push_back(call);
  if (by_offset.empty()) return;
  for (const ir::Instruction& at : sources_.functions.of(*node.method)->instructions) {
    const bool may_allocate = at.op == ir::Op::New || at.op == ir::Op::NewArray || at.op == ir::Op::Invoke ||
                              at.op == ir::Op::InvokeDynamic;
    if (const auto found = by_offset.find(at.bci); may_allocate && found != by_offset.end())
      add_costs(node, at, found->second);
  }
}

llvm::DenseMap<CostGraph::PlaceKey, CostGraph::Way> CostGraph::ways_to(
    llvm::ArrayRef<Place> places, llvm::ArrayRef<const Method*> entries) const {
  llvm::DenseSet<PlaceKey> wanted;
  for (const Place place : places) wanted.insert({place.method, place.bci});
  llvm::DenseMap<PlaceKey, Way> ways;
  // Each method that is compiled by itself, with the calls above it.
  llvm::MapVector<const Method*, CallStack> reached;
  for (const Method* entry : entries) reached.try_emplace(entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [method, callers] = reached.begin()[next];
    visit_parts(nodes_[index_.at(method)], true, [&, &callers = callers](const Part& part) {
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
