#include "driver/advice/idioms.h"

#include <llvm/Support/Regex.h>

#include "classfile/attributes.h"
#include "classfile/hierarchy.h"
#include "classfile/names.h"
#include "classfile/opcodes.h"
#include "driver/advice/log_calls.h"
#include "driver/advice/value_uses.h"
#include "ir/boxes.h"
#include "source/labels.h"

namespace jescape::driver {
namespace {

using classfile::DynamicCall;
using ir::Instruction;
using ir::Op;
using llvm::StringRef;

constexpr StringRef string_class = "java/lang/String";

bool is_dynamic(const Instruction& instruction, DynamicCall::Kind kind) {
  return instruction.op == Op::InvokeDynamic && instruction.dynamic->kind == kind;
}

bool is_of_stream(const Instruction& call) {
  return call.op == Op::Invoke && (call.member->owner.starts_with("java/util/stream/") ||
                                   call.member->descriptor.contains(")Ljava/util/stream/"));
}

bool is_of_map(const Instruction& call) {
  return call.op == Op::Invoke && call.member->owner.starts_with("java/util/") &&
         call.member->owner.ends_with("Map");
}

bool splits_without_regex(const ValueUses& uses, const Instruction& call) {
  static const llvm::Regex one_character(R"(^([^.$|()[{^?*+\]|\\[^0-9A-Za-z])$)");
  const std::optional<StringRef> pattern =
      calls(call, string_class, {"split"}) ? constant_text(uses.operand(call, 1)) : std::nullopt;
  return pattern && one_character.match(*pattern);
}

bool is_unsized(const ValueUses& uses, const Instruction& made) {
  const Instruction* constructor = uses.constructor_of(made);
  return constructor && constructor->member->descriptor != "(I)V" && is_jdk(*made.class_operand);
}

bool is_generated(const classfile::Method& method, const Instruction* instruction) {
  if (method.has(classfile::access::synthetic) && !method.name.contains("lambda$") &&
      !method.name.contains("$anonfun"))
    return true;
  if (method.owner->has(classfile::access::enum_) && method.name == "values" &&
      method.descriptor.starts_with("()["))
    return true;
  return instruction && is_dynamic(*instruction, DynamicCall::Kind::RecordMethod);
}

/// Tries each idiom on one instruction.
class Reader {
 public:
  Reader(const ir::Function& function, const Instruction& instruction, ir::Functions& functions)
      : function_(function),
        uses_(function),
        it_(instruction),
        functions_(functions),
        program_(functions.program()) {}

  std::vector<Advice> candidates() {
    // What a class initialiser makes is made once already.
    if (function_.method->is_class_initializer()) return {};
    read_text();
    read_growth();
    read_box();
    read_array();
    read_lambda();
    read_collection();
    read_copy();
    read_exception();
    read_merge();
    return std::move(found_);
  }

  bool makes_buffer() const {
    return it_.op == Op::NewArray && !it_.class_operand->element && !varargs_call(it_);
  }

 private:
  void add(Idiom idiom, std::string subject = {}, classfile::Place place = {}) {
    found_.push_back({idiom, std::move(subject), place});
  }
  std::string owner_name(const Instruction& call) const {
    return classfile::simple_name(program_.owner_of(*call.member));
  }
  classfile::Place place_of(const Instruction& instruction) const {
    return {function_.method, instruction.bci};
  }
  bool has_constant(std::size_t operand) const {
    return operand < it_.operand_count && constant_text(uses_.operand(it_, operand));
  }

  /// With no widths, flags or fractions, which a concatenation has no words for.
  bool formats_plainly(const Instruction& call) const {
    static const llvm::Regex plain("^([^%]|%[sdn%])*$");
    if (!calls(call, string_class, {"format", "formatted"})) return false;
    const std::optional<StringRef> pattern = constant_text(uses_.operand(call, 0));
    return pattern && plain.match(*pattern);
  }

  /// The call whose variable arguments are in this array.
  const Instruction* varargs_call(const Instruction& array) const {
    if (array.op != Op::NewArray || uses_.operand(array, 0).op != Op::Number) return nullptr;
    return uses_.user_of(array, [&](const Instruction& user) {
      const classfile::Method* callee =
          user.op == Op::Invoke ? program_.resolve_method(*user.member) : nullptr;
      return callee && callee->has(classfile::access::varargs) && &uses_.last_operand(user) == &array;
    });
  }

  void read_text() {
    if (splits_without_regex(uses_, it_)) return add(Idiom::Split);
    if (formats_plainly(it_)) add(Idiom::Format, classfile::to_utf8(it_.member->name));
    if ((calls(it_, string_class, {"matches", "replaceAll", "replaceFirst", "split"}) && has_constant(1)) ||
        (calls(it_, "java/util/regex/Pattern", {"compile", "matches"}) && has_constant(0)))
      add(Idiom::ConstantPattern, "Pattern");
    if (calls(it_, "java/time/format/DateTimeFormatter", {"ofPattern"}) && has_constant(0))
      add(Idiom::ConstantPattern, "DateTimeFormatter");
    if (calls(it_, string_class, {"split"}) && has_constant(1)) add(Idiom::Split);
    const auto keeps_or_writes = [](const Instruction& user) {
      return user.op != Op::ArrayLoad && user.op != Op::ArrayLength;
    };
    if (calls(it_, string_class, {"toCharArray"}) && !uses_.user_of(it_, keeps_or_writes))
      add(Idiom::CharArray);
  }

  void read_growth() {
    if (!calls(it_, "", {"append", "add", "addAll", "write"}) || it_.operand_count == 0) return;
    const Instruction* made = &uses_.operand(it_, 0);
    while (calls(*made, "", {"append"}) && made->operand_count > 0) made = &uses_.operand(*made, 0);
    if (made->op == Op::GetField) return read_growth_of_field(*made->member);
    // Before Java 9, a concatenation is a builder that its author never sees.
    if (is_unsized(uses_, *made) && classfile::line_of(place_of(*made)) != classfile::line_of(place_of(it_)))
      add(Idiom::Growth, classfile::simple_name(*made->class_operand), place_of(*made));
  }

  /// One that a constructor of the input makes.
  void read_growth_of_field(const classfile::MemberRef& ref) {
    const classfile::Field* field = program_.resolve_field(ref);
    if (!field || field->owner->origin != classfile::Origin::Input) return;
    for (const classfile::Method& method : field->owner->methods) {
      const ir::Function* function = method.is_constructor() ? functions_.of(method) : nullptr;
      if (!function) continue;
      const ValueUses uses(*function);
      for (const Instruction& store : function->instructions) {
        if (store.op != Op::PutField || program_.resolve_field(*store.member) != field) continue;
        if (const Instruction& made = uses.last_operand(store); is_unsized(uses, made))
          return add(Idiom::Growth, classfile::simple_name(*made.class_operand), {&method, made.bci});
      }
    }
  }

  /// A `new` of the input's class that goes straight into a variable with others.
  void read_merge() {
    if (it_.op != Op::New || it_.class_operand->origin != classfile::Origin::Input) return;
    const Instruction* phi = uses_.user_of(it_, [](const Instruction& user) { return user.op == Op::Phi; });
    if (!phi) return;
    if (function_.blocks[phi->block].is_loop_header) return add(Idiom::LoopCarried);
    const auto is_alike = [&](ir::ValueId value) {
      return function_[value].op == Op::New && function_[value].class_operand == it_.class_operand;
    };
    if (llvm::all_of(function_.operands(*phi), is_alike)) add(Idiom::Merged);
  }

  void read_box() {
    if (it_.op != Op::Invoke || !ir::find_box(it_.member->owner) ||
        it_.member->descriptor != ir::find_box(it_.member->owner)->value_of_descriptor)
      return;
    const auto is_lookup = [&](const Instruction& user) {
      return is_of_map(user) &&
             calls(user, "", {"get", "containsKey", "getOrDefault", "computeIfAbsent", "merge"}) &&
             user.operand_count > 1 && &uses_.operand(user, 1) == &it_;
    };
    if (uses_.user_of(it_, is_lookup)) add(Idiom::BoxedKey, owner_name(it_));
    const auto is_carried = [&](const Instruction& user) {
      return user.op == Op::Phi && function_.blocks[user.block].is_loop_header;
    };
    if (uses_.user_of(it_, is_carried)) add(Idiom::BoxedVariable, owner_name(it_));
    const Instruction* store =
        uses_.user_of(it_, [](const Instruction& user) { return user.op == Op::ArrayStore; });
    const Instruction* call = store ? varargs_call(uses_.operand(*store, 0)) : nullptr;
    if (call && formats_plainly(*call)) add(Idiom::Format, classfile::to_utf8(call->member->name));
  }

  void read_array() {
    const Instruction* call = varargs_call(it_);
    if (!call) return;
    if (formats_plainly(*call)) add(Idiom::Format, classfile::to_utf8(call->member->name));
    const classfile::Method& callee = *program_.resolve_method(*call->member);
    if (callee.owner->origin == classfile::Origin::Input) add(Idiom::Varargs, source::member_label(callee));
  }

  void read_lambda() {
    if (!is_dynamic(it_, DynamicCall::Kind::Lambda) || it_.operand_count == 0) return;
    if (uses_.user_of(it_, is_of_stream)) add(Idiom::Stream);
    const Instruction& capture = uses_.operand(it_, 0);
    const classfile::Method& host = *function_.method;
    if (it_.operand_count == 1 && capture.op == Op::Parameter && capture.number == 0 && !host.is_static() &&
        !host.is_constructor())
      add(Idiom::LambdaOfThis);
    const auto is_for_miss = [](const Instruction& user) {
      return is_of_map(user) && calls(user, "", {"computeIfAbsent"});
    };
    if (uses_.user_of(it_, is_for_miss)) add(Idiom::LambdaForMiss, "computeIfAbsent");
  }

  void read_collection() {
    if (is_of_stream(it_)) add(Idiom::Stream);
    if (calls(it_, "", {"iterator"}) && it_.member->owner.ends_with("List")) add(Idiom::Iterator);
    if (calls(it_, "", {"values"}) && it_.operand_count == 0 &&
        program_.owner_of(*it_.member).has(classfile::access::enum_))
      add(Idiom::EnumValues, owner_name(it_));
  }

  /// A getter that hands out a copy of a field.
  void read_copy() {
    const Instruction* call = it_.op == Op::New ? uses_.constructor_of(it_) : &it_;
    if (!call || call->op != Op::Invoke || call->operand_count == 0) return;
    const bool is_of_util = call->member->owner.starts_with("java/util/");
    const bool constructs =
        is_of_util && calls(*call, "", {"<init>"}) &&
        llvm::is_contained({"(Ljava/util/Collection;)V", "(Ljava/util/Map;)V"}, call->member->descriptor);
    const bool copies =
        (calls(*call, "", {"clone"}) && (is_of_util || call->member->owner.starts_with("["))) ||
        (is_of_util && calls(*call, "", {"copyOf"}));
    if (!constructs && !copies) return;
    const Instruction& original = uses_.operand(*call, constructs ? 1 : 0);
    const Instruction& copy = constructs ? uses_.operand(*call, 0) : *call;
    if (reads_field(original) &&
        uses_.user_of(copy, [](const Instruction& user) { return user.op == Op::Return; }))
      add(Idiom::DefensiveCopy, classfile::to_utf8(original.member->name));
  }

  /// The constructor of an exception of the input, where it calls that of the JDK.
  void read_exception() {
    if (function_.method->is_constructor() && calls(it_, "", {"<init>"}) &&
        uses_.operand(it_, 0).op == Op::Parameter &&
        llvm::is_contained(
            {"java/lang/Exception", "java/lang/RuntimeException", "java/lang/Error", "java/lang/Throwable"},
            it_.member->owner))
      add(Idiom::StackTrace, classfile::simple_name(*function_.method->owner));
  }

  const ir::Function& function_;
  ValueUses uses_;
  const Instruction& it_;
  ir::Functions& functions_;
  classfile::Program& program_;
  std::vector<Advice> found_;
};

}  // namespace

bool splits_without_regex(classfile::Place place, ir::Functions& functions) {
  const ir::Function* function = functions.of(*place.method);
  const Instruction* call = function ? ValueUses(*function).action_at(place.bci) : nullptr;
  return call && splits_without_regex(ValueUses(*function), *call);
}

Reading read_instruction(classfile::Place place, ir::Functions& functions) {
  const ir::Function* function = functions.of(*place.method);
  const Instruction* instruction =
      function && !function->is_outline ? ValueUses(*function).action_at(place.bci) : nullptr;
  Reading reading;
  reading.is_generated = is_generated(*place.method, instruction);
  if (!instruction || reading.is_generated) return reading;
  reading.concatenates = is_dynamic(*instruction, DynamicCall::Kind::Concat);
  if (instruction->op == Op::New || instruction->op == Op::NewArray)
    reading.made = instruction->class_operand;
  Reader reader(*function, *instruction, functions);
  reading.makes_buffer = reader.makes_buffer();
  reading.candidates = reader.candidates();
  if (const Instruction* call = unguarded_log_call(*function, *instruction)) {
    reading.log_call = {place.method, call->bci};
    if (call != instruction) reading.log_advice = {Idiom::EagerLog, classfile::to_utf8(call->member->name)};
  }
  return reading;
}

}  // namespace jescape::driver
