#include "driver/advice/log_calls.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/attributes.h"
#include "driver/advice/value_uses.h"

namespace jescape::driver {
namespace {

using ir::Instruction;
using ir::Op;

bool logs_in_detail(const ValueUses& uses, const Instruction& call) {
  if (call.op != Op::Invoke || call.operand_count == 0 || !call.member->descriptor.ends_with(")V"))
    return false;
  const llvm::StringRef owner = call.member->owner.substr(call.member->owner.rfind('/') + 1);
  if (!owner.contains("Logg") && !owner.starts_with("Log") && !owner.ends_with("Log")) return false;
  if (calls(call, "", {"debug", "trace", "fine", "finer", "finest", "debugf", "tracef"})) return true;
  if (!calls(call, "", {"log"}) || call.operand_count < 2) return false;
  const Instruction& level = uses.operand(call, 1);
  return level.op == Op::GetStatic &&
         llvm::is_contained({"FINE", "FINER", "FINEST", "DEBUG", "TRACE"}, level.member->name);
}

bool is_guarded(const ir::Function& function, const Instruction& call) {
  const ValueUses uses(function);
  for (const ir::Block* block = &function.blocks[call.block]; block->predecessors.size() == 1;) {
    block = &function.blocks[block->predecessors.front()];
    const Instruction& branch = function[block->terminator()];
    if (branch.op != Op::If || uses.operand(branch, 0).op != Op::Invoke) continue;
    const llvm::StringRef test = uses.operand(branch, 0).member->name;
    if (test == "isLoggable" || (test.starts_with("is") && test.ends_with("Enabled"))) return true;
  }
  return false;
}

/// Arguments are computed between the read of the logger and the call, or else on the call's line.
bool is_in_statement(const ir::Function& function, const Instruction& call, const Instruction& instruction) {
  const auto is_on_its_line = [&](const Instruction& each) {
    const std::optional<std::uint32_t> line = classfile::line_of({function.method, each.bci});
    return line && line == classfile::line_of({function.method, call.bci});
  };
  const Instruction& logger = ValueUses(function).operand(call, 0);
  if (instruction.bci > call.bci) return false;
  return reads_field(logger) && is_on_its_line(logger) ? logger.bci < instruction.bci
                                                       : is_on_its_line(instruction);
}

}  // namespace

const Instruction* unguarded_log_call(const ir::Function& function, const Instruction& instruction) {
  const ValueUses uses(function);
  for (const Instruction& call : function.instructions) {
    if (logs_in_detail(uses, call) && is_in_statement(function, call, instruction))
      return is_guarded(function, call) ? nullptr : &call;
  }
  return nullptr;
}

}  // namespace jescape::driver
