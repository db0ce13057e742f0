#include "gate/rules/missing_code.h"

#include <llvm/ADT/DenseMap.h>

#include "gate/recording/absences.h"
#include "ir/functions.h"

namespace jescape::gate {
namespace {

/// Nearest first. A virtual call counts as one of every method with its signature.
llvm::SetVector<const MethodRecord*> with_callers(const Snapshot& snapshot,
                                                  llvm::ArrayRef<const MethodRecord*> methods) {
  const auto key_of = [](const classfile::Method& method) {
    const bool is_virtual = !method.is_static() && !method.is_private() && !method.is_constructor();
    return std::pair(is_virtual ? nullptr : &method, method.signature_hash);
  };
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::vector<const MethodRecord*>>
      callers;
  for (const ClassRecord& type : snapshot.classes) {
    for (const MethodRecord& method : type.methods) {
      for (const ir::Instruction& instruction : snapshot.live->of(*method.live)->instructions) {
        const classfile::Method* callee = instruction.op == ir::Op::Invoke
                                              ? snapshot.live->program().resolve_method(*instruction.member)
                                              : nullptr;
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

}  // namespace

MissingCode::MissingCode(const Snapshot& head, llvm::ArrayRef<const MethodRecord*> changed,
                         const Snapshot* base, const Matching* matching) {
  if (changed.empty()) return;
  const bool callers_matter = head.live && (!head.live->program().missing_classes().empty() ||
                                            (base && !base->live_absences.empty()));
  const auto affected =
      callers_matter ? llvm::to_vector(with_callers(head, changed)) : llvm::to_vector(changed);
  const auto add_side = [&](const Snapshot& side, auto method_in_side) {
    for (const bool is_named : {true, false}) {
      for (const MethodRecord* method : is_named ? changed : llvm::ArrayRef(affected)) {
        const MethodRecord* there = method_in_side(*method);
        for (const Absence& absence : there ? absences_of(side, *there) : std::vector<Absence>())
          if (absence.is_named == is_named) add(absence, &side == &head);
      }
    }
  };
  add_side(head, [](const MethodRecord& method) { return &method; });
  if (base) add_side(*base, [&](const MethodRecord& method) { return matching->base_of(method); });
}

void MissingCode::add(const Absence& absence, bool is_in_head) {
  const bool needs_other_jdk = absence.is_named && absence.is_of_jdk;
  if (needs_other_jdk && is_in_head) in_jdk.insert(absence.name);
  if (!absence.is_member) classes.insert(absence.name);
  if (absence.is_member && !needs_other_jdk) members.insert(absence.name);
}

}  // namespace jescape::gate
