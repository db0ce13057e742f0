#include "alloc-model/forecast/handler_facts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/jdk/classes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

/// How far the code of one handler is followed.
constexpr std::size_t most_blocks = 64;

/// C2 compiles nothing after a call site that was never linked, or the `new` of a class that was never
/// initialised.
bool ends_compiled_code(const ir::Instruction& at) {
  if (at.op != Op::New || is_jdk(*at.class_operand)) return at.op == Op::InvokeDynamic;
  return jdk::inherits(*at.class_operand, jdk::Trait::Throwable);
}

/// How many operands at the end of the list are passed on or stored.
std::size_t operands_given_away(const ir::Instruction& at) {
  if (at.op == Op::Invoke || at.op == Op::Return) return at.operand_count;
  return at.op == Op::PutField || at.op == Op::PutStatic || at.op == Op::ArrayStore ? 1 : 0;
}

Expectation expected_by(const ir::Handler& handler, Handling handling) {
  if (handling == Handling::Throws) return Expectation::Nothing;
  if (!is_jdk(*handler.caught)) return Expectation::OwnException;
  const bool is_safety_net =
      jdk::is_accident(*handler.caught) ||
      (handling == Handling::Reports && jdk::has(*handler.caught, jdk::Trait::CatchAll));
  return is_safety_net ? Expectation::Nothing : Expectation::JdkException;
}

class HandlerScan {
 public:
  explicit HandlerScan(const ir::Function& function)
      : function_(function),
        is_ordinary_(function.blocks.size(), 0),
        is_used_(function.instructions.size(), 0),
        is_thrown_(function.instructions.size(), 0) {
    is_ordinary_[BlockId::Entry] = 1;
    for (const auto [id, block] : function.blocks.entries())
      for (const BlockId next : block.successors) is_ordinary_[next] |= is_ordinary_[id];
    for (const ir::Instruction& user : function.instructions)
      for (const ValueId value : function.operands(user))
        (user.op == Op::Throw ? is_thrown_ : is_used_)[value] = 1;
  }

  bool is_ordinary(BlockId block) const { return is_ordinary_[block] != 0; }

  Handling handling_of(const ir::Handler& handler) const {
    const ValueId caught = function_.caught_in(handler.block);
    if (!handler.caught || function_.blocks[handler.block].ends_in_throw) return Handling::Throws;
    // That of a try-with-resources throws into the handlers around it.
    if (caught != none && is_thrown_[caught] && jdk::has(*handler.caught, jdk::Trait::CatchAll))
      return Handling::Throws;
    return is_jdk(*handler.caught) && caught != none && is_used_[caught] ? Handling::Reports
                                                                         : Handling::CarriesOn;
  }

  std::vector<HandlerUse> uses_of(BlockId handler) const {
    std::vector<HandlerUse> uses;
    llvm::SmallSetVector<std::uint32_t, 8> reached;
    reached.insert(index_of(handler));
    for (std::size_t next = 0; next < std::min(reached.size(), most_blocks); ++next) {
      const ir::Block& block = function_.blocks[BlockId{reached[next]}];
      const llvm::ArrayRef<ir::Instruction> compiled =
          function_.instructions_of(block).take_until(ends_compiled_code);
      for (const ir::Instruction& at : compiled) add_uses(handler, at, uses);
      if (compiled.size() < block.end - block.begin) continue;
      for (const BlockId successor : block.successors)
        if (!is_ordinary_[successor]) reached.insert(index_of(successor));
    }
    return uses;
  }

 private:
  void add_uses(BlockId handler, const ir::Instruction& user, std::vector<HandlerUse>& uses) const {
    for (std::size_t index = user.operand_count - operands_given_away(user); index < user.operand_count;
         ++index) {
      ValueId value = function_.operands(user)[index];
      while (function_[value].op == Op::CheckCast && !is_ordinary_[function_[value].block])
        value = function_.operands(value).front();
      const ir::Instruction& source = function_[value];
      const bool is_older = is_ordinary_[source.block] || (source.op == Op::Phi && source.block == handler);
      if (is_older && source.type == ir::Type::Reference) uses.push_back({value, &user, index == 0});
    }
  }

  const ir::Function& function_;
  /// It is reached without an exception.
  jescape::IdVector<BlockId, char> is_ordinary_;
  jescape::IdVector<ValueId, char> is_used_;
  jescape::IdVector<ValueId, char> is_thrown_;
};

}  // namespace

void find_handler_facts(const ir::Function& function, MutableIdArrayRef<BlockId, BlockFacts> facts,
                        Arena& arena) {
  if (llvm::all_of(function.blocks, [](const ir::Block& block) { return block.handlers.empty(); })) return;
  const HandlerScan scan(function);
  jescape::IdVector<BlockId, char> is_scanned(function.blocks.size(), 0);
  // Backwards, as a `finally` hides the handlers around it from the blocks that it covers.
  for (const BlockId id : llvm::reverse(function.blocks.ids())) {
    BlockFacts& own = facts[id];
    for (const BlockId next : function.blocks[id].successors)
      if (!scan.is_ordinary(next)) own.expects = std::max(own.expects, facts[next].expects);
    for (const ir::Handler& handler : function.blocks[id].handlers) {
      BlockFacts& of_handler = facts[handler.block];
      if (!std::exchange(is_scanned[handler.block], 1))
        of_handler.handler_uses = arena.copy(scan.uses_of(handler.block));
      const Handling handling = of_handler.handling = scan.handling_of(handler);
      if (handler.block <= id || is_jdk(*function.method->owner)) continue;
      const bool throws = handling == Handling::Throws;
      own.expects = std::max(own.expects, throws ? of_handler.expects : expected_by(handler, handling));
      own.translates |= throws && handler.caught && jdk::inherits(*handler.caught, jdk::Trait::BadInput);
    }
  }
}

}  // namespace jescape::alloc_model::forecasting
