#include "alloc-model/forecast/method_facts.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/c2/string_fusion.h"
#include "alloc-model/forecast/handler_facts.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

constexpr unsigned deepest_loop = 16;

/// For each block, the header of the innermost range around it; for a header, that around its loop.
jescape::IdVector<BlockId, BlockId> find_loop_ranges(const ir::Function& function,
                                                     MutableIdArrayRef<BlockId, BlockFacts> facts) {
  jescape::IdVector<BlockId, BlockId> outer(facts.size(), none);
  for (const BlockId header : llvm::reverse(facts.ids())) {
    if (!function.blocks[header].is_loop_header) continue;
    BlockId& end = facts[header].loop_end = function.blocks[header].predecessors.back();
    for (BlockId inner = header + 1; inner <= end; ++inner) {
      outer[inner] = header;
      if (facts[inner].loop_end != none) inner = facts[inner].loop_end;
      end = std::max(end, inner);
    }
  }
  return outer;
}

void find_loop_results(const ir::Function& function, MutableIdArrayRef<BlockId, BlockFacts> facts,
                       Arena& arena) {
  const auto outer = find_loop_ranges(function, facts);
  std::vector<std::pair<BlockId, ValueId>> results;
  for (const ir::Instruction& user : function.instructions) {
    for (const auto [index, value] : llvm::enumerate(function.operands(user))) {
      const BlockId use = user.op == Op::Phi ? function.blocks[user.block].predecessors[index] : user.block;
      const BlockId home = function[value].block;
      BlockId loop = facts[home].loop_end != none ? home : outer[home];
      for (unsigned depth = 0; loop != none && use > facts[loop].loop_end && depth <= deepest_loop; ++depth) {
        results.emplace_back(loop, value);
        loop = outer[loop];
      }
    }
  }
  llvm::sort(results);
  results.erase(llvm::unique(results), results.end());
  const llvm::MutableArrayRef<ValueId> values = arena.make_array<ValueId>(results.size());
  for (const auto [index, result] : llvm::enumerate(results)) {
    values[index] = result.second;
    llvm::ArrayRef<ValueId>& list = facts[result.first].loop_results;
    list = {list.empty() ? &values[index] : list.data(), list.size() + 1};
  }
}

/// Post-dominators of the graph without its cycles, by one pass backwards. A loop's header stands for the
/// whole loop.
void find_rejoins(const ir::Function& function, MutableIdArrayRef<BlockId, BlockFacts> facts) {
  for (const BlockId id : llvm::reverse(facts.ids())) {
    std::optional<BlockId> meeting;
    const auto meet = [&](BlockId next) {
      BlockId other = meeting.value_or(next);
      while (next != other) {
        BlockId& earlier = next < other ? next : other;
        earlier = facts[earlier].rejoins_at;
      }
      meeting = next;
    };
    const BlockId last = facts[id].loop_end != none ? facts[id].loop_end : id;
    for (BlockId inner = id; inner <= last; ++inner) {
      const ir::Block& block = function.blocks[inner];
      if (function[block.terminator()].op == Op::Return) meet(none);
      for (const BlockId next : block.successors)
        if (next > last && !function.blocks[next].ends_in_throw) meet(next);
    }
    facts[id].rejoins_at = meeting.value_or(none);
  }
}

/// Where javac has an anonymous class at hand it names that one, which may well be loaded.
bool is_access_constructor(const Method& method, classfile::Program& program) {
  if (!method.is_constructor() || !method.has(classfile::access::synthetic)) return false;
  const auto parameters = classfile::parameter_types(method.descriptor);
  if (parameters.empty() || !parameters.back().starts_with("L")) return false;
  const Class& marker = *program.type_of(parameters.back());
  return marker.has(classfile::access::synthetic) && marker.methods.empty();
}

bool is_inert(const ir::Function& function) {
  return llvm::all_of(function.blocks, [&](const ir::Block& block) {
    return block.handlers.empty() &&
           (block.ends_in_throw ||
            llvm::none_of(function.instructions_of(block), std::mem_fn(&ir::Instruction::may_allocate)));
  });
}

}  // namespace

MethodFacts* find_facts(const Method& method, ir::Functions& functions, Arena& arena) {
  MethodFacts& facts =
      *arena.make<MethodFacts>(functions.of(method), jdk::intrinsic_of(method), is_jdk(*method.owner),
                               classfile::is_reference_type(classfile::return_type(method.descriptor)));
  if (facts.is_jdk && !method.owner->lambda) {
    if (const llvm::StringRef name = jdk::refusal_of(method); !name.empty())
      facts.refusal = &functions.program().find(name);
    for (const llvm::StringRef annotation : classfile::annotations_of(method)) {
      facts.force_inline |= annotation.ends_with(jdk::force_inline);
      facts.dont_inline |= annotation.ends_with(jdk::dont_inline);
    }
  }
  if (!facts.function) return &facts;
  facts.is_access_constructor = is_access_constructor(method, functions.program());
  const ir::Function& function = *facts.function;
  facts.too_complex = function.is_outline;
  if (facts.too_complex) return &facts;
  facts.is_inert = is_inert(function);
  if (const std::vector<ValueId> fused = find_fused_builders(function); !fused.empty())
    facts.fused_builders = arena.copy(fused);
  if (function.blocks.size() == 1) return &facts;

  const auto blocks = arena.make_array<BlockFacts>(function.blocks.size());
  facts.blocks = llvm::ArrayRef<BlockFacts>(blocks);
  facts.too_complex =
      llvm::any_of(function.blocks, [](const ir::Block& block) { return block.loop_depth > deepest_loop; });
  if (facts.too_complex) return &facts;
  if (llvm::any_of(function.blocks, std::mem_fn(&ir::Block::is_loop_header)))
    find_loop_results(function, blocks, arena);
  find_rejoins(function, blocks);
  find_handler_facts(function, blocks, arena);
  return &facts;
}

std::int64_t counter_step(const ir::Function& function, BlockId header, ValueId value) {
  const ValueId phi = function[value].op == Op::Arithmetic ? function.operands(value).front() : value;
  if (function[phi].op != Op::Phi || function[phi].block != header) return 0;
  const ValueId next = function.operands(phi).back();
  const bool adds = function[next].opcode == classfile::opcode::iadd;
  if (function[next].op != Op::Arithmetic || (!adds && function[next].opcode != classfile::opcode::isub))
    return 0;
  const ir::Instruction& step = function[function.operands(next).back()];
  if (function.operands(next).front() != phi || step.op != Op::Number || (value != phi && value != next))
    return 0;
  return adds ? step.number : -step.number;
}

bool initializes(const ir::Function& function, BlockId block, const Field& field) {
  for (ValueId value = function.blocks[block].begin; value < function.blocks[block].end; ++value) {
    const ir::Instruction& at = function[value];
    if ((at.op == Op::PutField || at.op == Op::PutStatic) && at.member->name == field.name)
      return function[function.operands(at).back()].block == block;
  }
  return false;
}

}  // namespace jescape::alloc_model::forecasting
