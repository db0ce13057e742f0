#include "analysis/paths/branches.h"

#include "analysis/environment.h"

namespace jescape::analysis {
namespace {

constexpr unsigned max_holders_followed = 2;
/// An object with more ways out than this is taken to use one on every path.
constexpr std::size_t max_exits = 64;
/// Each node is a search of the blocks.
constexpr std::size_t max_nodes_times_blocks = 1 << 20;

}  // namespace

Branches::Branches(const Solution& solution, llvm::function_ref<bool(NodeId)> outlives, bool returns_escape)
    : solution_(solution), function_(solution.body().function) {
  if (!function_ || solution.exhausted) return;
  const auto has_branch = [](const Op& op) { return op.flow->branch != nullptr; };
  if (function_->blocks.size() == 1 && llvm::none_of(solution.ops, has_branch)) return;
  const Graph& graph = solution.graph;
  if (graph.node_count() * function_->blocks.size() > max_nodes_times_blocks) return;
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
  struct Holders {
    NodeId last = none;
    unsigned count = 0;
  };
  llvm::SmallVector<Holders, 32> holders(graph.stores().size());
  for (const NodeId holder : graph.node_ids()) {
    if (graph[holder].stores.size() == 0 || !outlives(holder)) continue;
    for (const std::uint32_t index : graph[holder].stores.items())
      holders[index] = {holder, holders[index].count + 1};
  }
  for (const auto [store, into] : llvm::zip(graph.stores(), holders)) {
    if (into.count == 0 || store.cold) continue;
    add(store.value, store.op,
        into.count == 1 && graph[into.last].kind == Node::Kind::Fresh ? into.last : none);
  }
  llvm::sort(exits_, [](const Exit& left, const Exit& right) {
    return std::tie(left.node, left.op, left.holder) < std::tie(right.node, right.op, right.holder);
  });
}

const Branch* Branches::avoiding(NodeId node, ir::BlockId start) {
  const std::optional<Branch> branch = find(node, start, 0);
  if (!branch || (branch->condition.inputs & inputs_of_guards(solution_, node, start)) != 0) return nullptr;
  return solution_.environment.arena.make<Branch>(*branch);
}

std::optional<Branch> Branches::find(NodeId node, ir::BlockId start, unsigned holders_followed) {
  const auto exits = std::ranges::equal_range(exits_, node, {}, &Exit::node);
  if (exits.empty() || exits.size() > max_exits >> (3 * holders_followed)) return std::nullopt;
  llvm::SmallVector<ir::BlockId, 8> blocks;
  for (const Exit& exit : exits) add_blocks(exit, blocks);
  if (const auto own = find_way_round(solution_, node, blocks, start); own && own->place.method) return own;

  // It may pass some of them after all, if a branch in the callee or on the holder's way lets it.
  blocks.clear();
  Branch branch;
  // Several exits may lie behind one branch of one call, or of one holder.
  llvm::SmallDenseSet<std::pair<const Branch*, OpId>, 4> calls;
  llvm::SmallDenseSet<NodeId, 4> holders;
  for (const Exit& exit : exits) {
    if (const auto in_callee = branch_in_callee(exit)) {
      const bool is_new =
          calls.insert({solution_.flow_of(exit.op).branch, solution_.root_of(exit.op)}).second;
      if (is_new && !branch.add(*in_callee)) return std::nullopt;
    } else if (const auto of_holder = branch_of_holder(exit, holders_followed)) {
      if (holders.insert(exit.holder).second && !branch.add(*of_holder)) return std::nullopt;
    } else {
      add_blocks(exit, blocks);
    }
  }
  if (!branch.place.method) return std::nullopt;
  const auto rest = find_way_round(solution_, node, blocks, start);
  return rest && branch.add(*rest) ? std::optional(branch) : std::nullopt;
}

/// A callee's branch is open here only if the arguments that it tests are.
std::optional<Branch> Branches::branch_in_callee(const Exit& exit) const {
  const Branch* inner = solution_.flow_of(exit.op).branch;
  if (!inner) return std::nullopt;
  Branch branch{inner->place, {.inputs = inner->condition.inputs_by_name()}};
  const ir::Instruction& call = (*function_)[solution_.root_flow(exit.op).value];
  const bool is_direct =
      call.op == ir::Op::Invoke && solution_.instance_of(exit.op).call == solution_.root_of(exit.op);
  if (!is_direct && inner->condition.parameters != 0) return std::nullopt;
  for (const auto [index, argument] : llvm::enumerate(function_->operands(call))) {
    if (index >= Constants::capacity || (inner->condition.parameters >> index & 1) == 0) continue;
    const Condition given = condition_on(solution_, argument, exit.node);
    if (!given.is_open()) return std::nullopt;
    branch.condition |= given;
  }
  return branch;
}

std::optional<Branch> Branches::branch_of_holder(const Exit& exit, unsigned holders_followed) {
  if (exit.holder == none || holders_followed == max_holders_followed) return std::nullopt;
  const ir::BlockId stored_in = (*function_)[solution_.root_flow(exit.op).value].block;
  llvm::SmallVector<ir::BlockId, 8> blocks;
  for (const Exit& of_holder : std::ranges::equal_range(exits_, exit.holder, {}, &Exit::node))
    add_blocks(of_holder, blocks);
  // The holder may have got out already.
  if (llvm::any_of(blocks, [&](ir::BlockId block) { return block < stored_in; })) return std::nullopt;
  return find(exit.holder, stored_in, holders_followed + 1);
}

/// In `return c ? object : null` the object leaves from the arm that picks it.
void Branches::add_blocks(const Exit& exit, llvm::SmallVectorImpl<ir::BlockId>& blocks) const {
  const ir::Function& function = *function_;
  const ir::ValueId at = solution_.root_flow(exit.op).value;
  const ir::Instruction& instruction = function[at];
  for (const auto& [first, repeat] :
       std::ranges::equal_range(solution_.repeats, at, {}, &std::pair<ir::ValueId, ir::ValueId>::first))
    blocks.push_back(function[repeat].block);
  const auto holds = [&](ir::ValueId value) { return solution_.holds(value, exit.node); };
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

}  // namespace jescape::analysis
