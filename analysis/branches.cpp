#include "analysis/branches.h"

#include "analysis/environment.h"

namespace jescape::analysis {
namespace {

constexpr unsigned max_holders_followed = 2;
/// An object with more ways out than this is taken to use one on every path.
constexpr std::size_t max_exits = 64;

}  // namespace

Branches::Branches(const Solution& solution, llvm::function_ref<bool(NodeId)> outlives, bool returns_escape)
    : solution_(solution), function_(solution.body().function) {
  if (!function_ || solution.exhausted) return;
  const auto has_branch = [](const Op& op) { return op.flow->branch != nullptr; };
  if (function_->blocks.size() == 1 && llvm::none_of(solution.ops, has_branch)) return;
  const Graph& graph = solution.graph;
  const auto add = [&](Var var, OpId op, NodeId holder) {
    for (const NodeId node : graph.nodes_of(var)) {
      const bool is_asked_about =
          graph[node].kind == (returns_escape ? Node::Kind::Fresh : Node::Kind::Parameter);
      if (is_asked_about && node != holder) exits_.push_back({node, op, holder});
    }
  };
  for (const Sink& sink : solution.sinks) {
    if (!sink.cold && (returns_escape || sink.kind == Step::Kind::Escaped)) add(sink.var, sink.op, none);
  }
  for (const auto& [op, arguments] : solution.passed_over) {
    for (const Var argument : arguments) add(argument, op, none);
  }
  // One holder stands for all of a store: if there is one that is not fresh, that one.
  llvm::SmallVector<NodeId, 32> holders(graph.stores().size(), none);
  for (NodeId holder = 0; holder < graph.node_count(); ++holder) {
    if (graph[holder].stores.size() == 0 || !outlives(holder)) continue;
    for (const std::uint32_t index : graph[holder].stores.items()) {
      if (holders[index] == none || graph[holder].kind != Node::Kind::Fresh) holders[index] = holder;
    }
  }
  for (const auto [store, holder] : llvm::zip(graph.stores(), holders)) {
    if (holder != none && !store.cold) add(store.value, store.op, holder);
  }
  llvm::sort(exits_, [](const Exit& left, const Exit& right) {
    return std::tie(left.node, left.op, left.holder) < std::tie(right.node, right.op, right.holder);
  });
}

const Place* Branches::find(NodeId node, ir::BlockId start, unsigned holders_followed) {
  const auto exits = std::ranges::equal_range(exits_, node, {}, &Exit::node);
  if (!function_ || exits.empty() || exits.size() > max_exits >> (3 * holders_followed)) return nullptr;
  llvm::SmallVector<ir::BlockId, 8> all;
  llvm::SmallVector<ir::BlockId, 8> certain;
  const Place* inherited = nullptr;
  for (const Exit& exit : exits) {
    const Place* branch = solution_.flow_of(exit.op).branch;
    if (!branch && exit.holder != none && solution_.graph[exit.holder].kind == Node::Kind::Fresh &&
        holders_followed < max_holders_followed) {
      // A holder that was made earlier may have got out already.
      const ir::BlockId stored_in = (*function_)[solution_.root_flow(exit.op).value].block;
      branch = find(exit.holder, stored_in, holders_followed + 1);
    }
    add_blocks(exit, all);
    if (!branch) add_blocks(exit, certain);
    if (!inherited) inherited = branch;
  }
  if (llvm::is_contained(certain, start)) return nullptr;
  if (const auto branch = branch_around(all, start)) return solution_.environment.arena.make<Place>(*branch);
  return inherited && (certain.empty() || branch_around(certain, start)) ? inherited : nullptr;
}

/// In `return c ? object : null` the object leaves from the arm that picks it.
void Branches::add_blocks(const Exit& exit, llvm::SmallVectorImpl<ir::BlockId>& blocks) const {
  const ir::Function& function = *function_;
  const ir::Instruction& instruction = function[solution_.root_flow(exit.op).value];
  for (const auto& [first, repeat] : solution_.repeats) {
    if (&function[first] == &instruction) blocks.push_back(function[repeat].block);
  }
  const auto holds = [&](ir::ValueId value) {
    return solution_.graph.holds(solution_.instances.front()[solution_.body().var_of[value]], exit.node);
  };
  const auto operands = function.operands(instruction);
  const auto* operand = llvm::find_if(operands, holds);
  if (llvm::count_if(operands, holds) != 1 || function[*operand].op != ir::Op::Phi ||
      function[*operand].block != instruction.block || function.blocks[instruction.block].is_loop_header) {
    return blocks.push_back(instruction.block);
  }
  for (const auto [input, arm] :
       llvm::zip(function.operands(*operand), function.blocks[instruction.block].predecessors)) {
    if (holds(input)) blocks.push_back(arm);
  }
}

/// The first branch with one side that must pass an exit and one that can return, or make the next object,
/// without.
std::optional<Place> Branches::branch_around(llvm::ArrayRef<ir::BlockId> exits, ir::BlockId start) const {
  enum Mark : std::uint8_t { Unseen, Blocked, Reached, Free };
  const ir::Function& function = *function_;
  if (llvm::is_contained(exits, start)) return std::nullopt;
  llvm::SmallVector<Mark, 64> marks(function.blocks.size(), Unseen);
  for (const ir::BlockId exit : exits) marks[exit] = Blocked;
  llvm::SmallVector<ir::BlockId, 32> reached = {start};
  llvm::SmallVector<ir::BlockId, 32> free;
  marks[start] = Reached;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const ir::Block& block = function.blocks[reached[next]];
    if (function[block.terminator()].op == ir::Op::Return || llvm::is_contained(block.successors, start)) {
      marks[free.emplace_back(reached[next])] = Free;
    }
    for (const ir::BlockId successor : block.successors) {
      if (marks[successor] == Unseen) marks[reached.emplace_back(successor)] = Reached;
    }
  }
  while (!free.empty()) {
    for (const ir::BlockId predecessor : function.blocks[free.pop_back_val()].predecessors) {
      if (marks[predecessor] == Reached) marks[free.emplace_back(predecessor)] = Free;
    }
  }
  if (marks[start] != Free) return std::nullopt;
  const auto leads_out = [&](ir::BlockId to) {
    return marks[to] != Free && !function.blocks[to].ends_in_throw;
  };
  const auto handles_by_exit = [&](const ir::Handler& handler) { return leads_out(handler.block); };
  std::optional<Place> by_exception;
  for (const ir::BlockId id : reached) {
    const ir::Block& block = function.blocks[id];
    const Place end{function.method, function[block.terminator()].bci};
    if (marks[id] == Free && llvm::any_of(block.successors, leads_out)) return end;
    if (!by_exception && llvm::any_of(block.handlers, handles_by_exit)) by_exception = end;
  }
  return by_exception;
}

}  // namespace jescape::analysis
