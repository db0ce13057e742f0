#include "analysis/paths/conditions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/xxhash.h>

#include "analysis/environment.h"

namespace jescape::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_values = 32;
/// The first bits are those of the parameters.
constexpr unsigned name_bits = 64 - Constants::capacity;

std::uint64_t bit_for(llvm::StringRef name) {
  return std::uint64_t{1} << (Constants::capacity + llvm::xxh3_64bits(name) % name_bits);
}

/// Walks back from some values to what they are computed from.
class Slice {
 public:
  Slice(const Solution& solution, NodeId node)
      : solution_(solution), function_(*solution.body().function), node_(node) {}

  Condition run(llvm::ArrayRef<ir::ValueId> values) {
    for (const ir::ValueId value : values) uses_.insert({value, nullptr});
    for (std::size_t next = 0; next < std::min(uses_.size(), max_values); ++next)
      visit(uses_[next].first, uses_[next].second);
    found_.is_settled |= uses_.size() > max_values;
    return found_;
  }

 private:
  /// `reader` is the field or method of the value that is read, which tells conditions on one object apart.
  void visit(ir::ValueId value, const classfile::MemberRef* reader) {
    const ir::Instruction& instruction = function_[value];
    const auto operands = function_.operands(instruction);
    found_.is_settled |= is_own(value);
    switch (instruction.op) {
      case Op::Parameter:
        if (instruction.number >= Constants::capacity) break;
        found_.parameters |= 1U << instruction.number;
        found_.inputs |= reader ? bit_for(reader->name) : std::uint64_t{1} << instruction.number;
        return;
      case Op::GetStatic:
        if (is_variable(*instruction.member, reader != nullptr))
          found_.inputs |= bit_for(instruction.member->name);
        return;
      case Op::Invoke:
        if (returns_constant(*instruction.member)) break;
        if (operands.empty()) found_.inputs |= bit_for(instruction.member->name);
        [[fallthrough]];
      case Op::GetField:
        for (const ir::ValueId operand : operands) {
          const bool is_object = function_[operand].type == ir::Type::Reference;
          uses_.insert({operand, is_object ? instruction.member : nullptr});
        }
        return;
      case Op::New:
      case Op::NewArray:
      case Op::InvokeDynamic:
      case Op::Caught: break;
      default:
        for (const ir::ValueId operand : operands) uses_.insert({operand, reader});
        return;
    }
    found_.is_settled = true;
  }

  /// It may be the object in question, or one whose fields the method has filled.
  bool is_own(ir::ValueId value) const {
    const Graph& graph = solution_.graph;
    return llvm::any_of(graph.nodes_of(solution_.var_of(value)), [&](NodeId id) {
      return id == node_ ||
             (graph[id].kind == Node::Kind::Fresh && !solution_.environment.types.is_leaf(*graph[id].type));
    });
  }

  /// A final reference is a constant, though what it leads to may change.
  bool is_variable(const classfile::MemberRef& ref, bool is_read_from) const {
    const Field* field = solution_.environment.program.resolve_field(ref);
    return field && !field->has(classfile::access::enum_) &&
           (!field->is_final() || !field->is_reference() || is_read_from);
  }

  /// Its code is one instruction and a return.
  bool returns_constant(const classfile::MemberRef& ref) const {
    const Method* method = solution_.environment.program.resolve_method(ref);
    return method && method->bytecode.size() == 2;
  }

  const Solution& solution_;
  const ir::Function& function_;
  const NodeId node_;
  llvm::SmallSetVector<std::pair<ir::ValueId, const classfile::MemberRef*>, 16> uses_;
  Condition found_;
};

}  // namespace

Condition condition_on(const Solution& solution, llvm::ArrayRef<ir::ValueId> values, NodeId node) {
  return Slice(solution, node).run(values);
}

}  // namespace jescape::analysis
