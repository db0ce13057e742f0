#include "analysis/member_uses.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "classfile/attributes.h"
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

bool is_annotated(const classfile::Member& member) {
  return member.owner->origin != Origin::Jdk &&
         classfile::find_attribute(*member.owner, member.attributes, "RuntimeVisibleAnnotations").has_value();
}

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
  const auto classes = program.classes_of(Origin::Input);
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
  std::ranges::stable_sort(uses_, {}, &Use::hash);
}

void MemberUses::index(const Method& method, bool with_calls) {
  const classfile::Bytes code = method.bytecode;
  const auto use = [&](const classfile::MemberRef* ref) {
    if (ref) uses_.push_back({llvm::xxh3_64bits(indexed_name(*ref)), &method});
  };
  for (std::uint32_t bci = 0; bci < code.size();) {
    const auto length = classfile::instruction_length(code, bci);
    if (!length) return;
    const classfile::ConstantPool& pool = *method.owner->pool;
    const std::uint8_t op = code[bci];
    const std::uint16_t operand =
        *length > 2 ? llvm::support::endian::read16be(&code[bci + 1]) : code[bci + *length - 1];
    bci += *length;
    if (op == opcode::putfield || op == opcode::putstatic) {
      const classfile::MemberRef* ref = pool.field_ref(operand);
      if (ref && classfile::is_reference_type(ref->descriptor)) use(ref);
    } else if (op >= opcode::invokevirtual && op <= opcode::invokeinterface) {
      if (with_calls) use(pool.method_ref(operand));
    } else if (op == opcode::ldc || op == opcode::ldc_w) {
      if (const Constant* constant = pool.constant(operand)) index_indirect(*constant);
    } else if (const auto* call =
                   with_calls && op == opcode::invokedynamic ? pool.dynamic_call(operand) : nullptr) {
      if (call->kind == classfile::DynamicCall::Kind::Lambda) {
        use(call->arguments[1].member);
      } else if (call->kind == classfile::DynamicCall::Kind::Other) {
        if (call->bootstrap) uses_.push_back({llvm::xxh3_64bits(call->bootstrap->name), nullptr});
        uses_.push_back({llvm::xxh3_64bits(call->name), nullptr});
        for (const Constant& argument : call->arguments) index_indirect(argument);
      }
    }
  }
}

void MemberUses::index_indirect(const Constant& constant) {
  if (constant.kind == Constant::Kind::String) uses_.push_back({llvm::xxh3_64bits(constant.text), nullptr});
  if (constant.member) uses_.push_back({llvm::xxh3_64bits(indexed_name(*constant.member)), nullptr});
}

llvm::ArrayRef<MemberUses::Use> MemberUses::find(llvm::StringRef name) const {
  const auto found = std::ranges::equal_range(uses_, llvm::xxh3_64bits(name), {}, &Use::hash);
  return llvm::ArrayRef(uses_).slice(found.begin() - uses_.begin(), found.size());
}

llvm::SmallVector<const Method*, 8> MemberUses::users_of(llvm::StringRef name) const {
  llvm::SmallVector<const Method*, 8> users;
  for (const Use& use : find(name)) {
    if (use.user && (users.empty() || users.back() != use.user)) users.push_back(use.user);
  }
  return users;
}

bool MemberUses::is_named_indirectly(llvm::StringRef name) const {
  return llvm::any_of(find(name), [](const Use& use) { return !use.user; });
}

const MemberUses& Scopes::index(llvm::StringRef key, llvm::function_ref<std::vector<const Class*>()> classes,
                                bool with_calls) {
  std::unique_lock lock(mutex_);
  Scope& scope = scopes_[key];
  lock.unlock();
  std::call_once(scope.built, [&] { scope.uses = std::make_unique<MemberUses>(classes(), with_calls); });
  return *scope.uses;
}

const MemberUses* Scopes::writers_of(const classfile::Field& field) {
  // Updaters, VarHandles and Unsafe write volatile fields, natives write System's, and frameworks
  // inject into annotated ones.
  if (field.has(classfile::access::volatile_) || field.owner->name == "java/lang/System" ||
      is_annotated(field))
    return nullptr;
  if (field.is_final()) return &index(field.owner->name, [&] { return std::vector{field.owner}; });
  return of_member(field, field.is_package_private());
}

const MemberUses* Scopes::callers_of(const Method& method) {
  if (is_annotated(method)) return nullptr;
  const bool is_package_wide =
      method.is_package_private() || (method.is_constructor() && !method.owner->is_public());
  // Reading a whole package of the JDK for its calls costs more than it proves.
  if (method.owner->origin == Origin::Jdk && !method.is_private()) return nullptr;
  const MemberUses* uses = of_member(method, is_package_wide);
  const bool may_override =
      !is_package_wide && !method.is_private() && !method.is_static() && !method.is_constructor();
  return uses && may_override && is_called_by_jdk(method) ? nullptr : uses;
}

const MemberUses* Scopes::of_member(const classfile::Member& member, bool is_package_wide) {
  const Class& owner = *member.owner;
  // No class has a name with a dot, so these keys are distinct.
  if (member.is_private()) {
    const llvm::StringRef host = classfile::nest_host(owner);
    const Class& nest = host.empty() ? owner : program_.find(host);
    if (nest.is_missing()) return nullptr;
    return &index(llvm::SmallString<64>{"nest.", nest.name}, [&] {
      std::vector<const Class*> classes = {&nest};
      for (const llvm::StringRef name : classfile::nest_members(nest))
        classes.push_back(&program_.find(name));
      return classes;
    });
  }

  if (is_package_wide) {
    return &index(
        llvm::SmallString<64>{owner.origin == Origin::Jdk ? "jdk." : "package.", owner.package()},
        [&] { return program_.classes_in_package(owner.package()).vec(); }, owner.origin != Origin::Jdk);
  }
  if (hierarchy_.world() == classfile::World::Open || owner.origin == Origin::Jdk) return nullptr;
  return &index("all.", [&] {
    std::vector<const Class*> classes = program_.classes_of(Origin::Input).vec();
    llvm::append_range(classes, program_.classes_of(Origin::Library));
    return classes;
  });
}

/// Whether the method implements one of a type that the JDK, or a missing class, declares.
bool Scopes::is_called_by_jdk(const Method& method) {
  llvm::SmallSetVector<const Class*, 16> types;
  for (const Class* type : hierarchy_.concrete_subtypes(*method.owner)) types.insert(type);
  for (std::size_t next = 0; next < types.size(); ++next) {
    const Class& type = *types[next];
    if (type.is_missing() ||
        (type.origin == Origin::Jdk && type.declared_method(method.name, method.descriptor))) {
      return true;
    }
    if (type.super) types.insert(type.super);
    types.insert(type.interfaces.begin(), type.interfaces.end());
  }
  return false;
}

}  // namespace jescape::analysis
