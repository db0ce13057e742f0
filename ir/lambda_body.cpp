// The body of a method of a lambda's class, as java.lang.invoke.LambdaMetafactory would generate it.
// It is one block, and all its instructions are at offset 0.
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"
#include "ir/boxes.h"
#include "ir/draft.h"

namespace jescape::ir {
namespace {

namespace op = classfile::opcode;
using classfile::HandleKind;
using classfile::is_reference_type;
using classfile::MemberRef;

llvm::StringRef class_name_in(llvm::StringRef descriptor) {
  return descriptor.front() == 'L' ? descriptor.drop_front().drop_back() : descriptor;
}

const Box* box_in(llvm::StringRef descriptor) {
  return descriptor.starts_with("Ljava/") ? find_box(class_name_in(descriptor)) : nullptr;
}

class LambdaWriter {
 public:
  explicit LambdaWriter(Draft& draft)
      : draft_(draft),
        type_(*draft.method->owner),
        lambda_(*type_.lambda),
        target_(*lambda_.implementation) {}

  bool run() {
    draft_.blocks.emplace_back();
    const auto declared = classfile::parameter_types(draft_.method->descriptor);
    const auto instantiated = classfile::parameter_types(lambda_.instantiated_descriptor);
    const std::string owner =
        target_.owner.starts_with("[") ? target_.owner.str() : "L" + target_.owner.str() + ";";
    auto wanted = classfile::parameter_types(target_.descriptor);
    const bool constructs = lambda_.kind == HandleKind::NewInvokeSpecial;
    if (lambda_.kind != HandleKind::InvokeStatic && !constructs) wanted.insert(wanted.begin(), owner);
    if (declared.size() != instantiated.size() || type_.fields.size() + declared.size() != wanted.size())
      return mismatch();

    declare(Type::Reference);
    for (const llvm::StringRef parameter : declared) declare(type_of(parameter));
    llvm::SmallVector<ValueId> arguments;
    if (constructs) {
      arguments.push_back(emit(Op::New, op::new_, Type::Reference));
      draft_.values.back().class_operand = &draft_.program->owner_of(target_);
    }
    for (std::size_t index = 0; index < wanted.size(); ++index) {
      const std::size_t own = index - type_.fields.size();
      arguments.push_back(index < type_.fields.size() ? load_capture(type_.fields[index])
                                                      : convert(parameter_value(own + 1), declared[own],
                                                                instantiated[own], wanted[index]));
      if (draft_.values[arguments.back()].type != type_of(wanted[index])) return mismatch();
    }
    const ValueId call = invoke(call_opcode(), target_, arguments);
    return constructs ? return_value(arguments.front(), owner)
                      : return_value(call, classfile::return_type(target_.descriptor));
  }

 private:
  bool mismatch() { return draft_.fail(0, "a lambda does not fit the method that implements it"); }

  std::uint8_t call_opcode() const {
    switch (lambda_.kind) {
      case HandleKind::InvokeStatic: return op::invokestatic;
      case HandleKind::InvokeVirtual: return op::invokevirtual;
      case HandleKind::InvokeInterface: return op::invokeinterface;
      default: return op::invokespecial;
    }
  }

  ValueId emit(Op kind, std::uint8_t opcode, Type type, llvm::ArrayRef<ValueId> operands = {}) {
    const ValueId value = draft_.add(kind, type, BlockId::Entry, 0);
    draft_.values[value].opcode = opcode;
    draft_.values[value].operand_count = static_cast<std::uint16_t>(operands.size());
    draft_.operands.insert(draft_.operands.end(), operands.begin(), operands.end());
    return value;
  }

  void declare(Type type) {
    emit(Op::Parameter, op::nop, type);
    draft_.values.back().number = draft_.parameter_count++;
  }

  ValueId load_capture(const classfile::Field& field) {
    auto* ref = draft_.arena->make<MemberRef>(type_.name, field.name, field.descriptor);
    ref->resolved_owner = &type_;
    ref->resolved = &field;
    ref->is_resolved = true;
    const ValueId value = emit(Op::GetField, op::getfield, type_of(field.descriptor), {parameter_value(0)});
    draft_.values[value].member = ref;
    return value;
  }

  ValueId invoke(std::uint8_t opcode, const MemberRef& callee, llvm::ArrayRef<ValueId> arguments) {
    const ValueId value =
        emit(Op::Invoke, opcode, type_of(classfile::return_type(callee.descriptor)), arguments);
    draft_.values[value].member = &callee;
    return value;
  }

  ValueId cast(ValueId value, llvm::StringRef from, llvm::StringRef to) {
    if (from == to || to == "java/lang/Object") return value;
    const ValueId result = emit(Op::CheckCast, op::checkcast, Type::Reference, {value});
    draft_.values[result].class_operand = &draft_.program->find(to);
    return result;
  }

  /// Leaves alone what cannot be widened; the caller checks the type.
  ValueId widen(ValueId value, Type to) {
    const Type from = draft_.values[value].type;
    if (from >= to || to == Type::Reference) return value;
    const int distance = static_cast<int>(to) - static_cast<int>(Type::Long);
    const int opcode = op::i2l + 3 * (static_cast<int>(from) - static_cast<int>(Type::Int)) + distance;
    return emit(Op::Arithmetic, static_cast<std::uint8_t>(opcode), to, {value});
  }

  ValueId box(ValueId value, llvm::StringRef from, llvm::StringRef to) {
    const Box& wrapper = *(box_in(to) ? box_in(to) : find_box(from));
    value = widen(value, type_of(wrapper.primitive));
    if (draft_.values[value].type != type_of(wrapper.primitive)) mismatch();
    return invoke(op::invokestatic,
                  *draft_.arena->make<MemberRef>(wrapper.class_name, "valueOf", wrapper.value_of_descriptor),
                  {value});
  }

  ValueId unbox(ValueId value, llvm::StringRef from, llvm::StringRef to) {
    const Box* source = box_in(from);
    const Box& wrapper = source ? *source : *find_box(to);
    const llvm::StringRef owner = source || !wrapper.is_number() ? wrapper.class_name : "java/lang/Number";
    const auto& callee = *draft_.arena->make<MemberRef>(owner, wrapper.unbox_name, wrapper.unbox_descriptor);
    return widen(invoke(op::invokevirtual, callee, {cast(value, class_name_in(from), owner)}), type_of(to));
  }

  /// `functional` is the type that generics promise for a value declared as `from`.
  ValueId convert(ValueId value, llvm::StringRef from, llvm::StringRef functional, llvm::StringRef to) {
    if (!is_reference_type(from))
      return is_reference_type(to) ? box(value, from, to) : widen(value, type_of(to));
    if (is_reference_type(functional)) {
      value = cast(value, class_name_in(from), class_name_in(functional));
      from = functional;
    }
    return is_reference_type(to) ? cast(value, class_name_in(from), class_name_in(to))
                                 : unbox(value, from, to);
  }

  bool return_value(ValueId value, llvm::StringRef from) {
    const llvm::StringRef to = classfile::return_type(draft_.method->descriptor);
    if (to == "V") {
      emit(Op::Return, op::return_, Type::Void);
      return !draft_.failed();
    }
    if (from == "V") return mismatch();
    value = convert(value, from, to, to);
    if (draft_.values[value].type != type_of(to)) return mismatch();
    emit(Op::Return, op::ireturn + static_cast<int>(type_of(to)) - static_cast<int>(Type::Int), Type::Void,
         {value});
    return !draft_.failed();
  }

  Draft& draft_;
  const classfile::Class& type_;
  const classfile::Lambda& lambda_;
  const MemberRef& target_;
};

}  // namespace

bool write_lambda_body(Draft& draft) { return LambdaWriter(draft).run(); }

}  // namespace jescape::ir
