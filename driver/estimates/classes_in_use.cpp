#include "driver/estimates/classes_in_use.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/program.h"

namespace jescape::driver {
namespace {

using classfile::Class;
using classfile::Method;

/// Further out, most of a library is reached whether it runs or not.
constexpr std::size_t most_methods = 2000;

class Search {
 public:
  Search(ir::Functions& functions, analysis::InputCalls& calls) : functions_(functions), calls_(calls) {}

  ClassesInUse run(llvm::ArrayRef<const Method*> entries) {
    for (const Method* entry : entries) {
      use(entry->owner);
      for (const Method& method : entry->owner->methods) reached_.insert(&method);
    }
    for (std::size_t next = 0; next < std::min(reached_.size(), most_methods); ++next) {
      const ir::Function* function = functions_.of(*reached_[next]);
      if (!function) continue;
      for (const ir::Instruction& each : function->instructions) {
        if (!function->blocks[each.block].ends_in_throw) follow(each);
      }
    }
    return std::move(in_use_);
  }

 private:
  void use(const Class* type) {
    if (!type || !in_use_.insert(type).second) return;
    for (const Method* method : waiting_.lookup(type)) reached_.insert(method);
    use(type->super);
    for (const Class* interface : type->interfaces) use(interface);
  }

  void follow(const ir::Instruction& instruction) {
    classfile::Program& program = functions_.program();
    if (instruction.op == ir::Op::New) use(instruction.class_operand);
    if (instruction.op == ir::Op::InvokeDynamic &&
        instruction.dynamic->kind == classfile::DynamicCall::Kind::Lambda)
      use(&program.lambda_class(*instruction.dynamic));
    if (instruction.op == ir::Op::GetStatic) {
      const Class& owner = program.owner_of(*instruction.member);
      const Method* initializer =
          owner.origin == classfile::Origin::Input ? owner.declared_method("<clinit>", "()V") : nullptr;
      if (initializer) reached_.insert(initializer);
    }
    analysis::InputCalls::Methods callees;
    calls_.add_callees(instruction, callees);
    for (const Method* callee : callees) {
      if (callee->is_static() || in_use_.contains(callee->owner))
        reached_.insert(callee);
      else
        waiting_[callee->owner].push_back(callee);
    }
  }

  ir::Functions& functions_;
  analysis::InputCalls& calls_;
  ClassesInUse in_use_;
  llvm::SetVector<const Method*> reached_;
  /// Methods that are called, of classes that are not in use yet.
  llvm::DenseMap<const Class*, std::vector<const Method*>> waiting_;
};

}  // namespace

ClassesInUse find_classes_in_use(llvm::ArrayRef<const Method*> entries, ir::Functions& functions,
                                 analysis::InputCalls& calls) {
  return Search(functions, calls).run(entries);
}

}  // namespace jescape::driver
