#include "analysis/classes/member_uses.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "classfile/constant_pool.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"
#include "support/parallel.h"

namespace jescape::analysis {
namespace {

namespace opcode = classfile::opcode;
using classfile::Class;
using classfile::Constant;
using classfile::Method;
using classfile::Origin;

llvm::StringRef indexed_name(const classfile::MemberRef& ref) {
  return ref.name == "<init>" ? ref.owner : ref.name;
}

/// Of the input, in the order of their names. Unpacking them all is most of the cost of finding callers.
std::vector<const Class*> classes_with_access(classfile::Program& program,
                                              llvm::ArrayRef<const Method*> callees) {
  const llvm::StringRef package = callees.front()->owner->package();
  const auto is_hidden = [&](const Method* callee) {
    return !callee->has(classfile::access::public_ | classfile::access::protected_) &&
           callee->owner->package() == package;
  };
  if (!llvm::all_of(callees, is_hidden)) return program.classes_of(Origin::Input);
  std::vector<const Class*> classes = program.classes_in_package(package);
  std::erase_if(classes, [](const Class* type) { return type->origin != Origin::Input; });
  return classes;
}

std::uint64_t key_of(llvm::StringRef name) { return llvm::xxh3_64bits(name); }

}  // namespace

llvm::StringRef indexed_name(const Method& method) {
  return method.is_constructor() ? method.owner->name : method.name;
}

const classfile::MemberRef* called_by(const ir::Instruction& instruction) {
  if (instruction.op == ir::Op::Invoke) return instruction.member;
  const bool is_lambda = instruction.op == ir::Op::InvokeDynamic &&
                         instruction.dynamic->kind == classfile::DynamicCall::Kind::Lambda;
  return is_lambda ? instruction.dynamic->arguments[1].member : nullptr;
}

bool may_call(classfile::Program& program, const classfile::MemberRef& ref, const Method& method) {
  if (ref.name != method.name || ref.descriptor != method.descriptor) return false;
  const Method* resolved = program.resolve_method(ref);
  if (!resolved || resolved == &method) return true;
  const auto is_virtual = [](const Method& it) {
    return !it.is_static() && !it.is_private() && !it.is_constructor();
  };
  return is_virtual(method) && is_virtual(*resolved) &&
         classfile::may_overlap(*method.owner, program.owner_of(ref));
}

std::vector<const Method*> callers_in_input(ir::Functions& functions, llvm::ArrayRef<const Method*> callees) {
  classfile::Program& program = functions.program();
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const Method*, 1>> by_name;
  llvm::SmallDenseSet<std::size_t> lengths;
  for (const Method* callee : callees) {
    by_name[indexed_name(*callee)].push_back(callee);
    lengths.insert(indexed_name(*callee).size());
  }
  const std::vector<const Class*> classes = classes_with_access(program, callees);
  std::vector<std::vector<const Method*>> found(classes.size());
  parallel_for(classes.size(), [&](std::size_t index) {
    // Most classes do not hold any of the names, and their code need not be read.
    const classfile::ConstantPool& pool = *classes[index]->pool;
    std::optional<MemberUses> uses;
    for (std::uint16_t entry = 1; entry < pool.size(); ++entry) {
      const auto text = pool.utf8(entry);
      const auto named = text && lengths.contains(text->size()) ? by_name.find(*text) : by_name.end();
      if (named == by_name.end()) continue;
      const auto calls_one = [&](const ir::Instruction& instruction) {
        const classfile::MemberRef* ref = called_by(instruction);
        return ref && llvm::any_of(named->second,
                                   [&](const Method* callee) { return may_call(program, *ref, *callee); });
      };
      if (!uses) uses.emplace(classes[index]);
      for (const Method* user : uses->users_of(*text)) {
        const ir::Function* function = functions.of(*user);
        if (function && llvm::any_of(function->instructions, calls_one)) found[index].push_back(user);
      }
    }
  });
  std::vector<const Method*> callers;
  for (const auto& of_class : found) llvm::append_range(callers, of_class);
  return callers;
}

MemberUses::MemberUses(llvm::ArrayRef<const Class*> classes, bool with_calls) {
  for (const Class* type : classes) {
    for (const Method& method : type->methods) index(method, with_calls);
  }
  std::ranges::stable_sort(uses_, {}, &Use::name);
  const auto is_same = [](const Use& left, const Use& right) {
    return left.name == right.name && left.user == right.user;
  };
  uses_.erase(llvm::unique(uses_, is_same), uses_.end());
  uses_.shrink_to_fit();
}

void MemberUses::index(const Method& method, bool with_calls) {
  const classfile::Bytes code = method.bytecode;
  const classfile::ConstantPool& pool = *method.owner->pool;
  for (std::uint32_t bci = 0; bci < code.size();) {
    const auto length = classfile::instruction_length(code, bci);
    if (!length) return;
    const std::uint8_t* instruction = &code[std::exchange(bci, bci + *length)];
    const std::uint8_t op = instruction[0];
    const auto operand = [&]() -> std::uint16_t {
      return op == opcode::ldc ? instruction[1] : llvm::support::endian::read16be(instruction + 1);
    };
    if (op == opcode::putfield || op == opcode::putstatic) {
      const classfile::MemberRef* ref = pool.field_ref(operand());
      if (ref && classfile::is_reference_type(ref->descriptor)) index_use(ref, method);
    } else if (op == opcode::getstatic && is_java_api(*method.owner)) {
      const classfile::MemberRef* ref = pool.field_ref(operand());
      if (ref && ref->descriptor.starts_with("[L")) index_use(ref, method);
    } else if (with_calls && op >= opcode::invokevirtual && op <= opcode::invokeinterface) {
      index_use(pool.method_ref(operand()), method);
    } else if (op == opcode::ldc || op == opcode::ldc_w) {
      if (const Constant* constant = pool.constant(operand())) index_indirect(*constant);
    } else if (const auto* call =
                   with_calls && op == opcode::invokedynamic ? pool.dynamic_call(operand()) : nullptr) {
      if (call->kind == classfile::DynamicCall::Kind::Lambda) {
        index_use(call->arguments[1].member, method);
      } else if (call->kind == classfile::DynamicCall::Kind::Other) {
        if (call->bootstrap) uses_.push_back({key_of(call->bootstrap->name), nullptr});
        uses_.push_back({key_of(call->name), nullptr});
        for (const Constant& argument : call->arguments) index_indirect(argument);
      }
    }
  }
}

void MemberUses::index_use(const classfile::MemberRef* ref, const Method& user) {
  if (ref) uses_.push_back({key_of(indexed_name(*ref)), &user});
}

void MemberUses::index_indirect(const Constant& constant) {
  if (constant.kind == Constant::Kind::String) uses_.push_back({key_of(constant.text), nullptr});
  if (constant.member) uses_.push_back({key_of(indexed_name(*constant.member)), nullptr});
}

llvm::ArrayRef<MemberUses::Use> MemberUses::uses_of(llvm::StringRef name) const {
  const auto found = std::ranges::equal_range(uses_, key_of(name), {}, &Use::name);
  return llvm::ArrayRef(uses_).slice(found.begin() - uses_.begin(), found.size());
}

llvm::SmallVector<const Method*, 8> MemberUses::users_of(llvm::StringRef name) const {
  llvm::SmallVector<const Method*, 8> users;
  for (const Use& use : uses_of(name))
    if (use.user && (users.empty() || users.back() != use.user)) users.push_back(use.user);
  return users;
}

bool MemberUses::is_named_indirectly(llvm::StringRef name) const {
  return llvm::any_of(uses_of(name), [](const Use& use) { return !use.user; });
}

}  // namespace jescape::analysis
