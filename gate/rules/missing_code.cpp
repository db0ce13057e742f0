#include "gate/rules/missing_code.h"

#include <llvm/ADT/DenseMap.h>

#include "classfile/names.h"
#include "ir/functions.h"

namespace jescape::gate {
namespace {

using classfile::Class;
using classfile::MemberRef;

class Search {
 public:
  Search(const Snapshot& snapshot, MissingCode& found)
      : snapshot_(snapshot), functions_(*snapshot.live), program_(functions_.program()), found_(found) {}

  void run(llvm::ArrayRef<const MethodRecord*> methods) {
    for (const MethodRecord* method : methods) {
      for (const ir::Instruction& instruction : code_of(*method->live)) add_operand(instruction, true);
    }
    if (program_.missing_classes().empty()) return;
    for (const MethodRecord* method : with_callers(methods)) add_results(*method);
  }

 private:
  llvm::ArrayRef<ir::Instruction> code_of(const classfile::Method& method) const {
    const ir::Function* function = functions_.of(method);
    return function ? function->instructions : IdArrayRef<ir::ValueId, ir::Instruction>();
  }

  /// The class, or those of its supertypes that are missing.
  void add_class(const Class& start, bool is_named) {
    llvm::SetVector<const Class*> reached;
    reached.insert(&start);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const Class& type = *reached[next];
      if (type.is_missing()) {
        found_.classes.insert(classfile::java_name(type));
        if (is_named && classfile::is_java_api(type)) found_.in_jdk.insert(classfile::java_name(type));
      } else if (type.incomplete) {
        if (type.super) reached.insert(type.super);
        reached.insert(type.interfaces.begin(), type.interfaces.end());
      }
    }
  }

  void add_unresolved(const MemberRef& ref, bool is_named) {
    const Class& owner = program_.owner_of(ref);
    if (owner.incomplete) return add_class(owner, is_named);
    const std::string name = classfile::java_name(owner) + "#" + classfile::to_utf8(ref.name);
    (is_named && owner.origin == classfile::Origin::Jdk ? found_.in_jdk : found_.members).insert(name);
  }

  void add_operand(const ir::Instruction& instruction, bool is_named) {
    switch (instruction.op) {
      case ir::Op::New: return add_class(*instruction.class_operand, is_named);
      case ir::Op::Invoke:
        if (!program_.resolve_method(*instruction.member)) add_unresolved(*instruction.member, is_named);
        return;
      case ir::Op::GetField:
      case ir::Op::PutField:
      case ir::Op::GetStatic:
      case ir::Op::PutStatic:
        if (!program_.resolve_field(*instruction.member)) add_unresolved(*instruction.member, is_named);
        return;
      default: return;
    }
  }

  void add_at(classfile::Place place) {
    if (!place.method) return;
    for (const ir::Instruction& instruction : code_of(*place.method)) {
      if (instruction.bci == place.bci) add_operand(instruction, false);
    }
  }

  /// What stopped the analysis or the forecast, at any depth of calls.
  void add_results(const MethodRecord& method) {
    for (const SiteRecord& site : method.sites) {
      if (site.reason != analysis::Reason::MissingClass) continue;
      const analysis::Step last = analysis::path_of(*site.live).back();
      last.missing ? add_unresolved(*last.missing, false) : add_at(last.place);
    }
    const alloc_model::Doubt& doubt = method.live_forecast->doubt;
    if (doubt.kind == alloc_model::Doubt::Kind::UnknownCode) add_at(doubt.place);
  }

  /// Nearest first. A virtual call counts as one of every method with its signature.
  llvm::SetVector<const MethodRecord*> with_callers(llvm::ArrayRef<const MethodRecord*> methods) const {
    const auto key_of = [](const classfile::Method& method) {
      const bool is_virtual = !method.is_static() && !method.is_private() && !method.is_constructor();
      return std::pair(is_virtual ? nullptr : &method, method.signature_hash);
    };
    llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::vector<const MethodRecord*>>
        callers;
    for (const ClassRecord& type : snapshot_.classes) {
      for (const MethodRecord& method : type.methods) {
        for (const ir::Instruction& instruction : code_of(*method.live)) {
          const classfile::Method* callee =
              instruction.op == ir::Op::Invoke ? program_.resolve_method(*instruction.member) : nullptr;
          if (callee && callee->owner->origin == classfile::Origin::Input)
            callers[key_of(*callee)].push_back(&method);
        }
      }
    }
    llvm::SetVector<const MethodRecord*> reached(methods.begin(), methods.end());
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const MethodRecord* caller : std::exchange(callers[key_of(*reached[next]->live)], {}))
        reached.insert(caller);
    }
    return reached;
  }

  const Snapshot& snapshot_;
  ir::Functions& functions_;
  classfile::Program& program_;
  MissingCode& found_;
};

}  // namespace

void MissingCode::add(const Snapshot& snapshot, llvm::ArrayRef<const MethodRecord*> methods) {
  if (snapshot.live && !methods.empty()) Search(snapshot, *this).run(methods);
}

}  // namespace jescape::gate
