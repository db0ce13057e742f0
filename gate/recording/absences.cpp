#include "gate/recording/absences.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/names.h"
#include "ir/functions.h"

namespace jescape::gate {
namespace {

using classfile::Class;
using classfile::MemberRef;

class Search {
 public:
  explicit Search(ir::Functions& functions) : functions_(functions), program_(functions.program()) {}

  std::vector<Absence> run(const MethodRecord& method) {
    for (const ir::Instruction& instruction : code_of(*method.live)) add_operand(instruction, true);
    add_results(method);
    return std::move(found_);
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
        found_.push_back({classfile::java_name(type), false, is_named, classfile::is_java_api(type)});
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
    found_.push_back({name, true, is_named, owner.origin == classfile::Origin::Jdk});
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

  void add_results(const MethodRecord& method) {
    for (const SiteRecord& site : method.sites) {
      if (site.reason != analysis::Reason::MissingClass) continue;
      const analysis::Step last = analysis::path_of(*site.live).back();
      last.missing ? add_unresolved(*last.missing, false) : add_at(last.place);
    }
    const alloc_model::Doubt& doubt = method.live_forecast->doubt;
    if (doubt.kind == alloc_model::Doubt::Kind::UnknownCode) add_at(doubt.place);
  }

  ir::Functions& functions_;
  classfile::Program& program_;
  std::vector<Absence> found_;
};

}  // namespace

std::vector<Absence> absences_of(const Snapshot& snapshot, const MethodRecord& method) {
  return snapshot.live ? Search(*snapshot.live).run(method) : snapshot.live_absences.lookup(&method);
}

void remember_absences(Snapshot& snapshot) {
  std::mutex mutex;
  parallel_for(snapshot.live ? snapshot.classes.size() : 0, [&](std::size_t index) {
    for (const MethodRecord& method : snapshot.classes[index].methods) {
      std::vector<Absence> found = absences_of(snapshot, method);
      if (found.empty()) continue;
      const std::scoped_lock guard(mutex);
      snapshot.live_absences[&method] = std::move(found);
    }
  });
}

}  // namespace jescape::gate
