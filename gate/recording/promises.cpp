#include "gate/recording/promises.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "classfile/opcodes.h"
#include "gate/recording/marks.h"
#include "ir/functions.h"

namespace jescape::gate {

namespace {

using analysis::Site;
using analysis::SiteKind;
using ir::Op;
using ir::ValueId;

/// How many calls deep a method is searched for `return this`.
constexpr unsigned max_depth = 4;

/// Follows values back to where they come from, through phis, casts and calls that hand back an argument.
class Origins {
 public:
  explicit Origins(ir::Functions& functions) : functions_(functions) {}

  llvm::SmallVector<ValueId, 4> of(const ir::Function& function, ValueId value, unsigned depth = 0) {
    llvm::SmallVector<ValueId, 4> origins;
    llvm::SmallSetVector<ValueId, 8> reached;
    reached.insert(value);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const ValueId current = reached[next];
      const auto operands = function.operands(current);
      const Op op = function[current].op;
      if (op == Op::Phi || op == Op::CheckCast) {
        reached.insert(operands.begin(), operands.end());
      } else if (const auto index = returned_argument(function[current], depth);
                 index && *index < operands.size()) {
        reached.insert(operands[*index]);
      } else if (op != Op::Null && op != Op::Undefined) {
        origins.push_back(current);
      }
    }
    return origins;
  }

 private:
  /// The one method that the call can run, if that is plain from its declaration.
  const classfile::Method* sole_target(const ir::Instruction& call) const {
    if (call.op != Op::Invoke) return nullptr;
    const classfile::Method* callee = functions_.program().resolve_method(*call.member);
    const bool is_bound = call.opcode == classfile::opcode::invokestatic ||
                          call.opcode == classfile::opcode::invokespecial ||
                          functions_.program().owner_of(*call.member).is_final();
    return callee && (is_bound || callee->is_final() || callee->is_private()) ? callee : nullptr;
  }

  std::optional<std::uint32_t> returned_argument(const ir::Instruction& call, unsigned depth) {
    const classfile::Method* callee = depth < max_depth ? sole_target(call) : nullptr;
    const ir::Function* function = callee ? functions_.of(*callee) : nullptr;
    if (!function) return std::nullopt;
    if (const auto known = returned_.find({callee, depth}); known != returned_.end()) return known->second;
    llvm::SmallSetVector<ValueId, 2> results;
    for (const ir::Instruction& instruction : function->instructions) {
      if (instruction.op != Op::Return || instruction.operand_count == 0) continue;
      for (const ValueId origin : of(*function, function->operands(instruction)[0], depth + 1))
        results.insert(origin);
    }
    const bool is_parameter = results.size() == 1 && index_of(results[0]) < function->parameter_count;
    return returned_[{callee, depth}] = is_parameter ? std::optional(index_of(results[0])) : std::nullopt;
  }

  ir::Functions& functions_;
  llvm::DenseMap<std::pair<const classfile::Method*, unsigned>, std::optional<std::uint32_t>> returned_;
};

std::string declared_type(const ir::Function& function, const ir::Instruction& value) {
  if (value.op == Op::GetField || value.op == Op::GetStatic)
    return classfile::java_type(value.member->descriptor);
  if (value.op == Op::Invoke) return classfile::java_type(classfile::return_type(value.member->descriptor));
  if (value.op != Op::Parameter) return "java.lang.Object";
  const std::int64_t index = value.number - (function.method->is_static() ? 0 : 1);
  return index < 0 ? classfile::java_name(*function.method->owner)
                   : classfile::java_type(classfile::parameter_types(function.method->descriptor)[index]);
}

class Checker {
 public:
  Checker(const analysis::MethodResult& result, ir::Functions& functions)
      : sites_(result.sites),
        function_(*functions.of(*result.method)),
        stores_(functions.local_stores(*result.method)),
        origins_(functions) {}

  PromiseCheck check(llvm::ArrayRef<Mark> marks) {
    for (const Mark& mark : marks) {
      if (mark.kind == Mark::Kind::Local) check_local(mark);
      if (mark.kind == Mark::Kind::New) check_new(mark);
      done_.has_misplaced |= mark.kind == Mark::Kind::Elsewhere;
    }
    done_.checked = judged_.size();
    std::ranges::stable_sort(done_.broken, {}, [](const BrokenPromise& promise) {
      return std::tie(promise.type, promise.verdict);
    });
    return std::move(done_);
  }

 private:
  llvm::ArrayRef<Site> sites_from(std::uint32_t bci) const {
    return {llvm::partition_point(sites_, [&](const Site& site) { return site.place.bci < bci; }),
            sites_.end()};
  }

  void judge(const Site& site) {
    if (!judged_.insert(site.place.bci).second || site.verdict == analysis::Verdict::NoEscape) return;
    done_.broken.push_back({classfile::java_name(*site.type), site.verdict, site.place, &site});
  }

  /// javac gives the offset at which an array's lengths start to be computed.
  void check_new(const Mark& mark) {
    for (const Site& site : sites_from(mark.begin)) {
      if (site.kind == SiteKind::Array ||
          (site.kind == SiteKind::New && !mark.is_array && site.place.bci == mark.begin)) {
        return judge(site);
      }
    }
    done_.has_misplaced = true;
  }

  void check_local(const Mark& mark) {
    // Its stores are not known, so nothing shows that the promise holds.
    if (function_.is_outline)
      done_.broken.push_back({"java.lang.Object", std::nullopt, {function_.method, mark.begin}, nullptr});
    for (const ir::LocalStore& store : stores_) {
      // A variable's range starts after the store that gives it its first value.
      if (store.slot != mark.slot || store.next_bci < mark.begin || store.bci >= mark.end) continue;
      for (const ValueId origin : origins_.of(function_, store.value))
        check_origin(function_[origin], store.bci);
    }
  }

  void check_origin(const ir::Instruction& origin, std::uint32_t store_bci) {
    const auto later = sites_from(origin.bci);
    if (origin.may_allocate() && !later.empty() && later.front().place.bci == origin.bci)
      return judge(later.front());
    // A literal, or a lambda that captures nothing, is never allocated.
    const bool is_constant =
        origin.op == Op::Constant || (origin.op == Op::InvokeDynamic && origin.operand_count == 0);
    if (is_constant || !judged_.insert(store_bci).second) return;
    done_.broken.push_back(
        {declared_type(function_, origin), std::nullopt, {function_.method, store_bci}, nullptr});
  }

  llvm::ArrayRef<Site> sites_;
  const ir::Function& function_;
  std::vector<ir::LocalStore> stores_;
  Origins origins_;
  llvm::SmallDenseSet<std::uint32_t, 4> judged_;
  PromiseCheck done_;
};

}  // namespace

PromiseCheck check_no_escape(const analysis::MethodResult& result, ir::Functions& functions) {
  const std::vector<Mark> marks = no_escape_marks(*result.method);
  return marks.empty() ? PromiseCheck{} : Checker(result, functions).check(marks);
}

}  // namespace jescape::gate
