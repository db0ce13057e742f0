#include "analysis/analysis.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "analysis/classes/member_uses.h"
#include "analysis/environment.h"
#include "analysis/schedule/scheduler.h"
#include "analysis/stacks/stack_verdicts.h"
#include "analysis/verdicts/captors.h"
#include "analysis/verdicts/graphviz.h"
#include "analysis/verdicts/second_look.h"
#include "analysis/verdicts/verifier.h"
#include "classfile/files/catalog.h"
#include "classfile/names.h"
#include "support/error.h"

namespace jescape::analysis {
namespace {

/// The class files of so many methods are done with, and would only crowd the memory.
constexpr std::size_t methods_per_release = 16384;

bool by_name(const Method* left, const Method* right) { return classfile::name_less(*left, *right); }

/// Most methods neither allocate, lock, nor get an object from a call, and need no graph.
bool may_have_results(const ir::Function& function, classfile::Program& program) {
  return !function.unreachable_allocations.empty() ||
         llvm::any_of(function.instructions, [&](const ir::Instruction& instruction) {
           switch (instruction.op) {
             case ir::Op::New:
             case ir::Op::NewArray:
             case ir::Op::InvokeDynamic:
             case ir::Op::MonitorEnter: return true;
             case ir::Op::Invoke: {
               if (instruction.type == ir::Type::Reference) return true;
               const Method* callee = program.resolve_method(*instruction.member);
               return callee && callee->is_synchronized();
             }
             default: return false;
           }
         });
}

}  // namespace

struct Analysis::State {
  State(ir::Functions& functions, classfile::World world) : environment(functions, world) {}

  std::vector<MethodVerdicts> judge_all(llvm::ArrayRef<const Method*> methods, const Progress& progress) {
    std::vector<MethodVerdicts> verdicts(methods.size());
    std::atomic<std::size_t> started = 0;
    const auto question_at = [&](std::size_t index) {
      if (progress && index % 256 == 0) progress(started.fetch_add(256), methods.size());
      if ((index + 1) % methods_per_release == 0) environment.program.catalog().release_pages();
      const Method* method = verdicts[index].method = methods[index];
      const ir::Function* function = environment.functions.of(*method);
      return Question{function && may_have_results(*function, environment.program) ? method : nullptr};
    };
    const auto use = [&](std::size_t index, const Solution& solution) { verdicts[index] = judge(solution); };
    solve_all(environment, *summaries, methods.size(), question_at, use);
    if (progress) progress(methods.size(), methods.size());
    return verdicts;
  }

  Environment environment;
  std::unique_ptr<SummaryTable> summaries = std::make_unique<SummaryTable>();
};

Analysis::Analysis(ir::Functions& functions, classfile::World world)
    : state_(std::make_unique<State>(functions, world)) {}

Analysis::~Analysis() = default;

ir::Functions& Analysis::functions() const { return state_->environment.functions; }
classfile::Hierarchy& Analysis::hierarchy() const { return state_->environment.hierarchy; }
ClassFlow& Analysis::class_flow() const { return state_->environment.class_flow; }

llvm::Expected<std::vector<MethodResult>> Analysis::scan(llvm::ArrayRef<const Method*> methods,
                                                         const Progress& progress, Captors captors) {
  std::vector<MethodVerdicts> verdicts = state_->judge_all(methods, progress);
  take_second_look(state_->environment, *state_->summaries, verdicts);
  if (captors == Captors::Find) find_captors(state_->environment, verdicts);
  std::vector<MethodResult> results;
  results.reserve(verdicts.size());
  for (const MethodVerdicts& method : verdicts) {
    if (method.method->owner->origin == classfile::Origin::Input && !functions().of(*method.method)) {
      if (llvm::Error error = functions().check(*method.method)) return error;
    }
    results.push_back({method.method, method.sites, method.locks});
  }
  return results;
}

void Analysis::forget_summaries() { state_->summaries = std::make_unique<SummaryTable>(); }

std::vector<const Method*> Analysis::callers_of(llvm::ArrayRef<const Method*> methods, unsigned levels) {
  llvm::SetVector<const Method*> reached(methods.begin(), methods.end());
  const std::size_t given = reached.size();
  for (std::size_t level = 0, next = 0; level < levels && next < reached.size(); ++level) {
    const auto callees = reached.getArrayRef().drop_front(std::exchange(next, reached.size()));
    for (const Method* caller : callers_in_input(functions(), callees)) reached.insert(caller);
  }
  std::vector<const Method*> callers = reached.getArrayRef().drop_front(given).vec();
  llvm::sort(callers, by_name);
  return callers;
}

std::vector<std::optional<StackVerdict>> Analysis::judge_stacks(llvm::ArrayRef<Sighting> sightings,
                                                                Scrutiny scrutiny) {
  return judge_sightings(state_->environment, *state_->summaries, sightings, scrutiny);
}

llvm::Error Analysis::verify(llvm::ArrayRef<const Method*> methods) {
  std::vector<std::string> faults(methods.size());
  const auto check = [&](std::size_t index, const Solution& solution) {
    llvm::Error error = verify_graph(solution);
    for (const Instance& instance : llvm::drop_begin(solution.instances)) {
      // One model serves several signatures, and may read an argument that this one lacks.
      if (state_->environment.models.of(*instance.body->method, {.zero = UINT16_MAX}) != instance.body)
        error = llvm::joinErrors(std::move(error), verify_summary(*instance.body));
    }
    for (const Site& site : judge(solution).sites)
      error = llvm::joinErrors(std::move(error), verify_site(site));
    faults[index] = llvm::toString(std::move(error));
  };
  const auto question_at = [&](std::size_t index) {
    return Question{functions().of(*methods[index]) ? methods[index] : nullptr};
  };
  solve_all(state_->environment, *state_->summaries, methods.size(), question_at, check);
  std::erase(faults, "");
  return faults.empty() ? llvm::Error::success() : make_error(llvm::join(faults, "\n"));
}

void Analysis::write_graph(const Method& method, llvm::raw_ostream& out) {
  solve_all(
      state_->environment, *state_->summaries, 1,
      [&](std::size_t) { return Question{functions().of(method) ? &method : nullptr}; },
      [&](std::size_t, const Solution& solution) { write_graphviz(solution, out); });
}

std::vector<const Method*> methods_of(llvm::ArrayRef<const Class*> classes) {
  const auto has_code = [](const Method& method) { return !method.bytecode.empty(); };
  std::vector<std::size_t> starts = {0};
  for (const Class* type : classes) starts.push_back(starts.back() + llvm::count_if(type->methods, has_code));
  std::vector<const Method*> methods(starts.back());
  parallel_for(classes.size(), [&](std::size_t index) {
    const auto with_code = llvm::make_filter_range(classes[index]->methods, has_code);
    const auto first = methods.begin() + starts[index];
    std::sort(first, llvm::copy(llvm::make_pointer_range(with_code), first), by_name);
  });
  return methods;
}

}  // namespace jescape::analysis
