#include "analysis/solver/overwrites.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/body/repetition.h"
#include "analysis/environment.h"
#include "analysis/models/lazy_streams.h"
#include "ir/linker.h"

namespace jescape::analysis {
namespace {

using ir::ValueId;

constexpr unsigned max_call_depth = 2;
/// Each store is a search of the control flow.
constexpr std::size_t max_stores = 64;
/// Each object is a search of the instructions.
constexpr std::size_t max_objects_times_instructions = 1 << 22;

/// Whether each path from `start` to a return completes one of the instructions, which are sorted.
bool always_passes(const ir::Function& function, ValueId start, llvm::ArrayRef<ValueId> instructions) {
  llvm::SmallSetVector<ir::BlockId, 16> reached;
  const auto is_safe_from = [&](ValueId first) {
    const ir::Block& block = function.blocks[function[first].block];
    // Any instruction of the block may throw before the others have run.
    for (const ir::Handler& handler : block.handlers) reached.insert(handler.block);
    const ValueId* next = llvm::lower_bound(instructions, first);
    if (next != instructions.end() && *next < block.end) return true;
    reached.insert(block.successors.begin(), block.successors.end());
    return function[block.terminator()].op != ir::Op::Return;
  };
  if (instructions.empty() || !is_safe_from(start)) return false;
  // The list grows as it is read.
  for (std::size_t next = 0; next < reached.size();) {
    if (!is_safe_from(function.blocks[reached[next++]].begin)) return false;
  }
  return true;
}

/// Finds what is sure to write one field of an object of exactly one class.
class Writes {
 public:
  Writes(Environment& environment, const Class& type, const Field& field)
      : environment_(environment), type_(type), field_(field) {}

  /// The instructions from `first` on that have written the field of `object` whenever they complete, in
  /// order.
  llvm::SmallVector<ValueId, 4> in(const ir::Function& function, ValueId object, ValueId first,
                                   unsigned depth = 0) const {
    llvm::SmallVector<ValueId, 4> found;
    for (const ValueId value : llvm::drop_begin(function.instructions.ids(), index_of(first))) {
      const ir::Instruction& instruction = function[value];
      const bool writes = instruction.op == ir::Op::PutField
                              ? function.operands(instruction)[0] == object &&
                                    environment_.program.resolve_field(*instruction.member) == &field_
                              : instruction.op == ir::Op::Invoke && depth < max_call_depth &&
                                    is_written_by(function, instruction, object, depth);
      if (writes) found.push_back(value);
    }
    return found;
  }

 private:
  bool is_written_by(const ir::Function& caller, const ir::Instruction& call, ValueId object,
                     unsigned depth) const {
    const auto arguments = caller.operands(call);
    const std::size_t index = llvm::find(arguments, object) - arguments.begin();
    if (index == arguments.size()) return false;
    const ir::Link link = ir::link(environment_.program, *caller.method, call);
    const Method* target = link.kind == ir::Link::Kind::Direct ? link.method
                           : link.kind == ir::Link::Kind::Virtual && index == 0
                               ? classfile::select_method(type_, *link.method)
                               : nullptr;
    // A model may leave out a store that only puts the old value back.
    const bool is_read = target && !environment_.models.of(*target, {.one = UINT16_MAX});
    const ir::Function* callee = is_read ? environment_.functions.of(*target) : nullptr;
    return callee && !callee->is_outline && index < callee->parameter_count &&
           always_passes(*callee, ValueId{}, in(*callee, ir::parameter_value(index), ValueId{}, depth + 1));
  }

  Environment& environment_;
  const Class& type_;
  const Field& field_;
};

/// The nodes to which the sinks of one kind lead.
llvm::SmallSetVector<NodeId, 8> reached_by(const Solution& solution, Step::Kind kind) {
  const Graph& graph = solution.graph;
  llvm::SmallSetVector<NodeId, 8> reached;
  const auto add = [&](Var var) {
    for (const NodeId node : graph.nodes_of(var)) {
      // All that another node holds is exposed too.
      if (graph[node].state == Node::State::Local) reached.insert(node);
    }
  };
  for (const Sink& sink : solution.sinks) {
    if (sink.kind == kind) add(sink.var);
  }
  for (std::size_t next = 0; next < reached.size();) {
    for (const std::uint32_t store : graph[reached[next++]].stores.items()) add(graph.stores()[store].value);
  }
  return reached;
}

/// The last instruction that might write a field of the object.
ValueId last_use(const ir::Function& function, ValueId object) {
  for (const ValueId value : llvm::reverse(function.instructions.ids())) {
    const ir::Op op = function[value].op;
    if (value == object || ((op == ir::Op::PutField || op == ir::Op::Invoke) &&
                            llvm::is_contained(function.operands(value), object)))
      return value;
  }
  return object;
}

void forget_in(Solution& solution, NodeId node, ValueId made_at) {
  Graph& graph = solution.graph;
  const ir::Function& function = *solution.body().function;
  const ValueId used_until = last_use(function, made_at);
  llvm::SmallDenseMap<const Field*, llvm::SmallVector<ValueId, 4>, 4> writes;
  graph.forget_stores(node, [&](const Store& store) {
    // A made-up field is no one place, nor is a link, which may stand for others.
    const Field& field = *store.field;
    const ValueId stored_at = solution.root_flow(store.op).value;
    if (!field.owner || field.is_final() || Types::is_link(field) || stored_at >= used_until) return false;
    const auto [known, is_new] = writes.try_emplace(&field);
    if (is_new)
      known->second = Writes(solution.environment, *graph[node].type, field).in(function, made_at, made_at);
    const auto is_overwritten_after = [&](ValueId value) {
      return always_passes(function, value + 1, known->second);
    };
    const auto holds_for_repeat = [&](const std::pair<ValueId, ValueId>& repeat) {
      return repeat.first != stored_at || is_overwritten_after(repeat.second);
    };
    return is_overwritten_after(stored_at) && llvm::all_of(solution.repeats, holds_for_repeat) &&
           !may_run_twice(function, function[made_at].block);
  });
}

}  // namespace

void forget_overwritten_stores(Solution& solution) {
  const ir::Function* function = solution.body().function;
  if (!function || solution.made.empty()) return;
  if (solution.made.size() * function->instructions.size() > max_objects_times_instructions) return;
  const auto returned = reached_by(solution, Step::Kind::Returned);
  // The functions of a stream run later than their flows say.
  if (returned.empty() || has_streams(solution.graph)) return;
  const auto thrown = reached_by(solution, Step::Kind::Thrown);
  for (const Made& made : solution.made) {
    if (!solution.is_own(made.op) || !returned.contains(made.node) || thrown.contains(made.node)) continue;
    const ValueId made_at = solution.flow_of(made.op).value;
    const std::size_t stores = solution.graph[made.node].stores.size();
    if ((*function)[made_at].op == ir::Op::New && stores > 0 && stores <= max_stores)
      forget_in(solution, made.node, made_at);
  }
}

}  // namespace jescape::analysis
