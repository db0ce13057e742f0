// What the interpreter needs to know about a method, worked out once.
#pragma once

#include "alloc-model/forecast/jdk/methods.h"
#include "alloc-model/forecast/run/value.h"
#include "ir/functions.h"

namespace jescape::alloc_model::forecasting {

/// The exceptions that are part of how a piece of code works, and not accidents.
enum class Expectation : std::uint8_t { Nothing, OwnException, JdkException };

/// What a handler does with its exception. One that reports one of the JDK's may be only a safety net.
enum class Handling : std::uint8_t { CarriesOn, Reports, Throws };

/// An instruction of a handler that passes on or stores a value from before the throw, or a phi of such.
struct HandlerUse {
  ir::ValueId value = {};
  const ir::Instruction* user = nullptr;
  bool is_first_operand = false;
};

struct BlockFacts {
  /// Of a loop header: the last block of a range that holds the loop. Ranges nest. Else `none`.
  ir::BlockId loop_end = none;
  /// Where the paths from here meet again, leaving out throws and jumps back; `none` for the method's end.
  ir::BlockId rejoins_at = none;
  /// Of a loop header: the values that its range defines for the code after it.
  llvm::ArrayRef<ir::ValueId> loop_results = {};
  /// By the handlers that cover it.
  Expectation expects = Expectation::Nothing;
  /// One of them throws another exception in place of one of the JDK's.
  bool translates = false;
  // Of the first block of a handler.
  Handling handling = Handling::CarriesOn;
  llvm::ArrayRef<HandlerUse> handler_uses = {};
};

struct MethodFacts {
  /// Null without code.
  const ir::Function* function = nullptr;
  jdk::Intrinsic intrinsic = jdk::Intrinsic::None;
  bool is_jdk = false;
  bool returns_object = false;
  bool is_of_throwable = false;
  bool force_inline = false;
  bool dont_inline = false;
  /// Before Java 11, javac reaches a private constructor through one with a parameter of an empty class.
  bool is_access_constructor = false;
  /// Its loops nest too deep to be followed.
  bool too_complex = false;
  /// It neither allocates nor calls, but on the way to a throw that it does not catch.
  bool is_inert = false;
  /// See jdk::refusal_of.
  const Class* refusal = nullptr;
  /// Empty for a method of one block.
  IdArrayRef<ir::BlockId, BlockFacts> blocks = {};
  /// The `new` of each chain of appends that C2 can fuse, in order.
  llvm::ArrayRef<ir::ValueId> fused_builders = {};
};

MethodFacts* find_facts(const Method& method, ir::Functions& functions, Arena& arena);

/// What an int phi of a loop header gains in each turn, if `value` is such a phi or its increment. Else 0.
std::int64_t counter_step(const ir::Function& function, ir::BlockId header, ir::ValueId value);

/// Whether the block makes a value and stores it in that field, as a lazy getter does.
bool initializes(const ir::Function& function, ir::BlockId block, const Field& field);

}  // namespace jescape::alloc_model::forecasting
