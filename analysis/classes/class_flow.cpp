// Each question is a search backwards through SSA, from a field or parameter to the allocations
// that feed it. It gives up at the first source that it cannot see, and uses no other answer, so
// that what it finds within its budget does not depend on what was asked before.
#include "analysis/classes/class_flow.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/body/jdk_facts.h"
#include "analysis/body/types.h"
#include "analysis/classes/feeds.h"
#include "analysis/classes/injection.h"
#include "analysis/classes/tables.h"
#include "classfile/descriptor.h"
#include "ir/linker.h"

namespace jescape::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_classes = 12;
constexpr std::size_t max_values = 300;
constexpr std::size_t max_callees = 4;
constexpr unsigned max_call_depth = 4;

class Search {
 public:
  Search(ir::Functions& functions, classfile::Hierarchy& hierarchy, Feeds& feeds)
      : functions_(functions), program_(functions.program()), hierarchy_(hierarchy), feeds_(feeds) {}

  // These four answer false where the search has to give up.

  bool follow_field(const Field& field) {
    if (!members_.insert({&field, 0}).second) return true;
    may_be_injected_ |= may_be_injected(field);
    is_serialized_ |= is_serialized(field, program_);
    const llvm::ArrayRef<Feed> stores = feeds_.stores_to(field);
    for (const auto [function, store] : stores) push(*function, function->operands(store).back(), none);
    return !stores.empty();
  }

  bool follow_elements(const Field& table) {
    if (!members_.insert({&table, 1}).second) return true;
    const llvm::ArrayRef<Feed> stores = feeds_.stores_into(table);
    for (const auto [function, store] : stores) push(*function, function->operands(store).back(), none);
    return !stores.empty();
  }

  bool follow_parameter(const Method& method, unsigned index) {
    if (!members_.insert({&method, index}).second) return true;
    if (index == 0 && !method.is_static()) return false;
    may_be_injected_ |= may_be_injected(method);
    const llvm::ArrayRef<Feed> calls = feeds_.calls_of(method);
    for (const auto [function, call] : calls) {
      const auto arguments = function->operands(call);
      const bool is_lambda = (*function)[call].op == Op::InvokeDynamic;
      // A lambda's captures are its first arguments, and a constructor reference adds `this` before them.
      if (index >= arguments.size() || (is_lambda && method.is_constructor())) return false;
      push(*function, arguments[index], none);
    }
    return !calls.empty();
  }

  bool follow_values() {
    // The list grows as it is read.
    for (std::size_t next = 0; next < values_.size();) {
      const auto [function, value, frame] = values_[next++];
      if (!follow_value(*function, value, frame) || values_.size() > max_values ||
          classes_.size() > max_classes) {
        return false;
      }
    }
    // What nothing sets is set by other means.
    return !classes_.empty() &&
           llvm::all_of(clones_, [&](const Method* clone) { return keeps_classes(*clone); });
  }

  ClassSet answer(Arena& arena) {
    auto classes = classes_.takeVector();
    llvm::sort(classes, [](const Class* left, const Class* right) { return left->name < right->name; });
    const auto may_change = [](const Class* type) { return changes_when_serialized(*type); };
    const bool proven = !may_be_injected_ && !(is_serialized_ && llvm::any_of(classes, may_change));
    return {.known = true,
            .proven = proven,
            .only_empty_arrays = proven && only_empty_arrays_,
            .classes = arena.copy(classes)};
  }

 private:
  /// A call whose result is being followed, so that a parameter leads back to its argument.
  struct Frame {
    const ir::Function* caller;
    ir::ValueId call;
    std::uint32_t outer;
    unsigned depth;
  };

  void push(const ir::Function& function, ir::ValueId value, std::uint32_t frame) {
    values_.insert({&function, value, frame});
  }

  bool keeps_classes(const Method& clone) const {
    return llvm::all_of(classes_, [&](const Class* type) {
      if (type->is_array() || !classfile::may_be_instance(*type, *clone.owner)) return true;
      const Method* target = classfile::select_method(*type, clone);
      return target && jdk::clones_own_class(*target);
    });
  }

  bool add(const Class& type, bool is_empty_array = false) {
    classes_.insert(&type);
    only_empty_arrays_ &= is_empty_array;
    return true;
  }

  bool follow_value(const ir::Function& function, ir::ValueId value, std::uint32_t frame) {
    const ir::Instruction& instruction = function[value];
    const auto operands = function.operands(instruction);
    switch (instruction.op) {
      case Op::Null:
      case Op::Undefined: return true;
      case Op::New: return add(*instruction.class_operand);
      case Op::NewArray:
        return add(*instruction.class_operand,
                   function[operands[0]].op == Op::Number && function[operands[0]].number == 0);
      case Op::Constant:
        return instruction.constant->kind == classfile::Constant::Kind::String &&
               add(program_.find(jdk::string_class));
      case Op::CheckCast:
        if (instruction.class_operand->is_final() && !instruction.class_operand->is_array()) {
          return add(*instruction.class_operand);
        }
        [[fallthrough]];
      case Op::Phi:
        for (const ir::ValueId operand : operands) push(function, operand, frame);
        return true;
      case Op::GetField:
      case Op::GetStatic: {
        const Field* field = program_.resolve_field(*instruction.member);
        return field && (add_if_final(field->descriptor) || follow_field(*field));
      }
      case Op::ArrayLoad: {
        const Field* table = table_read_by(program_, function, instruction);
        return table && follow_elements(*table);
      }
      case Op::Parameter: return follow_argument(*function.method, instruction.number, frame);
      case Op::Invoke:
        return add_if_final(classfile::return_type(instruction.member->descriptor)) ||
               follow_result(function, value, frame);
      case Op::InvokeDynamic:
        return instruction.dynamic->kind == classfile::DynamicCall::Kind::Lambda
                   ? add(program_.lambda_class(*instruction.dynamic))
                   : add_if_final(classfile::return_type(instruction.dynamic->descriptor));
      default: return false;
    }
  }

  bool add_if_final(llvm::StringRef descriptor) {
    const Class* type = program_.type_of(descriptor);
    return type && type->is_final() && !type->is_array() && add(*type);
  }

  bool follow_argument(const Method& method, unsigned index, std::uint32_t frame) {
    if (frame != none) {
      const Frame call = frames_[frame];
      push(*call.caller, call.caller->operands(call.call)[index], call.outer);
      return true;
    }
    if (index == 0 && !method.is_static()) return method.owner->is_final() && add(*method.owner);
    return add_if_final(classfile::parameter_types(method.descriptor)[index - !method.is_static()]) ||
           follow_parameter(method, index);
  }

  bool follow_result(const ir::Function& function, ir::ValueId call, std::uint32_t frame) {
    const ir::Instruction& instruction = function[call];
    const unsigned depth = frame == none ? 1 : frames_[frame].depth + 1;
    const auto [kind, method, named] = ir::link(program_, *function.method, instruction);
    if (kind == ir::Link::Kind::Virtual && method->name == "clone" && instruction.operand_count == 1) {
      clones_.push_back(method);
      push(function, function.operands(instruction)[0], frame);
      return true;
    }
    if (kind == ir::Link::Kind::Broken || method->is_native() || depth > max_call_depth) return false;
    llvm::ArrayRef<const Method*> callees = method;
    if (kind == ir::Link::Kind::Virtual) {
      const classfile::Targets& targets = hierarchy_.targets(named, *method);
      if (targets.open || targets.methods.size() > max_callees) return false;
      callees = targets.methods;
    }
    frames_.push_back({&function, call, frame, depth});
    return llvm::all_of(callees, [&](const Method* callee) {
      const ir::Function* code = functions_.of(*callee);
      if (!code || code->is_outline || code->parameter_count != instruction.operand_count) return false;
      for (const ir::Block& block : code->blocks) {
        const ir::Instruction& last = (*code)[block.terminator()];
        if (last.op == Op::Return && last.operand_count == 1)
          push(*code, code->operands(last)[0], frames_.size() - 1);
      }
      return true;
    });
  }

  ir::Functions& functions_;
  classfile::Program& program_;
  classfile::Hierarchy& hierarchy_;
  Feeds& feeds_;
  llvm::SmallDenseSet<std::pair<const classfile::Member*, unsigned>, 8> members_;
  llvm::SmallSetVector<std::tuple<const ir::Function*, ir::ValueId, std::uint32_t>, 16> values_;
  llvm::SmallVector<Frame, 8> frames_;
  /// Calls of `clone` whose result was taken to be of the receiver's class.
  llvm::SmallVector<const Method*, 2> clones_;
  llvm::SmallSetVector<const Class*, 8> classes_;
  bool only_empty_arrays_ = true;
  /// Of some member on the way.
  bool may_be_injected_ = false;
  bool is_serialized_ = false;
};

}  // namespace

struct ClassFlow::State {
  using Slot = std::atomic<const ClassSet*>;

  State(ir::Functions& all_functions, classfile::Hierarchy& types)
      : functions(all_functions), hierarchy(types), feeds(functions, hierarchy, arena) {}

  const ClassSet& answer(Slot& slot, llvm::function_ref<bool(Search&)> start) {
    if (const ClassSet* known = slot.load(std::memory_order_acquire)) return *known;
    Search search(functions, hierarchy, feeds);
    const ClassSet* found =
        start(search) && search.follow_values() ? arena.make<ClassSet>(search.answer(arena)) : &unknown;
    slot.store(found, std::memory_order_release);
    return *found;
  }

  ir::Functions& functions;
  classfile::Hierarchy& hierarchy;
  Arena arena;
  Feeds feeds;
  const ClassSet unknown;
  SideTable<const ClassSet> fields;
  SideTable<const ClassSet> tables;
  /// A slot for each parameter.
  SideTable<Slot> parameters;
};

ClassFlow::ClassFlow(ir::Functions& functions, classfile::Hierarchy& hierarchy)
    : state_(std::make_unique<State>(functions, hierarchy)) {}

ClassFlow::~ClassFlow() = default;

const ClassSet& ClassFlow::of_field(const Field& field) {
  return state_->answer(state_->fields[field.id], [&](Search& search) { return search.follow_field(field); });
}

const ClassSet& ClassFlow::of_elements(const Field& table) {
  const ClassSet& found =
      state_->answer(state_->tables[table.id], [&](Search& search) { return search.follow_elements(table); });
  return found.proven ? found : state_->unknown;
}

const ClassSet& ClassFlow::of_parameter(const Method& method, unsigned index) {
  State::Slot* slots = state_->parameters.get_or_make(method.id, [&] {
    return state_->arena.make_array<State::Slot>(classfile::parameter_types(method.descriptor).size() + 1)
        .data();
  });
  return state_->answer(slots[index], [&](Search& search) { return search.follow_parameter(method, index); });
}

}  // namespace jescape::analysis
