#include "ir/printer.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

#include <array>
#include <bit>

#include "classfile/names.h"
#include "classfile/opcodes.h"

namespace jescape::ir {
namespace {

namespace op = classfile::opcode;

constexpr std::array type_names{"void", "int", "long", "float", "double", "ref"};
constexpr std::array op_names{"parameter",
                              "undefined",
                              "null",
                              "number",
                              "constant",
                              "phi",
                              "caught",
                              "",
                              "new",
                              "newarray",
                              "arraylength",
                              "arrayload",
                              "arraystore",
                              "getfield",
                              "putfield",
                              "getstatic",
                              "putstatic",
                              "",
                              "invokedynamic",
                              "checkcast",
                              "instanceof",
                              "monitorenter",
                              "monitorexit",
                              "goto",
                              "",
                              "switch",
                              "return",
                              "throw"};
static_assert(op_names.size() == static_cast<std::size_t>(Op::Throw) + 1);

const char* mnemonic(const Instruction& instruction) {
  constexpr std::array invokes{"invokevirtual", "invokespecial", "invokestatic", "invokeinterface"};
  constexpr std::array arithmetic{"add", "sub", "mul", "div", "rem", "neg"};
  constexpr std::array bitwise{"shl", "shr", "ushr", "and", "or", "xor"};
  constexpr std::array narrowing{"tobyte",   "tochar",   "toshort",  "compare",
                                 "comparel", "compareg", "comparel", "compareg"};
  constexpr std::array tests{"ifeq", "ifne", "iflt", "ifge", "ifgt", "ifle"};
  const unsigned opcode = instruction.opcode;
  switch (instruction.op) {
    case Op::Invoke: return invokes[opcode - op::invokevirtual];
    case Op::If:
      if (opcode >= op::ifnull) return opcode == op::ifnull ? "ifnull" : "ifnonnull";
      return tests[(opcode - op::ifeq) % tests.size()];
    case Op::Arithmetic:
      if (opcode < op::ishl) return arithmetic[(opcode - op::iadd) / 4];
      if (opcode < op::iinc) return bitwise[(opcode - op::ishl) / 2];
      return opcode < op::i2b ? "convert" : narrowing[opcode - op::i2b];
    default: return op_names[static_cast<std::size_t>(instruction.op)];
  }
}

std::string name_of(BlockId block) { return fmt::format("b{}", index_of(block)); }
std::string name_of(ValueId value) { return fmt::format("v{}", index_of(value)); }

class Printer {
 public:
  Printer(const Function& function, llvm::raw_ostream& out) : function_(function), out_(out) {}

  void run() {
    member(function_.method->owner->name, function_.method->name, function_.method->descriptor);
    out_ << '\n';
    for (const auto [id, block] : function_.blocks.entries()) {
      heading(id, block);
      for (ValueId value = block.begin; value < block.end; ++value) instruction(value);
    }
  }

 private:
  /// Escaped, since names and strings may hold anything.
  void text(llvm::StringRef raw) { out_.write_escaped(classfile::to_utf8(raw), true); }

  void member(llvm::StringRef owner, llvm::StringRef name, llvm::StringRef descriptor) {
    text(owner);
    text(
        (llvm::Twine(owner.empty() ? "" : "#") + name + (descriptor.starts_with("(") ? "" : ":") + descriptor)
            .str());
  }

  template <Id I>
  void list(const char* opening, llvm::ArrayRef<I> ids) {
    for (const I id : ids) out_ << std::exchange(opening, ", ") << name_of(id);
  }

  void heading(BlockId id, const Block& block) {
    out_ << name_of(id) << ':';
    list(" from ", block.predecessors);
    if (block.loop_depth > 0)
      out_ << (block.is_loop_header ? " [loop header, depth " : " [depth ") << block.loop_depth << ']';
    if (block.ends_in_throw) out_ << " [throws]";
    for (const Handler& handler : block.handlers) {
      out_ << " [catch ";
      text(handler.caught ? handler.caught->name : "any");
      out_ << " -> " << name_of(handler.block) << ']';
    }
    out_ << '\n';
  }

  void number(const Instruction& at) {
    if (at.type == Type::Float)
      out_ << fmt::to_string(std::bit_cast<float>(static_cast<std::int32_t>(at.number)));
    else if (at.type == Type::Double)
      out_ << fmt::to_string(std::bit_cast<double>(at.number));
    else
      out_ << at.number;
  }

  void constant(const classfile::Constant& value) {
    if (value.member) return member(value.member->owner, value.member->name, value.member->descriptor);
    const char* quote = value.kind == classfile::Constant::Kind::String ? "\"" : "";
    out_ << quote;
    text(value.text);
    out_ << quote;
  }

  void payload(const Instruction& at) {
    switch (at.op) {
      case Op::Parameter: out_ << ' ' << at.number; return;
      case Op::Number: out_ << ' '; return number(at);
      case Op::Constant: out_ << ' '; return constant(*at.constant);
      case Op::InvokeDynamic: out_ << ' '; return member("", at.dynamic->name, at.dynamic->descriptor);
      case Op::New:
      case Op::NewArray:
      case Op::CheckCast:
      case Op::InstanceOf: out_ << ' '; return text(at.class_operand->name);
      case Op::GetField:
      case Op::PutField:
      case Op::GetStatic:
      case Op::PutStatic:
      case Op::Invoke: out_ << ' '; return member(at.member->owner, at.member->name, at.member->descriptor);
      default: return;
    }
  }

  void instruction(ValueId value) {
    const Instruction& at = function_[value];
    out_ << fmt::format("{:>7}  ", at.bci);
    if (at.type != Type::Void)
      out_ << type_names[static_cast<std::size_t>(at.type)] << ' ' << name_of(value) << " = ";
    out_ << mnemonic(at);
    payload(at);
    list(" ", function_.operands(at));
    const llvm::ArrayRef<BlockId> successors = function_.blocks[at.block].successors;
    if (at.op == Op::Switch) {
      for (const auto [index, target] : llvm::enumerate(successors.drop_back()))
        out_ << ", " << at.keys[index] << " -> " << name_of(target);
      out_ << ", default -> " << name_of(successors.back());
    } else if (at.op >= Op::Goto) {
      list(" -> ", successors);
    }
    out_ << '\n';
  }

  const Function& function_;
  llvm::raw_ostream& out_;
};

}  // namespace

void print(const Function& function, llvm::raw_ostream& out) { Printer(function, out).run(); }

}  // namespace jescape::ir
