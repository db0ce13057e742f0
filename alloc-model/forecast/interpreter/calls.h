// Which methods a call runs, and what it gives back.
#pragma once

#include "alloc-model/forecast/jdk/intrinsics.h"
#include "alloc-model/forecast/profile.h"

namespace jescape::alloc_model::forecasting {

class Interpreter;

class Calls {
 public:
  Calls(Run& run, C2& c2, Heap& heap, const Profile& profile, Intrinsics& intrinsics,
        Interpreter& interpreter)
      : run_(run),
        c2_(c2),
        heap_(heap),
        profile_(profile),
        intrinsics_(intrinsics),
        interpreter_(interpreter) {}

  Value invoke(const ir::Instruction& at, Values arguments);
  /// For what an `invokedynamic` calls.
  Value invoke(const jdk::MethodName& name, Values arguments);
  Value invoke_unknown(Doubt::Kind kind, const Method* callee, Values arguments, llvm::StringRef descriptor);

 private:
  /// A method that a virtual call may run, null if unknown, with the receivers that run it.
  struct Case {
    const Method* target = nullptr;
    Value receiver = {};
    /// See Receivers.
    llvm::ArrayRef<const Method*> many = {};
    bool is_tentative = false;
  };

  Value call_virtual(const Class& owner, const Method& resolved, Values arguments);
  Receivers guess_receivers(Value& receiver, const Method& resolved);
  void narrow_by_context(llvm::SmallVectorImpl<const Method*>& targets) const;
  Value invoke_on_unknown(const Method& resolved, Values arguments, llvm::ArrayRef<const Method*> many);
  Value hand_over(Values arguments, const Method* callee, llvm::StringRef descriptor, DoubtId on_receiver);
  void leave_open(const Method& callee, DoubtId doubt, llvm::ArrayRef<const Method*> overrides = {});
  void run_lambdas_later(const Method& callee, Values arguments);
  void add_case(llvm::SmallVectorImpl<Case>& cases, const Method* target, const Value& receiver,
                const Object* object);
  Value try_call(const Method& target, const Method& resolved, Values arguments, const Dispatch& dispatch);
  Value call_cases(llvm::ArrayRef<Case> cases, const Method& resolved, Values arguments,
                   const Dispatch& dispatch, bool guessed);
  Value call(const Method& target, Values arguments, const Dispatch& dispatch);
  Value enter(const Method& target, const MethodFacts& facts, Values arguments, ScopeId scope);
  Value pass_over(const Method& target, Values arguments, ScopeId scope);
  void cross(Values values, ScopeId scope);

  Run& run_;
  C2& c2_;
  Heap& heap_;
  const Profile& profile_;
  Intrinsics& intrinsics_;
  Interpreter& interpreter_;
};

}  // namespace jescape::alloc_model::forecasting
