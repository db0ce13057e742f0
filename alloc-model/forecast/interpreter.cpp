#include "alloc-model/forecast/interpreter.h"

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

using ir::Op;

constexpr std::uint32_t method_budget = 4'000;
/// For each static field, and for all of them.
constexpr std::uint32_t field_budget = 12'000, initializer_limit = 100'000;
constexpr std::uint32_t limit_per_budget = 5, limit_per_instruction = 40;

/// Roughly the bytes of x86-64 code that C2 emits under G1, slow paths and traps included.
std::uint32_t code_bytes_of(const ir::Instruction& at) {
  switch (at.op) {
    case Op::New:
    case Op::InvokeDynamic: return 90;
    case Op::NewArray: return 200;
    case Op::ArrayLoad:
    case Op::ArrayStore:
    case Op::CheckCast:
    case Op::InstanceOf: return 30;
    case Op::MonitorEnter: return 250;
    case Op::GetField:
    case Op::PutField:
    case Op::ArrayLength:
    case Op::Arithmetic: return 4;
    default: return 0;
  }
}

}  // namespace

Taint taint_of(llvm::ArrayRef<Value> values) {
  Taint taint = 0;
  for (const Value& value : values) taint |= value.taint;
  return taint;
}

Interpreter& Interpreter::at_level(unsigned level) {
  thread_local std::array<Interpreter, static_levels + 1> interpreters;
  interpreters[level].level_ = level;
  return interpreters[level];
}

void Interpreter::start(Knowledge& knowledge, const Method& root, Mode mode) {
  knowledge_ = &knowledge;
  mode_ = mode;
  initialized_ = mode == Mode::Initializer ? root.owner : nullptr;
  trace_.events.assign(1, {});
  trace_.scopes.assign(1, {.callee = &root});
  trace_.doubts.assign(1, {});
  trace_.nodes.clear();
  trace_.causes.clear();
  trace_.locks.clear();
  trace_.end = none;
  lattice_.reset(knowledge.object_class);
  scopes_.clear();
  nodes_.clear();
  locks_.clear();
  phis_.clear();
  profiles_.clear();
  literals_.clear();

  path_.live = true;
  path_.fork = 0;
  path_.last_event = 0;
  path_.doubt = 0;
  path_.cells.clear();
  path_.refinements.clear();
  endless_.path.live = skipped_rare_path_ = false;
  gave_up_at_.reset();
  confused_at_.reset();
  keeps_object_ = bytes_vary_ = skipped_entry_ = saw_removal_ = false;
  scope_ = next_cell_ = steps_ = safepoints_ = tests_ = barriers_ = code_bytes_ = 0;
  budget_ = initialized_ ? field_budget : method_budget;
  limit_ = (initialized_ ? initializer_limit : limit_per_budget * budget_) +
           limit_per_instruction * root.bytecode.size();
}

void Interpreter::run_root(const Method& root) {
  llvm::SmallVector<Value, 8> arguments;
  if (!root.is_static()) {
    arguments.push_back(Value::instance_of(root.owner, from_state));
    arguments.back().may_be_null = false;
  }
  for (const llvm::StringRef type : classfile::parameter_types(root.descriptor)) {
    arguments.push_back(knowledge_->unknown(type, from_input));
    arguments.back().parameter = arguments.size();
  }
  const MethodFacts& facts = knowledge_->facts(root);
  if (facts.function && !facts.too_complex)
    run_method(root, facts, arguments, 0);
  else
    gave_up_at_ = Place{&root, 0};
}

Trace& Interpreter::compile(Knowledge& knowledge, const Method& root, Mode mode) {
  skips_rare_paths_ = skips_new_entries_ = true;
  for (bool again = true; again;) {
    start(knowledge, root, mode);
    run_root(root);
    if (endless_.path.live) merge(path_, endless_.path);
    if (skipped_entry_ && (saw_removal_ || !path_.live))
      skips_new_entries_ = false;
    else if (skipped_rare_path_ && !path_.live && !gave_up_at_)
      skips_rare_paths_ = false;
    else
      again = false;
  }
  if (!path_.live && !gave_up_at_) gave_up_at_ = confused_at_;
  if (gave_up_at_) {
    trace_.doubts.push_back({{Doubt::Kind::TooComplex, *gave_up_at_}});
    path_.last_event = 0;
    trace_.end =
        record({.kind = Event::Kind::Unknown, .doubt = static_cast<DoubtId>(trace_.doubts.size() - 1)});
  } else if (path_.live) {
    trace_.end = path_.last_event;
  }
  return trace_;
}

llvm::ArrayRef<Value> Interpreter::initialize(Knowledge& knowledge, const Method& initializer) {
  start(knowledge, initializer, Mode::Initializer);
  for (const Field& field : initialized_->fields) {
    if (field.is_static() && classfile::constant_value(field))
      path_.cells.push_back(knowledge.unknown(field, 0));
    else
      path_.cells.push_back(field.is_reference() ? Value::null() : Value::constant(0));
  }
  next_cell_ = path_.cells.size();
  run_root(initializer);
  return path_.live && !gave_up_at_ ? llvm::ArrayRef(path_.cells) : llvm::ArrayRef<Value>();
}

Value Interpreter::run_method(const Method& method, const MethodFacts& facts, Values arguments,
                              ScopeId scope) {
  if (depth_ == frames_.size()) frames_.emplace_back();
  Frame* const caller = std::exchange(frame_, &frames_[depth_++]);
  Frame& frame = *frame_;
  const ir::Function& function = *facts.function;
  frame.method = &method;
  frame.facts = &facts;
  frame.function = &function;
  frame.scope = scope;
  frame.unit = caller && trace_.scopes[scope].dissolved ? caller->unit : &frame;
  frame.inline_level = frame.unit == &frame ? 0 : caller->inline_level + 1;
  frame.inlined_bytes = method.bytecode.size();
  frame.warm_up = none;
  frame.returned.path.live = frame.thrown.path.live = false;
  if (frame.values.size() < function.instructions.size()) {
    frame.values.resize(function.instructions.size());
    frame.incoming.resize(function.instructions.size());
  }
  if (frame.waiting.size() < function.blocks.size()) frame.waiting.resize(function.blocks.size());
  llvm::copy(arguments, frame.values.begin());

  const ScopeId outer_scope = std::exchange(scope_, scope);
  const std::uint32_t rarity = std::exchange(path_.rarity, 1);
  const DoubtId doubt = path_.doubt;
  frame.outer_refinements.swap(path_.refinements);
  path_.refinements.clear();
  run_block(0);
  run_blocks(1, function.blocks.size() - 1);
  scope_ = outer_scope;
  frame_ = caller;
  --depth_;

  const auto resume = [&](Outcome& outcome) {
    std::swap(path_, outcome.path);
    path_.refinements = frame.outer_refinements;
    path_.rarity = rarity;
    path_.doubt = doubt;
    return outcome.value;
  };
  if (frame.thrown.path.live && caller) raise(resume(frame.thrown));
  return resume(frame.returned);
}

Value Interpreter::arithmetic(const ir::Instruction& at) {
  const Value& left = operand(at, 0);
  const Value& right = operand(at, at.operand_count - 1);
  if (at.opcode >= classfile::opcode::idiv && at.opcode <= classfile::opcode::drem && !right.folded)
    ++safepoints_;
  Value result =
      Value::number(evaluate(at.opcode, at.type, left.range, right.range), left.taint | right.taint);
  result.folded = result.range.is_exact();
  result.depend_on(left);
  result.depend_on(right);
  return result;
}

Value Interpreter::load_constant(const classfile::Constant& constant, ir::Type type) {
  if (type != ir::Type::Reference) return Value::number(range_of(type), from_state);
  if (constant.kind == classfile::Constant::Kind::String) return literal(constant.text);
  if (constant.kind == classfile::Constant::Kind::Class)
    return Value::of(knowledge_->facts(knowledge_->program.find(constant.text)).mirror);
  return Value::instance_of(&knowledge_->object_class, from_state);
}

Value Interpreter::execute(ir::ValueId id, const ir::Instruction& at) {
  if (!loop_ || !loop_->repeats) code_bytes_ += code_bytes_of(at);
  switch (at.op) {
    case Op::Parameter: return frame_->values[id];
    case Op::Caught: return frame_->incoming[id];
    case Op::Undefined: return at.type == ir::Type::Reference ? Value::null() : Value::constant(0);
    case Op::Null: return Value::null();
    case Op::Number: return Value::constant(at.number);
    case Op::Constant: return load_constant(*at.constant, at.type);
    case Op::Arithmetic: return arithmetic(at);
    case Op::ArrayLength: return array_length(operand(at, 0));
    case Op::CheckCast: return cast(operand(at, 0), *at.class_operand);
    case Op::InstanceOf: return instance_of(operand(at, 0), *at.class_operand);
    case Op::MonitorEnter: lock(operand(at, 0), scope_); return {};
    case Op::MonitorExit: return {};
    case Op::New: {
      const bool is_fused = rules().fuse_string_builders && rules().compiles && !refusal_to_compile() &&
                            std::ranges::binary_search(frame_->facts->fused_builders, id);
      Object& object = new_instance(*at.class_operand, SiteKind::New);
      object.is_fused = is_fused && object.is_fresh() && !cells_of(object).empty();
      if (object.is_fused) cells_of(object).front() = Value::constant(0);
      return Value::of(object);
    }
    case Op::ArrayLoad: {
      index_into(operand(at, 0), operand(at, 1), false);
      Value element = read_elements(operand(at, 0), operand(at, 1).range);
      if (!element.is_set()) return contradict();
      if (element.is_reference() != (at.type == ir::Type::Reference))
        element =
            knowledge_->unknown(at.type == ir::Type::Reference ? "Ljava/lang/Object;" : "I", element.taint);
      if (!element.is_reference()) element.range = element.range.within(range_of(at.type));
      element.depend_on(operand(at, 1));
      element.taint |= operand(at, 1).taint;
      return element;
    }
    case Op::ArrayStore:
      index_into(operand(at, 0), operand(at, 1), true);
      write_elements(operand(at, 0), operand(at, 1).range, operand(at, 2));
      return {};
    case Op::GetField:
    case Op::PutField:
    case Op::GetStatic:
    case Op::PutStatic: {
      const Field* field = knowledge_->program.resolve_field(*at.member);
      if (at.type == ir::Type::Void) {
        const Value& value = operand(at, at.operand_count - 1);
        if (!field)
          obstruct(value, Obstacle::Escapes);
        else if (at.op == Op::PutField)
          put_field(operand(at, 0), *field, value);
        else
          put_static(*field, value);
        if (initialized_ && depth_ == 1 && at.op == Op::PutStatic && !loop_)
          budget_ =
              std::min(steps_ + field_budget, is_jdk(*initialized_) ? field_budget : initializer_limit / 2);
        return {};
      }
      if (!field) return knowledge_->unknown(at.member->descriptor, from_state);
      return at.op == Op::GetField ? get_field(operand(at, 0), *field) : get_static(*field);
    }
    default: break;
  }
  llvm::SmallVector<Value, 8> arguments;
  for (const ir::ValueId argument : frame_->function->operands(at)) arguments.push_back(value_of(argument));
  if (at.op == Op::NewArray) return new_matrix(*at.class_operand, arguments);
  return at.op == Op::Invoke ? invoke(at, arguments) : invoke_dynamic(*at.dynamic, arguments);
}

EventId Interpreter::record(Event event) {
  event.previous = path_.last_event;
  if (event.doubt == 0) event.doubt = path_.doubt;
  trace_.events.push_back(event);
  bytes_vary_ |= event.kind == Event::Kind::Unknown ||
                 (event.kind == Event::Kind::Allocate && event.amount.width() > 1000);
  ++steps_;
  return path_.last_event = trace_.events.size() - 1;
}

DoubtId Interpreter::make_doubt(Doubt::Kind kind, const Method* callee) {
  trace_.doubts.push_back({{kind, here(), callee}, path_.doubt});
  return trace_.doubts.size() - 1;
}

void Interpreter::obstruct(const Object& object, const Cause& cause, ScopeId unless) {
  if (!object.is_fresh() || initialized_) return;
  keeps_object_ |= unless == 0 && path_.doubt == 0;
  trace_.nodes[object.node].seems_kept |= unless == 0;
  trace_.causes.push_back(cause);
  record({.kind = Event::Kind::Obstruct,
          .scope = unless,
          .node = object.node,
          .other = static_cast<std::uint32_t>(trace_.causes.size() - 1)});
}

void Interpreter::obstruct(const Value& value, Obstacle obstacle, ScopeId unless) {
  for (const Object* object : value.objects()) obstruct(*object, {obstacle, here()}, unless);
}

std::pair<ScopeId, bool> Interpreter::find_scope(const Method* callee) {
  if (trace_.scopes.size() >= UINT16_MAX) {
    spend(limit_);
    return {scope_, false};
  }
  const auto fresh = static_cast<ScopeId>(trace_.scopes.size());
  const ScopeId found = loop_ ? scopes_.try_emplace(position(callee), fresh).first->second : fresh;
  if (found == fresh) trace_.scopes.push_back({.parent = scope_, .callee = callee, .place = here()});
  return {found, found == fresh};
}

bool Interpreter::spend(std::uint32_t steps) {
  if (gave_up_at_) return false;
  steps_ += steps;
  if (steps_ > limit_) gave_up_at_ = here();
  return !gave_up_at_;
}

}  // namespace jescape::alloc_model::c2
