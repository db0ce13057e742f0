#include "analysis/classes/input_calls.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/classes/member_uses.h"
#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/opcodes.h"

namespace jescape::analysis {
namespace {

namespace opcode = classfile::opcode;
using classfile::Class;
using classfile::Method;
using classfile::Origin;

constexpr std::size_t max_searched = 256;
constexpr std::size_t max_overriders_of_jdk_method = 8;

}  // namespace

void InputCalls::add_callees(const ir::Instruction& instruction, Methods& callees) {
  const Class* made = nullptr;
  if (instruction.op == ir::Op::Invoke) {
    const bool is_virtual =
        instruction.opcode == opcode::invokevirtual || instruction.opcode == opcode::invokeinterface;
    add_targets(*instruction.member, is_virtual, callees);
  } else if (called_by(instruction)) {
    made = &program_.lambda_class(*instruction.dynamic);
  } else if (instruction.op == ir::Op::New && instruction.class_operand->origin == Origin::Input &&
             classfile::is_local_class(*instruction.class_operand)) {
    made = instruction.class_operand;
  }
  if (made) llvm::append_range(callees, llvm::make_pointer_range(made->methods));
}

void InputCalls::add_targets(const classfile::MemberRef& ref, bool is_virtual, Methods& callees) {
  const Method* resolved = program_.resolve_method(ref);
  if (resolved && resolved->owner->origin == Origin::Input) callees.push_back(resolved);
  if (!is_virtual || program_.owner_of(ref).is_final() ||
      (resolved && (resolved->is_private() || resolved->is_final())))
    return;
  std::call_once(indexed_, [&] { index_input(); });
  const auto named = by_name_.find(ref.name);
  if (named == by_name_.end()) return;
  const std::size_t first = callees.size();
  for (const Method* method : named->second) {
    if (method != resolved && may_call(program_, ref, *method)) callees.push_back(method);
    if (resolved && is_jdk(*resolved->owner) && callees.size() - first > max_overriders_of_jdk_method)
      return callees.truncate(first);
  }
}

void InputCalls::index_input() {
  const auto add_methods = [&](const Class& type) {
    for (const Method& method : type.methods) {
      if (!method.is_static() && !method.is_private() && !method.is_constructor() && !method.is_abstract())
        by_name_[method.name].push_back(&method);
    }
  };
  for (const Class* type : program_.classes_of(Origin::Input)) {
    add_methods(*type);
    for (std::uint16_t index = 1; index < type->pool->size(); ++index) {
      const classfile::DynamicCall* call = type->pool->dynamic_call(index);
      if (call && call->kind == classfile::DynamicCall::Kind::Lambda)
        add_methods(program_.lambda_class(*call));
    }
  }
}

llvm::ArrayRef<const Method*> InputCalls::callees_of(const Method& method) {
  return *callees_.get_or_make(method.id, [&] {
    Methods callees;
    if (const ir::Function* function = functions_.of(method)) {
      for (const ir::Instruction& instruction : function->instructions) add_callees(instruction, callees);
    }
    return arena_.make<llvm::ArrayRef<const Method*>>(arena_.copy(callees));
  });
}

bool InputCalls::may_reach(llvm::ArrayRef<const Method*> starts, const Method& goal) {
  const auto leads_too_far = [&](const Method* start) {
    return *too_far_.get_or_make(start->id, [&] { return arena_.make<bool>(search(start, nullptr)); });
  };
  return llvm::any_of(starts, leads_too_far) || search(starts, &goal);
}

bool InputCalls::search(llvm::ArrayRef<const Method*> starts, const Method* goal) {
  llvm::SmallSetVector<const Method*, 32> reached(starts.begin(), starts.end());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const bool* is_too_far = too_far_[reached[next]->id].load(std::memory_order_acquire);
    if (reached[next] == goal || reached.size() > max_searched || (is_too_far && *is_too_far)) return true;
    if (const ir::Function* code = functions_.of(*reached[next]); code && code->is_outline) return true;
    const auto callees = callees_of(*reached[next]);
    reached.insert(callees.begin(), callees.end());
  }
  return false;
}

}  // namespace jescape::analysis
