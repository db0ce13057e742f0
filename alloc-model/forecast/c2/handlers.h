// Until JDK 22, C2 compiles each exception handler that a call or an allocation may lead to, though it has
// never run (opto/doCall.cpp, catch_call_exceptions). It inlines next to nothing there ("call site not
// reached" in opto/bytecodeInfo.cpp), so what the handler passes on or stores stays on the heap on every
// call.
#pragma once

#include "alloc-model/forecast/c2/inliner.h"

namespace jescape::alloc_model::forecasting {

class Handlers {
 public:
  Handlers(Run& run, const Inliner& inliner) : run_(run), inliner_(inliner) {}

  void start() { exposed_.clear(); }
  /// Around each block. `leave` takes what `enter` gave.
  std::size_t enter();
  void leave(std::size_t outer) { exposed_.resize(outer); }

  /// Whether a handler around the current instruction needs a temporary.
  bool expose_objects() const { return !exposed_.empty() && exposed_.back().unit == inliner_.unit_scope(); }
  /// The current instruction may throw in the compiled code; if it is an allocation, only if that stays.
  void may_throw(NodeId allocation = NodeId::None);

 private:
  struct Exposed {
    const Object* object = nullptr;
    Place place = {};
    ScopeId unit = ScopeId::Root;
  };

  const Value& value_for(ir::BlockId handler, ir::ValueId id) const;
  bool is_inlined_unrun(const HandlerUse& use, const Object& object) const;

  Run& run_;
  const Inliner& inliner_;
  /// Those of the innermost frame come last.
  std::vector<Exposed> exposed_;
};

}  // namespace jescape::alloc_model::forecasting
