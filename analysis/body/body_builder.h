// Collects the flows of a Body. A flow whose operand is `none` does nothing, and is dropped.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "analysis/body/flow.h"

namespace jescape::analysis {

/// `Memory` is an Arena or a Scratch, and keeps the Body.
template <typename Memory>
class BodyBuilder {
 public:
  BodyBuilder(Memory& memory, const Method* method, std::uint32_t parameter_count)
      : memory_(memory), body_{method, parameter_count, parameter_count} {}
  /// Goes on from a finished Body.
  BodyBuilder(Memory& memory, const Body& body) : memory_(memory), body_(body), flows_(body.flows) {}

  /// The next flows belong to this instruction.
  void at(ir::ValueId value, bool cold) {
    value_ = value;
    cold_ = cold;
  }

  Var new_var() { return Var{body_.var_count++}; }
  std::size_t size() const { return flows_.size(); }

  void remove(std::size_t index) { flows_.erase(flows_.begin() + index); }

  Flow& add(Flow::Kind kind, Var target, Var source) {
    flows_.push_back({kind, Reason::None, cold_, target, source, value_, {}});
    return flows_.back();
  }

  void make(Var target, const Objects& objects) {
    add(Flow::Kind::New, target, none).objects = keep(objects);
  }
  void share(Var target, const Objects& objects) {
    if (target != none) add(Flow::Kind::Shared, target, none).objects = keep(objects);
  }
  void copy(Var target, Var source) {
    if (target != none && source != none) add(Flow::Kind::Copy, target, source);
  }
  void cast(Var target, Var source, const Class& type) {
    if (target != none && source != none) add(Flow::Kind::Cast, target, source).type = &type;
  }
  void load(Var target, Var base, const Field& field) {
    if (target != none && base != none) add(Flow::Kind::Load, target, base).field = &field;
  }
  void store(Var base, const Field& field, Var source) {
    if (base != none && source != none) add(Flow::Kind::Store, base, source).field = &field;
  }
  void escape(Var source, Reason reason) {
    if (source != none) add(Flow::Kind::Escape, none, source).reason = reason;
  }
  void give_back(Var source) {
    if (source != none) add(Flow::Kind::Return, none, source);
  }
  Flow& call(Var target, Call call) {
    call.arguments = keep_all(call.arguments);
    Flow& flow = add(Flow::Kind::Call, target, none);
    flow.call = keep(call);
    return flow;
  }

  Body finish() {
    body_.flows = keep_all(llvm::ArrayRef<Flow>(flows_));
    return body_;
  }

  template <typename T>
  const T* keep(const T& value) {
    return keep_all(llvm::ArrayRef<T>(value)).data();
  }
  template <typename T>
  llvm::ArrayRef<T> keep_all(llvm::ArrayRef<T> values) {
    if constexpr (requires { memory_.copy(values); }) {
      return memory_.copy(values);
    } else {
      return values.copy(memory_);
    }
  }

 private:
  Memory& memory_;
  Body body_;
  llvm::SmallVector<Flow, 32> flows_;
  ir::ValueId value_ = none;
  bool cold_ = false;
};

}  // namespace jescape::analysis
