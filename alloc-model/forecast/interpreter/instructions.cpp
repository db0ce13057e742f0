#include "alloc-model/forecast/interpreter/instructions.h"

#include "classfile/opcodes.h"
#include "ir/wording.h"

namespace jescape::alloc_model::forecasting {

using ir::Op;

Value Instructions::arithmetic(const ir::Instruction& at) {
  const Value& left = run_.operand(at, 0);
  const Value& right = run_.operand(at, at.operand_count - 1);
  if (at.opcode >= classfile::opcode::idiv && at.opcode <= classfile::opcode::drem && !right.folded) {
    c2_.code.pass_safepoint();
    const bool is_integral = at.type == ir::Type::Int || at.type == ir::Type::Long;
    if (is_integral && right.range.contains(Range::of(0))) c2_.code.pass_check();
  }
  Value result =
      Value::number(evaluate(at.opcode, at.type, left.range, right.range), left.taint | right.taint);
  result.folded = result.range.is_exact();
  result.depend_on(left);
  result.depend_on(right);
  return result;
}

Value Instructions::load_constant(const classfile::Constant& constant, ir::Type type) {
  Knowledge& knowledge = run_.knowledge;
  if (type != ir::Type::Reference) return Value::number(range_of(type), from_state);
  if (constant.kind == classfile::Constant::Kind::String) return objects_.strings.literal(constant.text);
  if (constant.kind == classfile::Constant::Kind::Class)
    return Value::of(knowledge.facts(knowledge.program.find(constant.text)).mirror);
  return Value::instance_of(&knowledge.object_class, from_state);
}

Value Instructions::new_instance(ir::ValueId id, const Class& type) {
  Object& object = objects_.heap.new_instance(type, analysis::SiteKind::New);
  const llvm::MutableArrayRef<Value> cells = objects_.heap.cells_of(object);
  // C2 fuses with or without escape analysis, so a builder that it has left in a recording is not fused.
  object.is_fused = std::ranges::binary_search(run_.cursor.frame().facts->fused_builders, id) &&
                    run_.rules.fuse_string_builders && run_.rules.compiles &&
                    !c2_.inliner.refusal_to_compile() && object.is_fresh() && !cells.empty() &&
                    !profile_.allocates_when_compiled(run_.here());
  if (object.is_fused) cells.front() = Value::constant(0);
  return Value::of(object);
}

Value Instructions::load_field(const ir::Instruction& at) {
  const Field* field = run_.knowledge.program.resolve_field(*at.member);
  if (!field) return run_.knowledge.unknown(at.member->descriptor, from_state);
  return at.op == Op::GetField ? objects_.heap.get_field(run_.operand(at, 0), *field)
                               : objects_.heap.get_static(*field);
}

void Instructions::store_field(const ir::Instruction& at) {
  const Field* field = run_.knowledge.program.resolve_field(*at.member);
  const Value& value = run_.operand(at, at.operand_count - 1);
  if (!field)
    run_.recorder.obstruct(value, Obstacle::Escapes);
  else if (at.op == Op::PutField)
    objects_.heap.put_field(run_.operand(at, 0), *field, value);
  else
    objects_.heap.put_static(*field, value);
  if (at.op == Op::PutStatic && run_.job.is_initializer() && run_.cursor.depth() == 1 && !run_.cursor.loop)
    run_.budget.note_initialized_field();
}

inline Value Instructions::execute(ir::ValueId id, const ir::Instruction& at) {
  const Frame& frame = run_.cursor.frame();
  const auto operand = [&](std::size_t index) -> const Value& { return run_.operand(at, index); };
  switch (at.op) {
    case Op::Caught: return frame.incoming[id];
    case Op::Phi: {
      Value value = frame.incoming[id];
      c2_.merges.note_phi(value);
      return value;
    }
    case Op::Undefined: return at.type == ir::Type::Reference ? Value::null() : Value::constant(0);
    case Op::Null: return Value::null();
    case Op::Number: return Value::constant(at.number);
    case Op::Constant:
      return ir::wording_of(*frame.function, at) ? objects_.strings.literal(usual_message)
                                                 : load_constant(*at.constant, at.type);
    case Op::Arithmetic: return arithmetic(at);
    case Op::CheckCast: return conditions_.cast(operand(0), *at.class_operand);
    case Op::InstanceOf: return conditions_.instance_of(operand(0), *at.class_operand);
    case Op::MonitorEnter: c2_.replacement.lock(operand(0), run_.cursor.scope); return {};
    case Op::MonitorExit: return {};
    case Op::New: return new_instance(id, *at.class_operand);
    case Op::ArrayLength: return objects_.arrays.length_of(operand(0));
    case Op::ArrayLoad: return objects_.arrays.load(operand(0), operand(1), at.type);
    case Op::ArrayStore: objects_.arrays.store(operand(0), operand(1), operand(2)); return {};
    case Op::GetField:
    case Op::GetStatic: return load_field(at);
    case Op::PutField:
    case Op::PutStatic: store_field(at); return {};
    default: break;
  }
  llvm::SmallVector<Value, 8> arguments;
  for (const ir::ValueId argument : frame.function->operands(at))
    arguments.push_back(run_.value_of(argument));
  if (at.op == Op::NewArray) return objects_.arrays.make_matrix(*at.class_operand, arguments);
  return at.op == Op::Invoke ? calls_.invoke(at, arguments) : dynamic_calls_.invoke(*at.dynamic, arguments);
}

bool Instructions::is_never_reached(const ir::Instruction& at) {
  return (at.op == Op::New || at.op == Op::NewArray) && !run_.cursor.is_warming_up &&
         profile_.never_allocates(run_.cursor, *run_.job.root) && run_.rare_paths.skip_unseen_path();
}

void Instructions::execute(const ir::Block& block) {
  Frame& frame = run_.cursor.frame();
  for (ir::ValueId id = block.begin; id < block.terminator() && run_.path.live; ++id) {
    frame.move_to(id);
    const ir::Instruction& at = frame.current();
    if (at.op == Op::Parameter) continue;
    if (run_.job.is_replay && is_never_reached(at)) {
      c2_.code.pass_trap();
      run_.abandon();
      return;
    }
    c2_.code.emit(code_bytes::of(at.op));
    frame.values[id] = execute(id, at);
  }
}

}  // namespace jescape::alloc_model::forecasting
