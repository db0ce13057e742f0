#include "source/matching/compiled.h"

#include <fmt/core.h>
#include <llvm/Support/Endian.h>

#include <bit>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/opcodes.h"
#include "source/line.h"

namespace jescape::source {
namespace {

namespace op = classfile::opcode;

/// `null`, or the name of the variable that the instruction loads; else empty.
llvm::StringRef reference_loaded_at(classfile::Place place) {
  const classfile::Bytes code = place.method->bytecode.drop_front(place.bci);
  if (code[0] == op::aconst_null) return "null";
  if (code[0] == op::aload) return classfile::local_name(place, code[1]);
  return code[0] >= op::aload_0 && code[0] <= op::aload_3
             ? classfile::local_name(place, code[0] - op::aload_0)
             : "";
}

/// The value that the instruction pushes, if it is a number.
std::optional<double> number_pushed_at(classfile::Place place) {
  const classfile::Bytes code = place.method->bytecode.drop_front(place.bci);
  for (const std::uint8_t zero : {op::dconst_0, op::fconst_0, op::lconst_0, op::iconst_0}) {
    if (code[0] >= zero && code[0] <= op::dconst_1) return code[0] - zero;
  }
  if (code[0] < op::bipush || code[0] > op::ldc2_w) return std::nullopt;
  const std::uint16_t operand =
      code[0] == op::bipush || code[0] == op::ldc ? code[1] : llvm::support::endian::read16be(&code[1]);
  if (code[0] == op::bipush) return static_cast<std::int8_t>(operand);
  if (code[0] == op::sipush) return static_cast<std::int16_t>(operand);
  const classfile::Constant* constant = place.method->owner->pool->constant(operand);
  using Kind = classfile::Constant::Kind;
  if (!constant || constant->kind > Kind::Double) return std::nullopt;
  if (constant->kind == Kind::Float) return std::bit_cast<float>(static_cast<std::uint32_t>(constant->bits));
  return constant->kind == Kind::Double ? std::bit_cast<double>(constant->bits)
                                        : static_cast<double>(constant->bits);
}

bool has_operand_of_interest(std::uint8_t opcode) {
  return (opcode >= op::iconst_0 && opcode <= op::ldc2_w) ||
         (opcode >= op::getstatic && opcode <= op::anewarray) || opcode == op::multianewarray ||
         (opcode >= op::ireturn && opcode <= op::return_) || opcode == op::aastore || opcode == op::athrow;
}

}  // namespace

CompiledNames::CompiledNames(llvm::ArrayRef<const classfile::Class*> types) {
  for (const classfile::Class* type : types) {
    classes[last_part(type->name)].push_back(type);
    for (const classfile::Field& field : type->fields) fields[field.name].push_back(&field);
    for (const classfile::Method& method : type->methods) {
      methods[method.name].push_back(&method);
      std::optional<std::uint32_t> previous;
      std::uint32_t bci = 0;
      while (const auto length = classfile::instruction_length(method.bytecode, bci)) {
        if (has_operand_of_interest(method.bytecode[bci])) add_instruction({&method, bci}, previous);
        previous = std::exchange(bci, bci + *length);
      }
    }
  }
}

void CompiledNames::add_instruction(classfile::Place place, std::optional<std::uint32_t> previous) {
  const std::optional<std::uint32_t> line = source_line(place);
  if (!line) return;
  lines_.insert(*line);
  const classfile::Method& method = *place.method;
  const classfile::ConstantPool& pool = *method.owner->pool;
  const std::uint8_t opcode = method.bytecode[place.bci];
  const auto index = [&] { return llvm::support::endian::read16be(&method.bytecode[place.bci + 1]); };
  const auto add_operand = [&](llvm::StringRef word) {
    const bool is_written = !method.has(classfile::access::synthetic) &&
                            !method.owner->has(classfile::access::synthetic) && !is_record(*method.owner) &&
                            !word.empty() && word != "this" && !is_implicit(word);
    if (is_written) operands_.push_back({&method, *line, word});
  };
  bool takes_written_value = opcode == op::aastore || opcode == op::areturn;
  if (opcode >= op::getstatic && opcode <= op::putfield) {
    const classfile::MemberRef* field = pool.field_ref(index());
    if (!field) return;
    const bool writes = opcode == op::putstatic || opcode == op::putfield;
    add_use(writes ? Use::Write : Use::Read, field->name, *line);
    takes_written_value = writes && !is_implicit(field->name);
    if (takes_written_value) add_operand(field->name);
  } else if (opcode >= op::invokevirtual && opcode <= op::invokeinterface) {
    const classfile::MemberRef* callee = pool.method_ref(index());
    if (!callee) return;
    // Kotlin adds a hash to a name whose signature has a value class.
    add_use(Use::Call, callee->name.split('-').first, *line);
    if (callee->name.contains('$')) indirect_.insert(*line);
    takes_written_value = !is_implicit(callee->name) && !callee->descriptor.starts_with("()");
  } else if (opcode == op::new_) {
    add_use(Use::Create, last_part(pool.class_name(index()).value_or("")), *line);
  } else if (opcode == op::newarray || opcode == op::anewarray || opcode == op::multianewarray) {
    add_use(Use::Create, "[", *line);
  } else if (const std::optional<double> number = number_pushed_at(place)) {
    add_use(Use::Number, fmt::format("{}", *number), *line);
  }
  if (takes_written_value && previous && !is_implicit(method.name.ltrim("<"))) {
    const classfile::Place load = {&method, *previous};
    if (source_line(load) == line) add_operand(reference_loaded_at(load));
  }
}

bool CompiledNames::uses(Use use, llvm::StringRef name, LineRange range) const {
  const llvm::StringMap<Lines>& by_name = uses_[static_cast<int>(use)];
  const auto found = by_name.find(name);
  return found != by_name.end() && has_any(found->second, range);
}

}  // namespace jescape::source
