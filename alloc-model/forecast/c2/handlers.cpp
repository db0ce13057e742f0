#include "alloc-model/forecast/c2/handlers.h"

#include "classfile/hierarchy.h"
#include "ir/linker.h"

namespace jescape::alloc_model::forecasting {

/// As the handler would find it if the current block threw.
const Value& Handlers::value_for(ir::BlockId handler, ir::ValueId id) const {
  const Frame& frame = run_.cursor.frame();
  const ir::Function& function = *frame.function;
  if (function[id].block == handler) {
    const llvm::ArrayRef<ir::BlockId> sources = function.blocks[handler].predecessors;
    id = function.operands(id)[llvm::lower_bound(sources, frame.block) - sources.begin()];
  }
  return function[id].block == frame.block ? frame.incoming[id] : run_.value_of(id);
}

bool Handlers::is_inlined_unrun(const HandlerUse& use, const Object& object) const {
  if (use.user->op != ir::Op::Invoke) return false;
  const ir::Link link = ir::link(run_.knowledge.program, *run_.cursor.frame().method, *use.user);
  const Method* callee = link.method;
  if (callee && link.kind == ir::Link::Kind::Virtual && use.is_first_operand)
    callee = classfile::select_method(*object.type, *callee);
  if (!callee) return false;
  const MethodFacts& facts = run_.knowledge.facts(*callee);
  return facts.force_inline || facts.intrinsic == jdk::Intrinsic::GetClass ||
         (facts.function && callee->bytecode.size() <= Inliner::trivial_size);
}

std::size_t Handlers::enter() {
  const std::size_t outer = exposed_.size();
  const Frame& frame = run_.cursor.frame();
  if (run_.rules.prunes_handlers || run_.job.purpose != Purpose::Forecast) return outer;
  for (const ir::Handler& handler : frame.current_block().handlers) {
    for (const HandlerUse& use : frame.facts->blocks[handler.block].handler_uses) {
      for (const Object* object : value_for(handler.block, use.value).objects()) {
        const auto is_it = [&](const Exposed& known) { return known.object == object; };
        if (object->is_fresh() && llvm::none_of(exposed_, is_it) && !is_inlined_unrun(use, *object))
          exposed_.push_back({object, {frame.method, use.user->bci}, inliner_.unit_scope()});
      }
    }
  }
  return outer;
}

void Handlers::may_throw(NodeId allocation) {
  for (const Exposed& exposed : llvm::reverse(exposed_)) {
    if (exposed.unit != inliner_.unit_scope()) break;
    const Cause cause{Obstacle::UsedByHandler, exposed.place};
    if (allocation == NodeId::None)
      run_.recorder.obstruct(*exposed.object, cause);
    else
      run_.recorder.obstruct_on_condition(Event::Kind::ObstructWith, *exposed.object, allocation, cause);
  }
}

}  // namespace jescape::alloc_model::forecasting
