#include "gate/matching/shapes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <numeric>

#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::gate {

namespace {

using ir::Instruction;
using ir::Op;
using ir::ValueId;

/// Bounds the walks from one site, so that a method's cost stays linear in its size.
constexpr std::size_t max_walk = 24;
constexpr std::size_t max_uses = 256;

/// The operation by name alone: compilers disagree on the class that qualifies a member.
Hash hash_of(const Instruction& instruction) {
  const auto op = static_cast<Hash>(instruction.op);
  switch (instruction.op) {
    case Op::Number: return mix(op, instruction.number);
    case Op::Constant: return mix(op, hash_name(instruction.constant->text));
    case Op::Arithmetic: return mix(op, instruction.opcode);
    case Op::New:
    case Op::NewArray:
    case Op::InstanceOf: return mix(op, hash_name(instruction.class_operand->name));
    case Op::GetField:
    case Op::PutField:
    case Op::GetStatic:
    case Op::PutStatic:
    case Op::Invoke: return mix(op, hash_name(instruction.member->name));
    case Op::InvokeDynamic: return mix(op, hash_name(instruction.dynamic->name));
    default: return mix(op, 0);
  }
}

/// What `hash_of` leaves out and an edit may still change.
Hash detail_of(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::GetField:
    case Op::PutField:
    case Op::GetStatic:
    case Op::PutStatic:
    case Op::Invoke:
      return mix(hash_name(instruction.member->descriptor),
                 instruction.opcode == classfile::opcode::invokeinterface
                     ? 0
                     : hash_name(instruction.member->owner));
    case Op::InvokeDynamic: return hash_name(instruction.dynamic->descriptor);
    // A test and its opposite are neighbours, and the odd one comes first but for the null tests.
    case Op::If: return instruction.opcode >= classfile::opcode::ifnull ? 0 : (instruction.opcode + 1) / 2;
    default: return 0;
  }
}

/// Compilers add and drop these freely.
bool is_noise(Op op) {
  return op == Op::Goto || op == Op::CheckCast || op == Op::Phi || op == Op::Undefined ||
         op == Op::Parameter || op == Op::Number || op == Op::Null || op == Op::Caught;
}

bool is_effect(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::New:
    case Op::NewArray:
    case Op::ArrayStore:
    case Op::PutField:
    case Op::PutStatic:
    case Op::Invoke:
    case Op::InvokeDynamic:
    case Op::Throw: return true;
    case Op::Return: return instruction.operand_count != 0;
    default: return false;
  }
}

bool has_receiver(const Instruction& instruction) {
  return instruction.op == Op::Invoke && instruction.opcode != classfile::opcode::invokestatic;
}

bool is_constructor_call(const Instruction& instruction) {
  return has_receiver(instruction) && instruction.member->name == "<init>";
}

/// A call such as `append`, whose result is most likely its receiver.
bool is_fluent(const Instruction& instruction) {
  if (!has_receiver(instruction)) return false;
  llvm::StringRef result = classfile::return_type(instruction.member->descriptor);
  return result.consume_front("L") && result.drop_back() == instruction.member->owner;
}

bool may_be_overridden_elsewhere(const classfile::Method& method) {
  return method.owner->is_public() && !method.owner->is_final() && !method.is_final() &&
         !method.is_static() && !method.is_private() && !method.is_package_private() &&
         !method.is_constructor();
}

}  // namespace

Shapes::Shapes(const ir::Function& function, unsigned captures) : function_(function) {
  levels_[0].reserve(function.instructions.size());
  for (const Instruction& instruction : function.instructions) levels_[0].push_back(hash_of(instruction));
  name_parameters(captures);
  deepen(1);
}

/// A parameter is the nth of its type, which survives most changes of a signature.
void Shapes::name_parameters(unsigned captures) {
  const classfile::Method& method = *function_.method;
  std::uint32_t parameter = method.is_static() ? 0 : 1;
  llvm::SmallDenseMap<Hash, unsigned, 8> seen;
  for (const llvm::StringRef type : classfile::parameter_types(method.descriptor)) {
    const Hash kind = mix(hash_name(type), parameter < captures ? 1 : 0) >> 1;
    levels_[0][ir::parameter_value(parameter++)] = mix(kind, seen[kind]++);
  }
}

ValueId Shapes::without_casts(ValueId value) const {
  for (std::size_t step = 0; step < max_walk && function_[value].op == Op::CheckCast; ++step) {
    value = function_.operands(value).front();
  }
  return value;
}

/// An object is told from others of its class by what its constructor is given.
std::optional<ValueId> Shapes::constructed_by(ValueId call) const {
  if (!is_constructor_call(function_[call])) return std::nullopt;
  const ValueId object = function_.operands(call).front();
  return function_[object].op == Op::New ? std::optional(object) : std::nullopt;
}

void Shapes::deepen(unsigned level) {
  const auto& below = levels_[level - 1];
  levels_[level] = levels_[0];
  llvm::SmallVector<Hash, 8> parts;
  for (const ValueId value : function_.instructions.ids()) {
    parts.clear();
    for (const ValueId operand : function_.operands(value)) parts.push_back(below[without_casts(operand)]);
    if (function_[value].op == Op::Phi) {
      llvm::sort(parts);
      parts.erase(llvm::unique(parts), parts.end());
    }
    Hash& shape = levels_[level][value];
    shape = std::accumulate(parts.begin(), parts.end(), shape, mix);
    if (const auto object = constructed_by(value)) levels_[level][*object] = mix(shape, 0);
  }
}

std::uint32_t Shapes::body() const {
  Hash sum = may_be_overridden_elsewhere(*function_.method) ? mix(1, 1) : 0;
  // Whole expressions: operands come before their users, but for those of a phi, which stays shallow.
  auto whole = levels_[1];
  for (const auto [value, instruction] : function_.instructions.entries()) {
    if (instruction.op == Op::Phi) continue;
    Hash& shape = whole[value] = mix(levels_[0][value], detail_of(instruction));
    for (const ValueId operand : function_.operands(instruction))
      shape = mix(shape, whole[without_casts(operand)]);
    if (const auto object = constructed_by(value)) whole[*object] = shape;
    if (is_noise(instruction.op) || (instruction.op == Op::Return && instruction.operand_count == 0))
      continue;
    const ir::Block& block = function_.blocks[instruction.block];
    sum += mix(shape, block.loop_depth * 2 + (block.ends_in_throw ? 1 : 0));
  }
  return static_cast<std::uint32_t>(sum >> (64 - body_bits));
}

std::uint64_t Shapes::effect_of(ValueId value) const {
  return is_effect(function_[value]) ? std::uint64_t{1} << levels_[1][value] % effect_bits : 0;
}

std::uint64_t Shapes::effects() const {
  std::uint64_t filter = 0;
  for (const ValueId value : function_.instructions.ids()) filter |= effect_of(value);
  return filter;
}

bool Shapes::is_new_at(std::uint32_t bci, std::uint64_t effects) const {
  for (const auto [value, instruction] : function_.instructions.entries()) {
    if (instruction.bci == bci && is_effect(instruction)) return (effect_of(value) & ~effects) != 0;
  }
  return false;
}

void Shapes::add_traits(TokenSet& traits) const {
  for (const auto [value, instruction] : function_.instructions.entries()) {
    if (is_noise(instruction.op) || instruction.op == Op::Return || is_constructor_call(instruction))
      continue;
    traits.insert(token_of(levels_[0][value]));
    traits.insert(token_of(levels_[1][value]));
  }
}

void Shapes::index_uses() {
  first_use_.assign(function_.instructions.size() + 2, 0);
  for (const Instruction& instruction : function_.instructions) {
    for (const ValueId operand : function_.operands(instruction)) ++first_use_[operand + 2];
  }
  std::partial_sum(first_use_.begin(), first_use_.end(), first_use_.begin());
  uses_.resize(first_use_.back());
  for (const ValueId user : function_.instructions.ids()) {
    std::uint32_t position = 0;
    for (const ValueId operand : function_.operands(user))
      uses_[first_use_[operand + 1]++] = {user, position++};
  }
}

llvm::ArrayRef<Shapes::Use> Shapes::uses_of(ValueId value) const {
  return llvm::ArrayRef(uses_)
      .slice(first_use_[value], first_use_[value + 1] - first_use_[value])
      .take_front(max_uses);
}

llvm::ArrayRef<ValueId> Shapes::arguments_of(ValueId object) const {
  if (function_[object].op != Op::New) return function_.operands(object);
  for (const Use& use : uses_of(object)) {
    if (use.position == 0 && is_constructor_call(function_[use.user]))
      return function_.operands(use.user).drop_front();
  }
  return {};
}

/// Adds the value, and what it is computed from.
void Shapes::add_sources(ValueId value, TokenSet& inputs) const {
  inputs.insert(token_of(levels_[depth][without_casts(value)]));
  llvm::SmallSetVector<ValueId, 8> reached;
  reached.insert(value);
  for (std::size_t next = 0; next < reached.size() && next < max_walk; ++next) {
    const ValueId source = reached[next];
    const Op op = function_[source].op;
    if (op == Op::Arithmetic || op == Op::Phi || op == Op::CheckCast) {
      const auto operands = function_.operands(source).take_front(max_walk);
      reached.insert(operands.begin(), operands.end());
    } else if (op != Op::Number && op != Op::Null && op != Op::Undefined) {
      inputs.insert(token_of(levels_[0][source]));
    }
  }
}

void Shapes::add_uses(ValueId object, SiteShape& shape) const {
  llvm::SmallSetVector<ValueId, 8> aliases;
  aliases.insert(object);
  for (std::size_t next = 0; next < aliases.size() && next < max_walk; ++next) {
    for (const Use& use : uses_of(aliases[next])) {
      const Instruction& user = function_[use.user];
      const bool is_target = use.position == 0;
      if (user.op == Op::CheckCast || user.op == Op::Phi || (is_target && is_fluent(user)))
        aliases.insert(use.user);
      if (is_noise(user.op) || (is_target && is_constructor_call(user))) continue;
      shape.uses.insert(token_of(mix(levels_[0][use.user], is_target ? 0 : 1)));
      if (!is_target || user.operand_count < 2) continue;
      if (has_receiver(user) || user.op == Op::PutField || user.op == Op::ArrayStore) {
        shape.inputs.insert(token_of(levels_[depth - 1][without_casts(function_.operands(user).back())]));
      }
    }
  }
}

SiteShape Shapes::site(ValueId object) {
  if (first_use_.empty()) {
    for (unsigned level = 2; level <= depth; ++level) deepen(level);
    index_uses();
  }
  SiteShape shape;
  Hash arguments = 0;
  for (const ValueId argument : arguments_of(object)) {
    arguments = mix(arguments, levels_[depth][without_casts(argument)]);
    // Unrelated arrays often have one length.
    if (function_[object].op != Op::NewArray || function_[argument].op != Op::Number)
      add_sources(argument, shape.inputs);
  }
  shape.arguments = token_of(arguments);
  add_uses(object, shape);
  return shape;
}

TokenSet Shapes::context(ValueId object) {
  TokenSet tokens = site(object).uses;
  tokens.insert(token_of(levels_[0][object]));
  for (const Use& use : uses_of(object)) {
    const Instruction& user = function_[use.user];
    if (user.op == Op::Invoke && !is_constructor_call(user)) tokens.insert(token_of(levels_[1][use.user]));
  }
  return tokens;
}

Allocations::Allocations(const ir::Function& function) {
  for (const auto [value, instruction] : function.instructions.entries()) {
    if (instruction.type == ir::Type::Reference && is_effect(instruction))
      by_bci_.emplace_back(instruction.bci, value);
  }
  llvm::sort(by_bci_);
}

std::optional<ValueId> Allocations::at(std::uint32_t bci) const {
  const auto found = llvm::lower_bound(by_bci_, std::pair(bci, ValueId{0}));
  if (found == by_bci_.end() || found->first != bci) return std::nullopt;
  return found->second;
}

}  // namespace jescape::gate
