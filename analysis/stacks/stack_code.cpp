#include "analysis/stacks/stack_code.h"

#include "analysis/body/body_builder.h"
#include "analysis/body/jdk_facts.h"
#include "analysis/body/repetition.h"
#include "analysis/environment.h"
#include "ir/boxes.h"
#include "ir/linker.h"

namespace jescape::analysis {
namespace {

using ir::Op;
using Builder = BodyBuilder<Scratch>;

ir::ValueId value_at(const ir::Function& function, std::uint32_t bci) {
  for (const auto& [value, instruction] : function.instructions.entries()) {
    if (instruction.bci == bci && instruction.may_allocate()) return value;
  }
  return none;
}

/// The models of streams have made-up fields, of which the real code knows nothing.
bool is_stream_model(Environment& environment, const Method& method) {
  return jdk::is_of_streams(*method.owner) && environment.models.of(method, {});
}

/// A lambda's class passes its captures and then its arguments, unless the callee only boxes one of those.
bool may_forward(Types& types, const Method& called, const Method& callee) {
  const auto arguments = types.of_parameters(called).drop_front();
  if (ir::find_box(callee.owner->name) && callee.name == "valueOf")
    return !llvm::is_contained(arguments, nullptr);
  return types.of_parameters(callee).size() >= arguments.size() + callee.is_constructor();
}

bool calls(Environment& environment, const ir::Function& caller, const ir::Instruction& call,
           const StackFrame& frame) {
  if (call.op != Op::Invoke) return false;
  const Method& callee = *frame.place.method;
  const auto [kind, called, named] = ir::link(environment.program, *caller.method, call);
  if (kind != ir::Link::Kind::Virtual) return kind == ir::Link::Kind::Direct && called == &callee;
  if (frame.is_called_by_lambda) return may_forward(environment.types, *called, callee);
  return !callee.is_static() && called->name == callee.name && called->descriptor == callee.descriptor;
}

/// Lowers one frame, and adds what the stack knows of it.
class FrameBuilder {
 public:
  FrameBuilder(Environment& environment, Place place, Constants constants, Scratch& memory)
      : types_(environment.types),
        function_(*environment.functions.of(*place.method)),
        value_(value_at(function_, place.bci)),
        code_(lower(environment, function_, Goal::Summary,
                    constants.masked(environment.tested_parameters(function_)), memory, value_)),
        out_(memory, code_) {
    out_.at(value_, false);
  }

  /// Makes the frame's call run `code`. Returns the constants that it gets.
  Constants call(const StackFrame& callee, const Body& code) {
    const Flow* original = llvm::find_if(
        code_.flows, [&](const Flow& flow) { return flow.kind == Flow::Kind::Call && flow.value == value_; });
    // The callers' constants rule this call out.
    if (original == code_.flows.end()) return {};
    if (!may_run_twice(function_, function_[value_].block)) out_.remove(original - code_.flows.begin());
    out_.at(value_, original->cold);

    const Method& method = *callee.place.method;
    Call known = *original->call;
    llvm::SmallVector<Var, 8> arguments(known.arguments);
    if (callee.is_called_by_lambda) {
      arguments = forwarded_arguments(*original, method);
      known.constants = {};
    } else if (known.kind == Call::Kind::Virtual) {
      receiver_ = arguments[0];
      arguments[0] = narrowed(receiver_, *method.owner);
    }
    // What leaves the callee's frame has Vars of its own.
    const Var result = out_.new_var(), thrown = out_.new_var();
    out_.copy(original->target, result);
    if (known.thrown == none) {
      out_.add(Flow::Kind::Throw, none, thrown);
      known.is_rethrown = true;
    }
    out_.copy(std::exchange(known.thrown, thrown), thrown);
    known.arguments = arguments;
    known.code = &code;
    out_.call(result, known);
    return known.constants;
  }

  /// One instruction may also make the arrays inside its result, as those of a string or of a matrix.
  void follow_result(const Class* type) {
    const Var result = code_.var_of[value_];
    followed_ = result;
    if (!type || function_[value_].op == Op::New) return;
    const Var parts = out_.new_var();
    out_.copy(parts, result);
    if (type->is_array())
      out_.load(parts, parts, function_[value_].op == Op::NewArray ? array_elements : any_field);
    followed_ = narrowed(parts, *type);
  }

  Var receiver() const { return receiver_; }

  Body finish() {
    Body body = out_.finish();
    body.followed = followed_;
    return body;
  }

 private:
  Var narrowed(Var source, const Class& type) {
    const Var target = out_.new_var();
    out_.cast(target, source, type);
    return target;
  }

  /// What the class of a lambda passes on to `callee`.
  llvm::SmallVector<Var, 8> forwarded_arguments(const Flow& call, const Method& callee) {
    const Var captures = out_.new_var(), box = out_.new_var();
    out_.load(captures, call.call->arguments.front(), any_field);
    out_.share(box, {.type = &types_.object, .may_be_recent = true});
    if (!types_.of_result(callee) && !callee.is_constructor()) out_.copy(call.target, box);

    const auto parameters = types_.of_parameters(callee);
    llvm::SmallVector<Var, 8> passed(parameters.size(), captures);
    for (auto [to, from, type] :
         llvm::zip(llvm::reverse(passed), llvm::reverse(call.call->arguments.drop_front()),
                   llvm::reverse(types_.of_parameters(*call.call->method))))
      to = type ? from : box;
    if (callee.is_constructor()) {
      out_.make(passed[0] = out_.new_var(), {callee.owner, true});
      out_.copy(call.target, passed[0]);
      if (const Reason reason = types_.escape_at_birth(*callee.owner); reason != Reason::None)
        out_.escape(passed[0], reason);
    }
    for (auto [argument, type] : llvm::zip(passed, parameters))
      argument = type ? narrowed(argument, *type) : none;
    return passed;
  }

  Types& types_;
  const ir::Function& function_;
  const ir::ValueId value_;
  const Body code_;
  Builder out_;
  Var followed_ = none;
  Var receiver_ = none;
};

Body entry_to(Types& types, const Body& outermost, Scratch& memory) {
  const Method& method = *outermost.method;
  Builder out(memory, &method, outermost.parameter_count);
  llvm::SmallVector<Var, 8> arguments;
  for (const auto [index, type] : llvm::enumerate(types.of_parameters(method)))
    arguments.push_back(type ? Var(index) : none);
  const Var result = out.new_var(), thrown = out.new_var();
  out.call(
      result,
      {.is_rethrown = true, .thrown = thrown, .method = &method, .arguments = arguments, .code = &outermost});
  out.give_back(result);
  out.add(Flow::Kind::Throw, none, thrown);
  return out.finish();
}

}  // namespace

LinkedFrames link_frames(Environment& environment, const Sighting& sighting) {
  llvm::ArrayRef<StackFrame> stack = sighting.stack;
  const Class* type = sighting.type;
  stack = stack.drop_while([](const StackFrame& frame) { return frame.place.method->is_native(); });
  // The stages of a stream hold each other, so the one that a model returns stands for all that its call
  // makes.
  if (type && classfile::is_subtype(*type, environment.program.find(jdk::stream_stage_class))) {
    const auto inside = stack.take_while(
        [](const StackFrame& frame) { return jdk::is_of_streams(*frame.place.method->owner); });
    for (const StackFrame& frame : inside) {
      if (!is_stream_model(environment, *frame.place.method)) continue;
      stack = llvm::ArrayRef(&frame + 1, stack.end());
      type = nullptr;
    }
  }
  std::size_t count = 0;
  for (; count < stack.size(); ++count) {
    const Place place = stack[count].place;
    const ir::Function* function = environment.functions.of(*place.method);
    if (!function || function->is_outline || is_stream_model(environment, *place.method)) break;
    const ir::ValueId value = value_at(*function, place.bci);
    if (value == none || (count > 0 && !calls(environment, *function, (*function)[value], stack[count - 1])))
      break;
  }
  return {sighting.stack.size() - stack.size(), stack.take_front(count), type};
}

StackCode::StackCode(Environment& environment, const LinkedFrames& linked)
    : frames_(linked.frames.size()), receivers_(linked.frames.size()) {
  const llvm::ArrayRef<StackFrame> stack = linked.frames;
  Constants constants;
  for (std::size_t index = stack.size(); index-- > 0;) {
    FrameBuilder frame(environment, stack[index].place, constants, memory_);
    if (index > 0) {
      constants = frame.call(stack[index - 1], frames_[index - 1]);
    } else {
      frame.follow_result(linked.type);
    }
    receivers_[index] = frame.receiver();
    frames_[index] = frame.finish();
  }
  entry_ = entry_to(environment.types, frames_.back(), memory_);
}

}  // namespace jescape::analysis
