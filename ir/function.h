// One method as a control-flow graph in SSA form.
//
// Invariants, which ir/verifier.h checks:
//  - Blocks are in reverse postorder and all reachable. Block 0 holds the parameters, in order and
//    first, and has no predecessor.
//  - A block's instructions are contiguous: phis, then the rest, then one terminator.
//  - Each definition dominates its uses. An exception edge leaves from the *start* of its block, so a
//    handler uses no value of the block that threw but its phis: inside a `try`, a store to a local ends the
//    block.
//  - Locals, `dup` and the like leave no instruction, and no phi is unused or trivial.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>

#include "classfile/class.h"
#include "support/ids.h"

namespace jescape::ir {

/// The index of an instruction in its function, and the value that it defines.
enum class ValueId : std::uint32_t {};
enum class BlockId : std::uint32_t { Entry };

/// Where `this` is 0.
constexpr ValueId parameter_value(std::uint32_t index) { return ValueId{index}; }

/// Booleans, bytes, chars and shorts are Int.
enum class Type : std::uint8_t { Void, Int, Long, Float, Double, Reference };

// clang-format off
enum class Op : std::uint8_t {
  //                operands             payload
  Parameter,     //                      number: its index, where `this` is 0
  Undefined,     //                      what a phi gets from a path that set nothing
  Null,
  Number,        //                      number: the value, or the bits of a float or double
  Constant,      //                      constant: a string, class, method type, method handle or dynamic constant
  Phi,           // one per predecessor
  Caught,        //                      the exception, after the phis of a handler
  Arithmetic,    // one or two           `opcode` tells which, conversions and lcmp included; iinc is an iadd
  New,           //                      class_operand
  NewArray,      // the lengths          class_operand: the outermost array's type
  ArrayLength,   // array
  ArrayLoad,     // array, index
  ArrayStore,    // array, index, value
  GetField,      // object               member
  PutField,      // object, value        member
  GetStatic,     //                      member
  PutStatic,     // value                member
  Invoke,        // receiver, arguments  member; `opcode` tells the kind of call
  InvokeDynamic, // arguments            dynamic
  CheckCast,     // object               class_operand; defines the object anew
  InstanceOf,    // object               class_operand
  MonitorEnter,  // object
  MonitorExit,   // object
  // Terminators.
  Goto,          //                      also jsr, and ret, which has a successor for each return address
  If,            // one or two           `opcode` tells the test; successors: taken, not taken
  Switch,        // key                  keys: one for each successor but the last, which is the default
  Return,        // none or one
  Throw,         // exception
};
// clang-format on

struct Instruction {
  Op op = Op::Undefined;
  Type type = Type::Void;
  /// The JVM's opcode; see classfile/opcodes.h.
  std::uint8_t opcode = 0;
  std::uint16_t bci = 0;
  std::uint16_t operand_count = 0;
  /// Index into Function::operand_pool.
  std::uint32_t first_operand = 0;
  BlockId block = {};
  union {
    std::int64_t number = 0;
    const classfile::Constant* constant;
    const classfile::Class* class_operand;
    const classfile::MemberRef* member;
    const classfile::DynamicCall* dynamic;
    const std::int32_t* keys;
  };

  bool may_allocate() const {
    return op == Op::New || op == Op::NewArray || op == Op::Invoke || op == Op::InvokeDynamic;
  }
};

struct Handler {
  /// Null catches everything.
  const classfile::Class* caught = nullptr;
  BlockId block = {};
};

struct Block {
  ValueId begin = {};
  ValueId end = {};
  /// Each block once and in order, whether it comes by a jump or by an exception; the order of a phi's
  /// operands.
  llvm::ArrayRef<BlockId> predecessors;
  /// By the terminator. A block may be listed more than once.
  llvm::ArrayRef<BlockId> successors;
  /// Those that cover the block, in the order in which the JVM tries them, up to one that catches everything.
  /// A handler is entered by exceptions alone.
  llvm::ArrayRef<Handler> handlers;
  /// How many loops it is in. A cycle that an exception edge closes (a handler that covers itself) is no
  /// loop, so a block of depth 0 may still run twice.
  std::uint16_t loop_depth = 0;
  bool is_loop_header = false;
  /// Every path of jumps from here ends in a `throw` that no handler of this method leads back from to a
  /// return. A loop may run for ever, so this is false before and in one.
  bool ends_in_throw = false;
  /// Stricter: nor does an exception on the way there lead to a handler that may return.
  bool never_returns = false;

  ValueId terminator() const { return end - 1; }
};

struct Function {
  const classfile::Method* method = nullptr;
  std::uint32_t parameter_count = 0;
  IdArrayRef<ValueId, Instruction> instructions;
  IdArrayRef<BlockId, Block> blocks;
  llvm::ArrayRef<ValueId> operand_pool;
  /// New, NewArray and InvokeDynamic in unreachable code, which are in no block and have no operands.
  llvm::ArrayRef<Instruction> unreachable_allocations;
  /// The control flow is too intricate to build. This one block only lists the method's allocations, without
  /// their operands, and tells nothing else of what the method does.
  bool is_outline = false;

  const Instruction& operator[](ValueId value) const { return instructions[value]; }
  llvm::ArrayRef<ValueId> operands(const Instruction& instruction) const {
    return operand_pool.slice(instruction.first_operand, instruction.operand_count);
  }
  llvm::ArrayRef<ValueId> operands(ValueId value) const { return operands(instructions[value]); }
  llvm::ArrayRef<Instruction> instructions_of(const Block& block) const {
    return instructions.slice(index_of(block.begin), block.end - block.begin);
  }
  /// The exception with which a handler starts; `none` for any other block.
  ValueId caught_in(BlockId block) const {
    ValueId value = blocks[block].begin;
    while (instructions[value].op == Op::Phi) ++value;
    return instructions[value].op == Op::Caught ? value : none;
  }
};

}  // namespace jescape::ir
