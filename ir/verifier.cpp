#include "ir/verifier.h"

#include <llvm/ADT/STLExtras.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>

#include "classfile/descriptor.h"
#include "classfile/opcodes.h"
#include "ir/draft.h"
#include "support/error.h"

namespace jescape::ir {
namespace {

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function), used_(function.instructions.size()) {}

  llvm::Error run() {
    require(!function_.blocks.empty() && function_.blocks.back().end == function_.instructions.next_id(),
            "the blocks do not cover the instructions");
    for (block_ = {}; block_ < function_.blocks.next_id() && fault_.empty(); ++block_) check_layout();
    if (fault_.empty()) check_edges();
    for (block_ = {}; block_ < function_.blocks.next_id() && fault_.empty(); ++block_) {
      for (ValueId value = block().begin; value < block().end; ++value) {
        check_dominance(value);
        check_types(function_[value]);
      }
    }
    for (ValueId value = {}; value < used_.next_id() && fault_.empty(); ++value) {
      block_ = function_[value].block;
      require(function_[value].op != Op::Phi || used_[value], "a phi is unused");
    }
    return fault_.empty() ? llvm::Error::success() : make_error(fault_);
  }

 private:
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;

  const Block& block() const { return function_.blocks[block_]; }
  void require(bool holds, const char* otherwise) {
    if (!holds && fault_.empty()) fault_ = "b" + std::to_string(index_of(block_)) + ": " + otherwise;
  }

  bool is_handler(BlockId id) const { return function_.caught_in(id) != none; }

  void check_layout() {
    const ValueId begin = block().begin, end = block().end;
    require(begin == (block_ == BlockId::Entry ? ValueId{} : function_.blocks[block_ - 1].end) &&
                begin < end && end <= used_.next_id(),
            "the instructions are not contiguous");
    for (ValueId value = begin; value < end && fault_.empty(); ++value) {
      const Instruction& at = function_[value];
      require(at.block == block_, "an instruction names another block");
      require((at.op >= Op::Goto) == (value == end - 1), "the terminator is not last");
      require((at.op == Op::Parameter) == (index_of(value) < function_.parameter_count),
              "the parameters are not first");
      require(at.op != Op::Parameter || at.number == index_of(value), "the parameters are out of order");
      if (at.op == Op::Phi || at.op == Op::Caught)
        require(value == begin || function_[value - 1].op == Op::Phi, "a phi or `caught` comes late");
      for (const ValueId operand : function_.operands(at))
        require(operand < used_.next_id(), "an operand is no value");
    }
  }

  void check_edges() {
    const std::size_t count = function_.blocks.size();
    Graph graph(count);
    IdVector<BlockId, std::vector<BlockId>> incoming(count);
    const auto add = [&](BlockId to, bool by_exception) {
      require(to != BlockId::Entry && to < incoming.next_id() && is_handler(to) == by_exception,
              "an edge has the wrong target");
      if (!fault_.empty() || (!incoming[to].empty() && incoming[to].back() == block_)) return;
      incoming[to].push_back(block_);
      boost::add_edge(index_of(block_), index_of(to), graph);
    };
    for (block_ = {}; block_ < incoming.next_id(); ++block_) {
      require(block_ == BlockId::Entry || !incoming[block_].empty(), "no earlier block leads here");
      for (const BlockId to : block().successors) add(to, false);
      for (const Handler& handler : block().handlers) add(handler.block, true);
    }
    for (block_ = {}; block_ < incoming.next_id(); ++block_) {
      require(std::ranges::equal(incoming[block_], block().predecessors), "the predecessors are wrong");
      const bool jumped_back_to = block_ != BlockId::Entry && fault_.empty() &&
                                  incoming[block_].back() >= block_ && !is_handler(block_);
      require(block().is_loop_header == jumped_back_to && (!jumped_back_to || block().loop_depth > 0),
              "a loop is marked wrongly");
    }
    dominator_.assign(count, 0);
    if (count > 1 && fault_.empty()) boost::lengauer_tarjan_dominator_tree(graph, 0, dominator_.data());
  }

  bool dominates(BlockId above, BlockId below) const {
    while (below > above) below = BlockId(dominator_[index_of(below)]);
    return below == above;
  }

  /// Whether `value` is defined on every path to `position` in the block `where`. A path through a handler
  /// leaves the block that threw right after its phis.
  bool is_available(ValueId value, BlockId where, ValueId position) const {
    const BlockId home = function_[value].block;
    if (home == where) return value < position || function_[value].op == Op::Phi;
    if (!dominates(home, where)) return false;
    return function_[value].op == Op::Phi ||
           llvm::none_of(function_.blocks[home].handlers, [&](Handler handler) {
             return dominates(home, handler.block) && dominates(handler.block, where) &&
                    handler.block != home;
           });
  }

  void check_dominance(ValueId value) {
    const Instruction& at = function_[value];
    const llvm::ArrayRef<ValueId> operands = function_.operands(at);
    for (const ValueId operand : operands) used_[operand] = used_[operand] || operand != value;
    if (at.op != Op::Phi) {
      for (const ValueId operand : operands)
        require(is_available(operand, block_, value), "a definition does not dominate its use");
      return;
    }
    require(operands.size() == block().predecessors.size(), "a phi has the wrong number of operands");
    ValueId first = value;
    bool merges = false;
    for (const auto [operand, from] : llvm::zip(operands, block().predecessors)) {
      const ValueId edge = is_handler(block_) ? function_.blocks[from].begin : function_.blocks[from].end;
      require(is_available(operand, from, edge), "a definition does not dominate a phi's edge");
      require(function_[operand].type == at.type, "a phi mixes types");
      if (first == value) first = operand;
      merges |= operand != first && operand != value;
    }
    require(merges, "a phi is trivial");
  }

  void require_types(const Instruction& at, Type result, llvm::ArrayRef<Type> inputs) {
    const auto type = [&](ValueId value) { return function_[value].type; };
    require(at.type == result && std::ranges::equal(function_.operands(at), inputs, {}, type),
            "an instruction has the wrong types");
  }

  void require_call(const Instruction& at, llvm::StringRef descriptor, bool has_receiver) {
    llvm::SmallVector<Type> inputs(has_receiver ? 1 : 0, Type::Reference);
    for (const llvm::StringRef parameter : classfile::parameter_types(descriptor))
      inputs.push_back(type_of(parameter));
    require_types(at, type_of(classfile::return_type(descriptor)), inputs);
  }

  void check_types(const Instruction& at) {
    using enum Type;
    const Type result = type_of(classfile::return_type(function_.method->descriptor));
    if (at.op == Op::If) require(block().successors.size() == 2, "a test has not two successors");
    if (at.op >= Op::Goto)
      require(block().successors.empty() == (at.op >= Op::Return), "the successors are wrong");
    switch (at.op) {
      case Op::Null:
      case Op::Caught:
      case Op::New: return require_types(at, Reference, {});
      case Op::NewArray: return require_types(at, Reference, llvm::SmallVector<Type>(at.operand_count, Int));
      case Op::ArrayLoad: return require_types(at, at.type, {Reference, Int});
      case Op::ArrayLength:
      case Op::InstanceOf: return require_types(at, Int, {Reference});
      case Op::CheckCast: return require_types(at, Reference, {Reference});
      case Op::GetField: return require_types(at, type_of(at.member->descriptor), {Reference});
      case Op::PutField: return require_types(at, Void, {Reference, type_of(at.member->descriptor)});
      case Op::GetStatic: return require_types(at, type_of(at.member->descriptor), {});
      case Op::PutStatic: return require_types(at, Void, {type_of(at.member->descriptor)});
      case Op::Invoke:
        return require_call(at, at.member->descriptor, at.opcode != classfile::opcode::invokestatic);
      case Op::InvokeDynamic: return require_call(at, at.dynamic->descriptor, false);
      case Op::Switch: return require_types(at, Void, {Int});
      case Op::Return: return require_types(at, Void, llvm::ArrayRef(&result, result == Void ? 0 : 1));
      case Op::MonitorEnter:
      case Op::MonitorExit:
      case Op::Throw: return require_types(at, Void, {Reference});
      default: return;
    }
  }

  const Function& function_;
  BlockId block_ = {};
  IdVector<ValueId, bool> used_;
  std::vector<std::size_t> dominator_;
  std::string fault_;
};

}  // namespace

llvm::Error verify(const Function& function) { return Verifier(function).run(); }

}  // namespace jescape::ir
