#include "analysis/body/lowering.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/body/body_builder.h"
#include "analysis/body/jdk_facts.h"
#include "analysis/body/relevance.h"
#include "analysis/body/throwers.h"
#include "analysis/classes/tables.h"
#include "analysis/environment.h"
#include "classfile/descriptor.h"
#include "ir/linker.h"

namespace jescape::analysis {
namespace {

using classfile::Constant;
using classfile::DynamicCall;
using ir::Op;
using ir::ValueId;

constexpr unsigned max_blocks_after_test = 3;

class Lowering {
 public:
  Lowering(Environment& environment, const ir::Function& function, Goal goal, Constants constants,
           Scratch& memory, ValueId wanted)
      : environment_(environment),
        program_(environment.program),
        types_(environment.types),
        function_(function),
        goal_(goal),
        wanted_(wanted),
        relevance_(function, goal, constants, wanted),
        out_(memory, function.method, function.parameter_count),
        var_of_(memory.Allocate<Var>(function.instructions.size()), function.instructions.size()) {}

  Body run() {
    for (const ValueId value : var_of_.ids()) {
      const ir::Instruction& instruction = function_[value];
      const bool holds_objects = instruction.type == ir::Type::Reference && instruction.op != Op::Null &&
                                 instruction.op != Op::Undefined && relevance_.is_relevant(value);
      var_of_[value] = !holds_objects                    ? none
                       : instruction.op == Op::Parameter ? Var{index_of(value)}
                                                         : out_.new_var();
    }
    for (const auto& [id, block] : function_.blocks.entries()) {
      if (!relevance_.is_live(id)) continue;
      block_ = &block;
      for (value_ = block.begin; value_ < block.end; ++value_) {
        if (!relevance_.is_relevant(value_)) continue;
        out_.at(value_, block.never_returns);
        lower(function_[value_]);
      }
    }
    Body body = out_.finish();

    body.function = &function_;
    body.var_of = llvm::ArrayRef<Var>(var_of_);
    return body;
  }

 private:
  Var result() const { return var_of_[value_]; }
  Var operand(std::size_t index) const { return var_of_[function_.operands(value_)[index]]; }
  /// What becomes of the instruction's result is asked.
  bool is_site() const { return goal_ == Goal::Verdicts || value_ == wanted_; }
  Place place() const { return {function_.method, function_[value_].bci}; }

  llvm::SmallVector<Var, 8> operands() const {
    llvm::SmallVector<Var, 8> vars;
    for (const ValueId value : function_.operands(value_)) vars.push_back(var_of_[value]);
    return vars;
  }

  void lower(const ir::Instruction& instruction) {
    switch (instruction.op) {
      case Op::Constant: return constant(*instruction.constant);
      case Op::Phi: return phi();
      case Op::Caught: return catch_from_callees(instruction);
      case Op::New: return make(result(), *instruction.class_operand);
      case Op::NewArray: return make_array(instruction);
      case Op::ArrayLoad: return get_element(instruction);
      case Op::ArrayStore: return out_.store(operand(0), array_elements, operand(2));
      case Op::GetField: return get_field(result(), operand(0), *instruction.member);
      case Op::PutField: return put_field(*instruction.member);
      case Op::GetStatic: return get_static(*instruction.member);
      case Op::PutStatic: return out_.escape(operand(0), Reason::StaticField);
      case Op::Invoke: return invoke(instruction);
      case Op::InvokeDynamic: return invoke_dynamic(*instruction.dynamic);
      case Op::CheckCast: return out_.cast(result(), operand(0), *instruction.class_operand);
      case Op::Return: return out_.give_back(instruction.operand_count ? operand(0) : none);
      case Op::Throw: return raise(operand(0));
      default: return;
    }
  }

  void share(const Class& type) { out_.share(result(), {&type, has_no_subtypes(type)}); }

  void share_unknown() { out_.share(result(), {.type = &types_.object, .may_be_recent = true}); }

  void constant(const Constant& constant) {
    share(constant.kind == Constant::Kind::String  ? types_.string
          : constant.kind == Constant::Kind::Class ? program_.find(jdk::class_class)
                                                   : types_.object);
  }

  void phi() {
    for (const auto [index, predecessor] : llvm::enumerate(block_->predecessors)) {
      const bool is_null =
          is_null_on_edge(function_.operands(value_)[index], predecessor, function_[value_].block);
      if (relevance_.is_live(predecessor) && !is_null) out_.copy(result(), operand(index));
    }
  }

  /// Whether the only way to that edge is by a test that found the value null.
  bool is_null_on_edge(ValueId value, ir::BlockId from, ir::BlockId to) const {
    for (unsigned step = 0; step < max_blocks_after_test; ++step) {
      const ir::Block& block = function_.blocks[from];
      const auto jumps = jumps_on_zero(function_[block.terminator()]);
      if (jumps && function_.operands(block.terminator())[0] == value)
        return block.successors[*jumps ? 0 : 1] == to && block.successors[*jumps ? 1 : 0] != to;
      if (block.predecessors.size() != 1) return false;
      to = std::exchange(from, block.predecessors.front());
    }
    return false;
  }

  void make(Var target, const Class& type) {
    if (target == none) return;
    out_.make(target, {&type, true});
    if (const Reason reason = types_.escape_at_birth(type); reason != Reason::None)
      out_.escape(target, reason);
  }

  void make_array(const ir::Instruction& instruction) {
    const Class* type = instruction.class_operand;
    Var outer = result();
    make(outer, *type);
    for (unsigned dimension = 1; dimension < instruction.operand_count && type->element; ++dimension) {
      const Var inner = out_.new_var();
      type = type->element;
      make(inner, *type);
      out_.store(std::exchange(outer, inner), array_elements, inner);
    }
  }

  void get_field(Var target, Var base, const classfile::MemberRef& ref) {
    if (target == none) return;
    const Field* field = program_.resolve_field(ref);
    out_.load(target, base, field ? types_.merged_link(*field) : any_field);
    if (!field) out_.share(target, {&types_.object});
  }

  void get_element(const ir::Instruction& load) {
    const Field* table = result() == none ? nullptr : table_read_by(program_, function_, load);
    const auto classes =
        table ? environment_.class_flow.of_elements(*table).classes : llvm::ArrayRef<const Class*>();
    if (classes.size() != 1) return out_.load(result(), operand(0), array_elements);
    out_.share(result(), {.type = classes.front(), .exact = true, .static_root = table});
  }

  void put_field(const classfile::MemberRef& ref) {
    if (operand(1) == none) return;
    const Field* field = program_.resolve_field(ref);
    if (!field) return out_.escape(operand(1), Reason::MissingClass);
    out_.store(operand(0), types_.merged_link(*field), operand(1));
  }

  void get_static(const classfile::MemberRef& ref) {
    if (result() == none) return;
    const Field* field = program_.resolve_field(ref);
    if (!field) return share(types_.object);
    const Class& type = types_.of_field(*field, *field->owner);
    out_.share(result(), {.type = &type,
                          .exact = has_no_subtypes(type),
                          .may_be_recent = !field->is_final(),
                          .field = field,
                          .static_root = field});
  }

  /// Stands for the exceptions that summaries leave out.
  void catch_from_callees(const ir::Instruction& caught) {
    const auto classes =
        relevance_.is_used(value_) ? fresh_exceptions(environment_, function_, caught.block) : std::nullopt;
    if (!classes) return share_unknown();
    for (const Class* type : *classes) {
      const Var exception = out_.new_var();
      const Var contents = out_.new_var();
      make(exception, *type);
      out_.share(contents, {.type = &types_.object, .may_be_recent = true});
      out_.store(exception, any_field, contents);
      // Until it has a cause, a Throwable holds itself.
      out_.copy(contents, exception);
      out_.copy(result(), exception);
    }
  }

  void raise(Var exception) {
    if (block_->handlers.empty()) {
      if (exception != none) out_.add(Flow::Kind::Throw, none, exception);
    } else {
      out_.copy(thrown(), exception);
    }
  }

  /// The Var that leads to the handlers of the current block.
  Var thrown() {
    const auto same = [](const ir::Handler& left, const ir::Handler& right) {
      return left.caught == right.caught && left.block == right.block;
    };
    if (std::ranges::equal(block_->handlers, handlers_, same)) return thrown_;
    handlers_ = block_->handlers;
    if (handlers_.empty()) return thrown_ = none;
    Var uncaught = thrown_ = out_.new_var();
    for (const ir::Handler& handler : handlers_) {
      const ValueId caught = function_.caught_in(handler.block);
      const Var target = caught == none ? none : var_of_[caught];
      out_.cast(target, uncaught, handler.caught ? *handler.caught : types_.object);
      if (!handler.caught) return thrown_;
      const Var rest = out_.new_var();
      out_.add(Flow::Kind::Reject, rest, std::exchange(uncaught, rest)).type = handler.caught;
    }
    out_.add(Flow::Kind::Throw, none, uncaught);
    return thrown_;
  }

  bool is_rethrown() const {
    return llvm::all_of(block_->handlers, [&](const ir::Handler& handler) {
      return function_.blocks[handler.block].never_returns;
    });
  }

  void call_unknown_code(Reason reason) {
    for (const Var argument : operands()) out_.escape(argument, reason);
    share_unknown();
  }

  ir::Link link(const ir::Instruction& call) const {
    const ir::Link linked = ir::link(program_, *function_.method, call);
    const Class* receiver =
        linked.kind == ir::Link::Kind::Virtual ? jdk::sole_implementation(program_, linked.named) : nullptr;
    const Method* target = receiver ? classfile::select_method(*receiver, *linked.method) : nullptr;
    return target ? ir::Link{ir::Link::Kind::Direct, target, linked.named} : linked;
  }

  void invoke(const ir::Instruction& instruction) {
    const auto [kind, method, named] = link(instruction);
    if (kind == ir::Link::Kind::Broken) return call_unknown_code(Reason::MissingClass);
    if (kind == ir::Link::Kind::Handle) return invoke_handle(*method);
    if (method->owner == &types_.object && method->is_constructor()) return;

    Constants constants;
    for (const auto [index, argument] : llvm::enumerate(function_.operands(instruction))) {
      const auto zero = index < Constants::capacity ? relevance_.is_zero(argument) : std::nullopt;
      if (zero) (*zero ? constants.zero : constants.one) |= 1U << index;
    }
    const auto arguments = operands();
    const Var target = is_site() || relevance_.is_used(value_) ? result() : none;
    out_.call(target, {.kind = kind == ir::Link::Kind::Virtual ? Call::Kind::Virtual : Call::Kind::Direct,
                       .result_matters = target != none && result_matters(*method),
                       .is_rethrown = is_rethrown(),
                       .constants = constants,
                       .thrown = thrown(),
                       .place = place(),
                       .method = method,
                       .bound = &named,
                       .arguments = arguments});
  }

  /// To a summary, a string that is only passed on is as good as any other.
  bool result_matters(const Method& method) {
    if (is_site()) return true;
    return !block_->ends_in_throw &&
           (relevance_.is_kept(value_) || types_.of_result(method) != &types_.string);
  }

  void invoke_handle(const Method& method) {
    const auto values = jdk::values_of_plain_access(*function_.method, method);
    const auto arguments = operands();
    if (!values || arguments.size() < *values + 2) return call_unknown_code(Reason::Reflection);
    out_.load(result(), arguments[1], any_field);
    if (*values > 0) out_.store(arguments[1], any_field, arguments.back());
  }

  void call_virtual(const Method* method, const Class* bound, llvm::ArrayRef<Var> arguments,
                    Var target = none) {
    if (!method) return call_unknown_code(Reason::MissingClass);
    if (arguments[0] == none) return;
    if (bound == &types_.string) return out_.copy(target, arguments[0]);
    out_.call(target, {.kind = Call::Kind::Virtual,
                       .result_matters = false,
                       .is_rethrown = is_rethrown(),
                       .thrown = thrown(),
                       .place = place(),
                       .method = method,
                       .bound = bound,
                       .arguments = arguments});
  }

  void invoke_dynamic(const DynamicCall& call) {
    switch (call.kind) {
      case DynamicCall::Kind::Lambda: return make_lambda(program_.lambda_class(call));
      case DynamicCall::Kind::Concat: return concatenate(call);
      case DynamicCall::Kind::RecordMethod: return record_method(call);
      case DynamicCall::Kind::PatternSwitch: return switch_on_pattern(call);
      case DynamicCall::Kind::Other: return call_unknown_code(Reason::Reflection);
    }
  }

  void make_lambda(const Class& lambda) {
    if (lambda.fields.empty()) return share(lambda);
    make(result(), lambda);
    for (const auto [capture, value] : llvm::zip(lambda.fields, operands()))
      out_.store(result(), capture, value);
  }

  void concatenate(const DynamicCall& call) {
    make(result(), types_.string);
    // A lone primitive may come back as a literal, such as "true".
    if (function_[value_].operand_count == 1 &&
        function_[function_.operands(value_)[0]].type != ir::Type::Reference)
      share(types_.string);
    const Var texts = jdk::may_reuse_contents(call) ? out_.new_var() : none;
    for (const auto [type, part] : llvm::zip(classfile::parameter_types(call.descriptor), operands())) {
      if (part != none) call_virtual(types_.to_string, program_.type_of(type), part, texts);
    }
    const Field* field = types_.string_contents;
    if (!field || result() == none) return;
    const Var contents = out_.new_var();
    make(contents, types_.of_field(*field, types_.string));
    out_.load(contents, texts, *field);
    out_.store(result(), *field, contents);
  }

  /// Calls the method of the same name on each component.
  void record_method(const DynamicCall& call) {
    const auto records = operands();
    const Method* method = call.name == "equals"     ? types_.equals
                           : call.name == "hashCode" ? types_.hash_code
                                                     : types_.to_string;
    if (records.size() != (method == types_.equals ? 2 : 1)) return call_unknown_code(Reason::Reflection);
    make(result(), types_.string);
    // The text of a record with no components may be a constant.
    if (llvm::none_of(call.arguments, [](const Constant& argument) { return argument.member; }))
      share(types_.string);
    for (const Constant& getter : call.arguments) {
      if (getter.kind != Constant::Kind::MethodHandle) continue;
      if (getter.handle_kind != classfile::HandleKind::GetField) return call_unknown_code(Reason::Reflection);
      const Class* type = program_.type_of(getter.member->descriptor);
      if (!type) continue;
      llvm::SmallVector<Var, 2> components;
      for (const Var record : records)
        get_field(components.emplace_back(out_.new_var()), record, *getter.member);
      call_virtual(method, type, components);
    }
  }

  /// Only a numeric label runs code of the selector.
  void switch_on_pattern(const DynamicCall& call) {
    const auto selectors = operands();
    const auto is_numeric = [](const Constant& label) { return label.kind <= Constant::Kind::Double; };
    if (selectors.empty() || result() != none) return call_unknown_code(Reason::Reflection);
    if (llvm::none_of(call.arguments, is_numeric)) return;
    const Class& number = program_.find(jdk::number_class);
    call_virtual(number.declared_method("intValue", "()I"), &number, selectors.front());
  }

  Environment& environment_;
  classfile::Program& program_;
  Types& types_;
  const ir::Function& function_;
  Goal goal_;
  ValueId wanted_;
  Relevance relevance_;
  BodyBuilder<Scratch> out_;
  MutableIdArrayRef<ValueId, Var> var_of_;
  const ir::Block* block_ = nullptr;
  ValueId value_ = {};
  /// The handlers to which `thrown_` leads.
  llvm::ArrayRef<ir::Handler> handlers_;
  Var thrown_ = none;
};

}  // namespace

Body lower(Environment& environment, const ir::Function& function, Goal goal, Constants constants,
           Scratch& memory, ValueId wanted) {
  return Lowering(environment, function, goal, constants, memory, wanted).run();
}

}  // namespace jescape::analysis
