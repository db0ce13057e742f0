#include "analysis/body/relevance.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/body/jdk_facts.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::analysis {
namespace {

namespace opcode = classfile::opcode;
using ir::Op;

bool only_looks(Op op) {
  return op == Op::If || op == Op::InstanceOf || op == Op::ArrayLength || op == Op::MonitorExit;
}

}  // namespace

std::optional<bool> jumps_on_zero(const ir::Instruction& instruction) {
  if (instruction.op != Op::If) return std::nullopt;
  if (instruction.opcode == opcode::ifeq || instruction.opcode == opcode::ifnull) return true;
  if (instruction.opcode == opcode::ifne || instruction.opcode == opcode::ifnonnull) return false;
  return std::nullopt;
}

Relevance::Relevance(const ir::Function& function, Goal goal, Constants constants, ir::ValueId wanted)
    : function_(function),
      constants_(constants),
      relevant_(function.instructions.size()),
      uses_(function.instructions.size()) {
  find_live_blocks();
  groups_.resize_for_overwrite(function.instructions.size());
  for (const ir::ValueId value : groups_.ids()) groups_[value] = value;
  llvm::SmallVector<ir::ValueId, 32> anchors;
  for (const auto& [id, block] : function.blocks.entries()) {
    if (!live_[id]) continue;
    for (ir::ValueId value = block.begin; value < block.end; ++value) {
      const ir::Instruction& instruction = function[value];
      if (instruction.op == Op::Arithmetic || only_looks(instruction.op)) continue;
      connect(value, block);
      if (value == wanted || bears_on(goal, instruction)) anchors.push_back(value);
    }
  }
  for (const ir::ValueId anchor : anchors) relevant_[group_of(anchor)] = true;
  for (const ir::ValueId value : relevant_.ids()) relevant_[value] = relevant_[group_of(value)];
}

std::optional<bool> Relevance::is_zero(ir::ValueId value) const {
  const ir::Instruction& instruction = function_[value];
  if (instruction.op == Op::Null) return true;
  if (instruction.op == Op::Constant && jdk::names_own_charset(*instruction.constant)) return false;
  if (instruction.op == Op::Number && instruction.type == ir::Type::Int) return instruction.number == 0;
  if (instruction.op == Op::Parameter && instruction.number < Constants::capacity) {
    if (constants_.zero >> instruction.number & 1) return true;
    if (constants_.one >> instruction.number & 1) return false;
  }
  return std::nullopt;
}

void Relevance::find_live_blocks() {
  live_.assign(function_.blocks.size(), constants_ == Constants{});
  if (live_.front()) return;
  llvm::SmallVector<ir::BlockId, 16> work;
  const auto reach = [&](ir::BlockId block) {
    if (!std::exchange(live_[block], true)) work.push_back(block);
  };
  reach(ir::BlockId::Entry);
  while (!work.empty()) {
    const ir::Block& block = function_.blocks[work.pop_back_val()];
    for (const ir::Handler& handler : block.handlers) reach(handler.block);
    const auto jumps = jumps_on_zero(function_[block.terminator()]);
    const auto zero = jumps ? is_zero(function_.operands(block.terminator())[0]) : std::nullopt;
    if (zero) {
      reach(block.successors[*zero == *jumps ? 0 : 1]);
    } else {
      llvm::for_each(block.successors, reach);
    }
  }
}

void Relevance::connect(ir::ValueId value, const ir::Block& block) {
  const ir::Instruction& instruction = function_[value];
  const Op op = instruction.op;
  const bool is_load = op == Op::GetField || op == Op::ArrayLoad;
  if (is_load && instruction.type != ir::Type::Reference) return;
  const auto operands = function_.operands(instruction);
  const bool is_store = op == Op::PutField || op == Op::ArrayStore;
  if (is_store && function_[operands.back()].type != ir::Type::Reference) return;
  const bool keeps = is_store || op == Op::Return || op == Op::Phi || op == Op::CheckCast;
  for (const ir::ValueId operand : operands) {
    if (function_[operand].type != ir::Type::Reference || function_[operand].op == Op::Null) continue;
    join(value, operand);
    uses_[operand] |= keeps ? used | kept : used;
  }
  if (op != Op::Invoke && op != Op::InvokeDynamic && op != Op::Throw) return;
  for (const ir::Handler& handler : block.handlers) {
    const ir::ValueId caught = function_.caught_in(handler.block);
    if (caught != none) join(value, caught);
  }
}

bool Relevance::bears_on(Goal goal, const ir::Instruction& instruction) const {
  if (goal == Goal::Summary) {
    return instruction.op == Op::Parameter ? instruction.type == ir::Type::Reference
                                           : instruction.op == Op::Return;
  }
  return instruction.type == ir::Type::Reference && instruction.may_allocate();
}

ir::ValueId Relevance::group_of(ir::ValueId value) {
  while (groups_[value] != value) value = groups_[value] = groups_[groups_[value]];
  return value;
}

std::uint16_t find_tested_parameters(const ir::Function& function) {
  const Method& method = *function.method;
  unsigned booleans = 0;
  unsigned index = method.is_static() ? 0 : 1;
  for (const llvm::StringRef type : classfile::parameter_types(method.descriptor)) {
    if (type == "Z" && index < Constants::capacity) booleans |= 1U << index;
    ++index;
  }
  const unsigned parameters = std::min(function.parameter_count, Constants::capacity);
  unsigned tested = 0;
  for (const ir::Instruction& instruction : function.instructions) {
    const bool tests = jumps_on_zero(instruction).has_value();
    if (!tests && !(booleans != 0 && instruction.op == Op::Invoke)) continue;
    for (const ir::ValueId operand : function.operands(instruction)) {
      if (index_of(operand) >= parameters) continue;
      const unsigned bit = 1U << index_of(operand);
      const bool tests_null = tests && function[operand].type == ir::Type::Reference;
      tested |= tests_null ? bit : booleans & bit;
    }
  }
  return tested;
}

}  // namespace jescape::analysis
