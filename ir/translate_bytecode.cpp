// Runs the operand stack of each block, and turns its bytecode into instructions. A load of a local that
// the block has not set gets a placeholder, which ir/resolve_locals.cpp replaces.
#include <algorithm>
#include <array>
#include <bit>

#include "classfile/constant_pool.h"
#include "classfile/descriptor.h"
#include "ir/bytecode.h"
#include "ir/draft.h"

namespace jescape::ir {
namespace {

namespace op = classfile::opcode;
using classfile::Constant;

/// The order of the JVM's typed families of opcodes: i, l, f, d, a, then b, c and s.
constexpr Type family_type(unsigned index) { return index < 5 ? static_cast<Type>(index + 1) : Type::Int; }
constexpr unsigned types_per_slot = 5;

/// An instruction that pops and pushes fixed types, and has no operand in the bytecode but a jump's.
struct Shape {
  Op op = Op::Undefined;
  Type result = Type::Void;
  std::uint8_t count = 0;
  std::array<Type, 3> inputs = {};
};

constexpr std::array<Shape, 256> shapes = [] {
  using enum Type;
  std::array<Shape, 256> table;
  table.fill(Shape{});  // GCC 12 zeroes the entries that are never assigned, in spite of their initialisers.
  for (unsigned index = 0; index < 8; ++index) {
    table[op::iaload + index] = {Op::ArrayLoad, family_type(index), 2, {Reference, Int}};
    table[op::iastore + index] = {Op::ArrayStore, Void, 3, {Reference, Int, family_type(index)}};
  }
  for (unsigned opcode = op::iadd; opcode <= op::dneg; ++opcode) {
    const Type type = family_type((opcode - op::iadd) % 4);
    table[opcode] = {
        Op::Arithmetic, type, static_cast<std::uint8_t>(opcode < op::ineg ? 2 : 1), {type, type}};
  }
  for (unsigned opcode = op::ishl; opcode <= op::lxor; ++opcode) {
    const Type type = family_type(opcode % 2);
    table[opcode] = {Op::Arithmetic, type, 2, {type, opcode < op::iand ? Int : type}};
  }
  for (unsigned opcode = op::i2l; opcode <= op::d2f; ++opcode) {
    const unsigned from = (opcode - op::i2l) / 3, other = (opcode - op::i2l) % 3;
    table[opcode] = {Op::Arithmetic, family_type(other < from ? other : other + 1), 1, {family_type(from)}};
  }
  table[op::i2b] = table[op::i2c] = table[op::i2s] = {Op::Arithmetic, Int, 1, {Int}};
  table[op::lcmp] = {Op::Arithmetic, Int, 2, {Long, Long}};
  table[op::fcmpl] = table[op::fcmpg] = {Op::Arithmetic, Int, 2, {Float, Float}};
  table[op::dcmpl] = table[op::dcmpg] = {Op::Arithmetic, Int, 2, {Double, Double}};
  for (unsigned index = 0; index < 6; ++index) {
    table[op::ifeq + index] = {Op::If, Void, 1, {Int}};
    table[op::if_icmpeq + index] = {Op::If, Void, 2, {Int, Int}};
  }
  table[op::if_acmpeq] = table[op::if_acmpne] = {Op::If, Void, 2, {Reference, Reference}};
  table[op::ifnull] = table[op::ifnonnull] = {Op::If, Void, 1, {Reference}};
  table[op::goto_] = table[op::goto_w] = table[op::ret] = {Op::Goto};
  table[op::aconst_null] = {Op::Null, Reference};
  table[op::arraylength] = {Op::ArrayLength, Int, 1, {Reference}};
  table[op::athrow] = {Op::Throw, Void, 1, {Reference}};
  table[op::monitorenter] = {Op::MonitorEnter, Void, 1, {Reference}};
  table[op::monitorexit] = {Op::MonitorExit, Void, 1, {Reference}};
  return table;
}();

class Translator {
 public:
  bool run(Draft& draft) {
    draft_ = &draft;
    pool_ = draft.method->owner->pool;
    code_ = draft.method->bytecode;
    stack_.clear();
    block_ = BlockId::Entry;
    bci_ = 0;
    opcode_ = op::nop;
    declare_parameters();
    for (; block_ < draft.blocks.next_id() && !draft.failed(); ++block_) translate_block();
    for (block_ = BlockId::Entry + 1; block_ < draft.blocks.next_id() && !draft.failed(); ++block_)
      check_stacks();
    for (const ValueId phi : draft.phis)
      if (!draft.failed()) fill_stack_phi(phi);
    for (const std::uint32_t bci : draft.unreachable) describe_unreachable(bci);
    for (const std::uint32_t key : used_keys_) local_index_[key] = none;
    used_keys_.clear();
    return !draft.failed();
  }

 private:
  /// On the stack, the second half of a long or double.
  static constexpr ValueId upper_half = none;

  void fail(const llvm::Twine& cause) { draft_->fail(bci_, cause); }

  void push(ValueId value) {
    stack_.push_back(value);
    if (slot_count(draft_->values[value].type) == 2) stack_.push_back(upper_half);
  }

  ValueId pop(Type type) {
    const unsigned slots = slot_count(type);
    if (stack_.size() >= slots && (slots == 1 || stack_.back() == upper_half)) {
      const ValueId value = stack_[stack_.size() - slots];
      if (value != upper_half && draft_->values[value].type == type) {
        stack_.pop_back_n(slots);
        return value;
      }
    }
    fail("the operand stack does not hold what the instruction takes");
    return {};
  }

  ValueId define(Op kind, Type type) {
    const ValueId value = draft_->add(kind, type, block_, bci_);
    draft_->values[value].opcode = opcode_;
    return value;
  }

  /// The result stays valid until the next instruction is added.
  Instruction& emit(Op kind, Type result, llvm::ArrayRef<Type> inputs = {}) {
    const ValueId value = define(kind, result);
    const std::size_t first = draft_->operands.size();
    for (const Type type : llvm::reverse(inputs)) draft_->operands.push_back(pop(type));
    std::reverse(draft_->operands.begin() + first, draft_->operands.end());
    if (result != Type::Void) push(value);
    draft_->values[value].operand_count = static_cast<std::uint16_t>(inputs.size());
    return draft_->values[value];
  }

  void number(Type type, std::int64_t bits) { emit(Op::Number, type).number = bits; }

  Local& local(std::uint32_t slot, Type type) {
    if (slot + slot_count(type) > draft_->method->max_locals) fail("a local lies beyond `max_locals`");
    const std::uint32_t key = slot * types_per_slot + static_cast<unsigned>(type) - 1;
    if (key >= local_index_.size()) local_index_.resize(key + 1, none);
    if (local_index_[key] == none) {
      local_index_[key] = draft_->locals.size();
      draft_->locals.emplace_back();
      used_keys_.push_back(key);
    }
    return draft_->locals[local_index_[key]];
  }

  Access* access_in_block(const Local& variable) {
    if (variable.latest_access == none) return nullptr;
    Access& access = draft_->accesses[variable.latest_access];
    return access.block == block_ ? &access : nullptr;
  }

  void add_access(Local& variable, ValueId value, bool is_store) {
    draft_->accesses.push_back({block_, value, variable.latest_access, is_store});
    variable.latest_access = draft_->accesses.size() - 1;
  }

  void load(std::uint32_t slot, Type type) {
    Local& variable = local(slot, type);
    if (const Access* access = access_in_block(variable)) return push(access->value);
    if (block_ == BlockId::Entry && variable.parameter != none) return push(variable.parameter);
    const ValueId placeholder = define(Op::Undefined, type);
    add_access(variable, placeholder, false);
    push(placeholder);
  }

  void store(std::uint32_t slot, Type type) {
    const ValueId value = pop(type);
    if (draft_->local_stores && type == Type::Reference) {
      const auto narrow = [](std::uint32_t number) { return static_cast<std::uint16_t>(number); };
      draft_->local_stores->push_back({narrow(bci_), narrow(next_bci_), narrow(slot), value});
    }
    Local& variable = local(slot, type);
    if (Access* access = access_in_block(variable); access && access->is_store)
      access->value = value;
    else
      add_access(variable, value, true);
  }

  void increment(const Bytecode& at) {
    load(at.slot(), Type::Int);
    number(Type::Int, at.is_wide() ? at.s16(4) : at.s8(2));
    emit(Op::Arithmetic, Type::Int, {Type::Int, Type::Int}).opcode = op::iadd;
    store(at.slot(), Type::Int);
  }

  /// Leaves the types of the receiver and the arguments in `types_`, and gives that of the result.
  Type read_descriptor(llvm::StringRef descriptor, bool has_receiver) {
    types_.assign(has_receiver ? 1 : 0, Type::Reference);
    for (const llvm::StringRef parameter : classfile::parameter_types(descriptor))
      types_.push_back(type_of(parameter));
    return type_of(classfile::return_type(descriptor));
  }

  void declare_parameters() {
    result_ = read_descriptor(draft_->method->descriptor, !draft_->method->is_static());
    std::uint32_t slot = 0;
    for (const Type type : types_) {
      const ValueId value = define(Op::Parameter, type);
      draft_->values[value].number = draft_->parameter_count++;
      local(slot, type).parameter = value;
      slot += slot_count(type);
    }
  }

  void discard(unsigned slots) {
    if (stack_.size() < slots) return fail("the operand stack is empty");
    stack_.pop_back_n(slots);
  }

  /// Copies the top `slots` to below `depth` more.
  void duplicate(unsigned slots, unsigned depth) {
    if (stack_.size() < slots + depth) return fail("the operand stack is empty");
    for (unsigned copied = 0; copied < slots; ++copied) stack_.push_back(stack_[stack_.size() - slots]);
    std::rotate(stack_.end() - (2 * slots + depth), stack_.end() - slots, stack_.end());
  }

  void load_constant(std::uint16_t index) {
    const Constant* constant = pool_->constant(index);
    if (!constant) return fail("`ldc` names no loadable constant");
    switch (constant->kind) {
      case Constant::Kind::Int: return number(Type::Int, constant->bits);
      case Constant::Kind::Long: return number(Type::Long, constant->bits);
      case Constant::Kind::Float: return number(Type::Float, constant->bits);
      case Constant::Kind::Double: return number(Type::Double, constant->bits);
      case Constant::Kind::Dynamic: emit(Op::Constant, type_of(constant->text)).constant = constant; return;
      default: emit(Op::Constant, Type::Reference).constant = constant;
    }
  }

  void access_field(std::uint16_t index) {
    const classfile::MemberRef* field = pool_->field_ref(index);
    if (!field) return fail("the instruction names no field");
    const Type type = type_of(field->descriptor);
    switch (opcode_) {
      case op::getstatic: emit(Op::GetStatic, type).member = field; break;
      case op::putstatic: emit(Op::PutStatic, Type::Void, {type}).member = field; break;
      case op::getfield: emit(Op::GetField, type, {Type::Reference}).member = field; break;
      default: emit(Op::PutField, Type::Void, {Type::Reference, type}).member = field;
    }
  }

  void invoke(std::uint16_t index) {
    const classfile::MemberRef* callee = pool_->method_ref(index);
    if (!callee) return fail("the call names no method");
    const Type result = read_descriptor(callee->descriptor, opcode_ != op::invokestatic);
    emit(Op::Invoke, result, types_).member = callee;
  }

  void invoke_dynamic(std::uint16_t index) {
    const classfile::DynamicCall* call = pool_->dynamic_call(index);
    if (!call) return fail("`invokedynamic` names no call site");
    const Type result = read_descriptor(call->descriptor, false);
    emit(Op::InvokeDynamic, result, types_).dynamic = call;
  }

  const classfile::Class* named_class(const Bytecode& at) {
    const std::optional<llvm::StringRef> name = pool_->class_name(at.u16(1));
    return name ? &draft_->program->find(*name) : nullptr;
  }

  /// Null if the instruction cannot make one.
  const classfile::Class* allocated_class(const Bytecode& at) {
    if (at.opcode() == op::newarray) {
      constexpr std::array names{"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
      const unsigned index = at.u8(1) - 4U;
      return index < names.size() ? &draft_->program->find(names[index]) : nullptr;
    }
    const classfile::Class* type = named_class(at);
    if (!type) return nullptr;
    if (at.opcode() == op::anewarray) return &draft_->program->array_of(*type);
    const std::size_t dimensions = type->name.find_first_not_of('[');
    if (at.opcode() == op::new_) return dimensions == 0 ? type : nullptr;
    return at.u8(3) > 0 && at.u8(3) <= dimensions ? type : nullptr;
  }

  void allocate(const Bytecode& at) {
    const classfile::Class* type = allocated_class(at);
    if (!type) return fail("the allocation names no fitting type");
    types_.assign(opcode_ == op::new_ ? 0 : opcode_ == op::multianewarray ? at.u8(3) : 1, Type::Int);
    emit(opcode_ == op::new_ ? Op::New : Op::NewArray, Type::Reference, types_).class_operand = type;
  }

  void test_type(const Bytecode& at, Op kind, Type result) {
    const classfile::Class* type = named_class(at);
    if (!type) return fail("the instruction names no class");
    emit(kind, result, {Type::Reference}).class_operand = type;
  }

  void switch_on(const Bytecode& at) {
    const auto keys = draft_->arena->make_array<std::int32_t>(at.case_count());
    for (std::uint32_t index = 0; index < keys.size(); ++index) keys[index] = at.case_key(index);
    emit(Op::Switch, Type::Void, {Type::Int}).keys = keys.data();
  }

  void return_value(Type type) {
    if (type != result_) return fail("the value returned does not fit the descriptor");
    emit(Op::Return, Type::Void, llvm::ArrayRef(&type, type == Type::Void ? 0 : 1));
  }

  void translate(const Bytecode& at) {
    if (const Shape& shape = shapes[opcode_]; shape.op != Op::Undefined) {
      emit(shape.op, shape.result, {shape.inputs.data(), shape.count});
      return;
    }
    const unsigned code = opcode_;
    switch (code) {
      case op::iconst_m1... op::iconst_5: return number(Type::Int, opcode_ - op::iconst_0);
      case op::lconst_0... op::lconst_1: return number(Type::Long, code - op::lconst_0);
      case op::fconst_0... op::fconst_2:
        return number(Type::Float, std::bit_cast<std::int32_t>(static_cast<float>(code - op::fconst_0)));
      case op::dconst_0... op::dconst_1:
        return number(Type::Double, std::bit_cast<std::int64_t>(static_cast<double>(code - op::dconst_0)));
      case op::bipush: return number(Type::Int, at.s8(1));
      case op::sipush: return number(Type::Int, at.s16(1));
      case op::ldc: return load_constant(at.u8(1));
      case op::ldc_w... op::ldc2_w: return load_constant(at.u16(1));
      case op::iload... op::aload: return load(at.slot(), family_type(code - op::iload));
      case op::iload_0... op::aload_3:
        return load((code - op::iload_0) % 4, family_type((code - op::iload_0) / 4));
      case op::istore... op::astore: return store(at.slot(), family_type(code - op::istore));
      case op::istore_0... op::astore_3:
        return store((code - op::istore_0) % 4, family_type((code - op::istore_0) / 4));
      case op::pop... op::pop2: return discard(code - op::pop + 1);
      case op::dup... op::dup2_x2: return duplicate((code - op::dup) / 3 + 1, (code - op::dup) % 3);
      case op::swap: duplicate(1, 1); return discard(1);
      case op::iinc: return increment(at);
      case op::jsr:
      case op::jsr_w:
        // Nothing reads the return address: the edges of `ret` stand for it.
        emit(Op::Null, Type::Reference);
        emit(Op::Goto, Type::Void);
        return;
      case op::tableswitch... op::lookupswitch: return switch_on(at);
      case op::ireturn... op::areturn: return return_value(family_type(code - op::ireturn));
      case op::return_: return return_value(Type::Void);
      case op::getstatic... op::putfield: return access_field(at.u16(1));
      case op::invokevirtual... op::invokeinterface: return invoke(at.u16(1));
      case op::invokedynamic: return invoke_dynamic(at.u16(1));
      case op::new_... op::anewarray:
      case op::multianewarray: return allocate(at);
      case op::checkcast: return test_type(at, Op::CheckCast, Type::Reference);
      case op::instanceof: return test_type(at, Op::InstanceOf, Type::Int);
      default: return;
    }
  }

  llvm::ArrayRef<ValueId> stack_after(BlockId id) const {
    return draft_->blocks[id].stack.in(draft_->stacks);
  }

  void enter_block() {
    stack_.clear();
    if (block_ == BlockId::Entry) return;
    if (draft_->blocks[block_].is_handler) {
      emit(Op::Caught, Type::Reference);
      return;
    }
    // The first predecessor is earlier in the order, so its stack is known.
    const llvm::ArrayRef<BlockId> previous = draft_->predecessors(block_);
    const llvm::ArrayRef<ValueId> incoming = stack_after(previous.front());
    stack_.assign(incoming.begin(), incoming.end());
    if (!draft_->spend(8 * stack_.size() * previous.size()) || previous.size() == 1) return;
    for (std::size_t depth = 0; depth < stack_.size(); ++depth) {
      if (stack_[depth] == upper_half) continue;
      stack_[depth] = draft_->add_phi(draft_->values[stack_[depth]].type, block_);
      draft_->values[stack_[depth]].number = static_cast<std::int64_t>(depth);
    }
  }

  void translate_block() {
    DraftBlock& block = draft_->blocks[block_];
    bci_ = block.begin;
    opcode_ = op::nop;
    enter_block();
    const std::size_t first_value = draft_->values.size();
    for (next_bci_ = block.begin; next_bci_ < block.end && !draft_->failed();) {
      const Bytecode at(code_, bci_ = next_bci_);
      next_bci_ += *classfile::instruction_length(code_, bci_);
      opcode_ = at.opcode();
      translate(at);
      if (stack_.size() > draft_->method->max_stack) fail("the operand stack outgrows `max_stack`");
    }
    if (draft_->values.size() == first_value || draft_->values.back().op < Op::Goto)
      emit(Op::Goto, Type::Void).opcode = op::goto_;
    block.stack = {static_cast<std::uint32_t>(draft_->stacks.size()),
                   static_cast<std::uint32_t>(stack_.size())};
    draft_->stacks.insert(draft_->stacks.end(), stack_.begin(), stack_.end());
  }

  void check_stacks() {
    if (draft_->blocks[block_].is_handler) return;
    const auto type = [&](ValueId value) {
      return value == upper_half ? Type::Void : draft_->values[value].type;
    };
    const llvm::ArrayRef<BlockId> previous = draft_->predecessors(block_);
    for (const BlockId other : previous.drop_front()) {
      if (!std::ranges::equal(stack_after(previous.front()), stack_after(other), {}, type, type))
        draft_->fail(draft_->blocks[block_].begin, "paths meet with different operand stacks");
    }
  }

  void fill_stack_phi(ValueId value) {
    Instruction& phi = draft_->values[value];
    const auto depth = static_cast<std::size_t>(std::exchange(phi.number, 0));
    std::uint32_t operand = phi.first_operand;
    for (const BlockId previous : draft_->predecessors(phi.block))
      draft_->operands[operand++] = stack_after(previous)[depth];
  }

  void describe_unreachable(std::uint32_t bci) {
    const Bytecode at(code_, bci);
    Instruction instruction;
    instruction.type = Type::Reference;
    instruction.opcode = at.opcode();
    instruction.bci = static_cast<std::uint16_t>(bci);
    if (at.opcode() == op::invokedynamic) {
      instruction.op = Op::InvokeDynamic;
      instruction.dynamic = pool_->dynamic_call(at.u16(1));
      if (!instruction.dynamic) return;
      instruction.type = type_of(classfile::return_type(instruction.dynamic->descriptor));
    } else {
      instruction.op = at.opcode() == op::new_ ? Op::New : Op::NewArray;
      instruction.class_operand = allocated_class(at);
      if (!instruction.class_operand) return;
    }
    draft_->unreachable_allocations.push_back(instruction);
  }

  Draft* draft_ = nullptr;
  const classfile::ConstantPool* pool_ = nullptr;
  classfile::Bytes code_;
  Type result_ = Type::Void;
  BlockId block_ = {};
  std::uint32_t bci_ = 0;
  std::uint32_t next_bci_ = 0;
  std::uint8_t opcode_ = 0;
  llvm::SmallVector<ValueId, 32> stack_;
  llvm::SmallVector<Type, 32> types_;
  /// From a slot and a type to an index in Draft::locals.
  std::vector<std::uint32_t> local_index_;
  std::vector<std::uint32_t> used_keys_;
};

}  // namespace

bool translate_bytecode(Draft& draft) {
  thread_local Translator translator;
  return translator.run(draft);
}

}  // namespace jescape::ir
