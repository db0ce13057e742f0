#include "analysis/body/throwers.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/body/jdk_facts.h"
#include "analysis/environment.h"
#include "ir/linker.h"

namespace jescape::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_methods = 24;

/// Its members answer false where the search has to give up.
class Search {
 public:
  explicit Search(Environment& environment) : environment_(environment), program_(environment.program) {}

  bool start(const ir::Function& function, ir::BlockId handler) {
    for (const ir::BlockId id : function.blocks[handler].predecessors) {
      const ir::Block& block = function.blocks[id];
      for (const ir::Handler& entry : block.handlers) {
        if (entry.block != handler) continue;
        if (!entry.caught || !jdk::is_foreign_exception(*entry.caught)) return false;
        caught_.insert(entry.caught);
      }
      const auto is_followed = [&](const ir::Instruction& it) { return follow_call(function, it); };
      if (!llvm::all_of(function.instructions_of(block), is_followed)) return false;
    }
    return true;
  }

  bool read_callees() {
    for (std::size_t next = 0; next < callees_.size(); ++next) {
      const ir::Function* callee = next < max_methods ? environment_.functions.of(*callees_[next]) : nullptr;
      if (!callee || callee->is_outline) return false;
      for (const ir::Instruction& instruction : callee->instructions) {
        const bool is_followed = instruction.op == Op::Throw
                                     ? follow_throw(*callee, callee->operands(instruction)[0])
                                     : follow_call(*callee, instruction);
        if (!is_followed) return false;
      }
    }
    return true;
  }

  llvm::SmallVector<const Class*, 2> classes() { return classes_.takeVector(); }

 private:
  bool follow_call(const ir::Function& function, const ir::Instruction& instruction) {
    if (instruction.op == Op::InvokeDynamic) return jdk::calls_nothing_back(*instruction.dynamic);
    if (instruction.op == Op::Constant)
      return instruction.constant->kind != classfile::Constant::Kind::Dynamic;
    if (instruction.op != Op::Invoke) return true;
    const auto [kind, method, named] = ir::link(program_, *function.method, instruction);
    if (kind != ir::Link::Kind::Direct && kind != ir::Link::Kind::Virtual) return false;
    if (method->is_constructor() && !has_plain_stack_trace(function[function.operands(instruction)[0]]))
      return false;
    if (jdk::calls_nothing_back(*method)) return true;
    if (kind == ir::Link::Kind::Direct) {
      callees_.insert(method);
      return true;
    }
    const classfile::Targets& targets = environment_.hierarchy.targets(named, *method);
    callees_.insert(targets.methods.begin(), targets.methods.end());
    return !targets.open;
  }

  /// The constructor of Throwable calls `fillInStackTrace`. A constructor's own `this` was checked at its
  /// `new`.
  static bool has_plain_stack_trace(const ir::Instruction& object) {
    return object.op == Op::Parameter ||
           (object.op == Op::New && !jdk::overrides_stack_trace(*object.class_operand));
  }

  bool follow_throw(const ir::Function& function, ir::ValueId exception) {
    if (function[exception].op != Op::New) return false;
    const Class& type = *function[exception].class_operand;
    const auto catches = [&](const Class* caught) { return classfile::may_be_instance(type, *caught); };
    if (llvm::none_of(caught_, catches)) return true;
    classes_.insert(&type);
    return stays_unknown(function, exception, 0);
  }

  /// The object is only constructed, read, filled and thrown.
  bool stays_unknown(const ir::Function& function, ir::ValueId object, std::size_t depth) {
    return llvm::all_of(function.instructions, [&](const ir::Instruction& user) {
      const auto operands = function.operands(user);
      if (!llvm::is_contained(operands, object)) return true;
      if (llvm::is_contained(operands.drop_front(), object)) return false;
      if (user.op != Op::Invoke)
        return user.op == Op::GetField || user.op == Op::PutField ||
               (user.op == Op::Throw && !is_caught(function, user));
      const Method* method = ir::link(program_, *function.method, user).method;
      if (!method || !method->is_constructor() || depth == max_methods) return false;
      if (jdk::calls_nothing_back(*method)) return true;
      const ir::Function* constructor = environment_.functions.of(*method);
      return constructor && !constructor->is_outline &&
             stays_unknown(*constructor, ir::parameter_value(0), depth + 1);
    });
  }

  /// A handler might keep it, before a loop throws it again.
  static bool is_caught(const ir::Function& function, const ir::Instruction& raise) {
    return !function.blocks[raise.block].handlers.empty();
  }

  Environment& environment_;
  classfile::Program& program_;
  llvm::SmallSetVector<const Class*, 2> caught_;
  llvm::SmallSetVector<const Method*, 8> callees_;
  llvm::SmallSetVector<const Class*, 2> classes_;
};

}  // namespace

std::optional<llvm::SmallVector<const Class*, 2>> fresh_exceptions(Environment& environment,
                                                                   const ir::Function& function,
                                                                   ir::BlockId handler) {
  Search search(environment);
  if (!search.start(function, handler) || !search.read_callees()) return std::nullopt;
  return search.classes();
}

}  // namespace jescape::analysis
