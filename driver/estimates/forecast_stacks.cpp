#include "driver/estimates/forecast_stacks.h"

#include <map>
#include <numeric>

#include "analysis/analysis.h"
#include "driver/advice/idioms.h"
#include "driver/advice/value_uses.h"
#include "driver/estimates/runs.h"
#include "driver/estimates/stack_list.h"
#include "source/sources.h"

namespace jescape::driver {
namespace {

using alloc_model::Allocation;
using alloc_model::CallStack;
using alloc_model::forecasting::Compilation;
using alloc_model::forecasting::OpenCall;
using alloc_model::forecasting::UnknownCall;
using classfile::Method;
using classfile::Place;

/// How many calls of the hot paths are followed: in all, and into one method.
constexpr unsigned most_visits = 2000, most_visits_of_a_method = 8;
constexpr std::size_t most_stacks_of_a_call = 3;
/// The stacks of this many take about 50 MB.
constexpr std::size_t methods_per_batch = 4000;

/// A method that C2 compiles by itself, and that runs under those callers, the innermost first.
struct Visit {
  const Method* method;
  Runs runs = {};
  std::vector<Place> callers = {};
};

bool is_steady(const OpenCall& call) { return call.doubt.certainty != alloc_model::Certainty::Guarded; }
bool is_in_pattern(Place frame) { return frame.method->owner->name == "java/util/regex/Pattern"; }

template <typename Use>
void for_each_callee(const Compilation& compilation, Use use) {
  for (const OpenCall& call : compilation.calls) {
    if (!is_steady(call)) continue;
    for (const Method* target : call.targets()) use(call, *target);
  }
}

class Estimator {
 public:
  Estimator(analysis::Analysis& analysis, alloc_model::Forecaster& forecaster)
      : functions_(analysis.functions()),
        forecaster_(forecaster),
        odds_(functions_),
        input_calls_(functions_) {}

  /// Each way down the input's calls is a visit of its own, unless it comes round to a method again.
  std::vector<Visit> walk_down(llvm::ArrayRef<const Method*> entries) {
    follows_input_ = true;
    in_use_ = find_classes_in_use(entries, functions_, input_calls_);
    for (const Method* entry : entries) pending_.emplace(1, Visit{entry});
    std::vector<Visit> visits;
    llvm::DenseMap<const Method*, unsigned> counts;
    while (!pending_.empty() && visits.size() < entries.size() + most_visits) {
      Visit visit = std::move(pending_.extract(pending_.begin()).mapped());
      if (++counts[visit.method] > most_visits_of_a_method) continue;
      queue_callees(visit);
      visits.push_back(std::move(visit));
    }
    return visits;
  }

  alloc_model::Stacks stacks_of(llvm::ArrayRef<Visit> visits) {
    std::vector<alloc_model::MethodForecast> judged(visits.size());
    parallel_for(visits.size(), [&](std::size_t index) {
      const Compilation& compilation = forecaster_.compilation_of(*visits[index].method);
      llvm::copy_if(compilation.forecast.allocations, std::back_inserter(judged[index].allocations),
                    std::mem_fn(&Allocation::costs_heap));
    });
    forecaster_.judge(judged);
    std::vector<std::vector<Weighed>> weighed(visits.size());
    parallel_for(visits.size(), [&](std::size_t index) {
      weighed[index] = weigh(visits[index], judged[index].allocations);
    });
    StackList list(std::transform_reduce(weighed.begin(), weighed.end(), std::size_t{0}, std::plus(),
                                         std::ranges::size));
    for (const auto [visit, allocations] : llvm::zip_equal(visits, weighed)) {
      for (const auto& [allocation, bytes] : allocations) list.add(allocation, bytes, visit.callers);
    }
    return std::move(list).take();
  }

 private:
  struct Weighed {
    Allocation allocation;
    double bytes;
  };

  bool is_followed(const Method& callee) const { return follows_input_ && is_in_input(&callee); }

  RunGuesser guesser_for(const Compilation& compilation) {
    return {odds_, in_use_, compilation.forecast.allocations, compilation.calls};
  }

  /// The forecast stops at an interface of the JDK. If it is one for others to implement, as those of JDBC
  /// are, the input's own methods stand for it.
  analysis::InputCalls::Methods own_targets_of(const UnknownCall& call) {
    analysis::InputCalls::Methods targets;
    const Place place = call.doubt.place;
    if (!call.is_call || call.is_guarded || !is_in_input(place.method)) return targets;
    const ir::Instruction* at = ValueUses(*functions_.of(*place.method)).action_at(place.bci);
    if (at && at->op == ir::Op::Invoke && !at->member->owner.starts_with("java/util/") &&
        !at->member->owner.starts_with("java/lang/"))
      input_calls_.add_callees(*at, targets);
    llvm::erase_if(targets,
                   [](const Method* target) { return target->is_abstract() || target->is_native(); });
    return targets;
  }

  void queue_callees(const Visit& visit) {
    const Compilation& compilation = forecaster_.compilation_of(*visit.method);
    RunGuesser guesser = guesser_for(compilation);
    const auto queue = [&](const Method& callee, const CallStack& stack, Runs runs) {
      Visit next = {&callee, visit.runs * runs, stack.frames()};
      llvm::append_range(next.callers, visit.callers);
      const double times = next.runs.times();
      if (times > 0 && llvm::none_of(next.callers, [&](Place caller) { return caller.method == &callee; }))
        pending_.emplace(times, std::move(next));
    };
    for_each_callee(compilation, [&](const OpenCall& call, const Method& callee) {
      if (is_followed(callee)) queue(callee, call.stack, guesser.of(call, callee));
    });
    llvm::DenseSet<std::pair<const Method*, std::uint32_t>> seen;
    for (const UnknownCall& call : compilation.unknown_calls) {
      if (!seen.insert({call.doubt.place.method, call.doubt.place.bci}).second) continue;
      const CallStack stack(call.doubt.place, call.callers);
      const analysis::InputCalls::Methods targets = own_targets_of(call);
      for (const Method* target : targets) queue(*target, stack, guesser.of(stack, *target, targets));
    }
  }

  std::vector<Weighed> weigh(const Visit& visit, llvm::ArrayRef<Allocation> own) {
    const Compilation& compilation = forecaster_.compilation_of(*visit.method);
    RunGuesser guesser = guesser_for(compilation);
    std::vector<Weighed> weighed;
    for (const Allocation& allocation : own) {
      if (!is_regex_of_plain_split(allocation.stack))
        weighed.push_back({allocation, bytes_of(allocation, visit.runs * guesser.of(allocation))});
    }
    for (const OpenCall& call : compilation.calls) {
      if (is_steady(call)) add_call(call, guesser, visit, weighed);
    }
    return weighed;
  }

  /// The heaviest few of its objects stand for all, or a large input would have millions of stacks.
  void add_call(const OpenCall& call, RunGuesser& guesser, const Visit& visit,
                std::vector<Weighed>& weighed) {
    struct Part {
      const Method* callee;
      const Allocation* allocation;
      double bytes;
    };
    llvm::SmallVector<Part, most_stacks_of_a_call + 1> listed;
    double total = 0;
    for (const Method* callee : call.targets()) {
      const llvm::ArrayRef<Guess> guesses =
          is_followed(*callee) ? llvm::ArrayRef<Guess>() : guesses_for(*callee);
      if (guesses.empty()) continue;
      const Runs calls = visit.runs * guesser.of(call, *callee);
      for (const auto& [allocation, runs, is_of_regex] : guesses) {
        if (is_of_regex && is_regex_of_plain_split(allocation->stack.under(call.stack))) continue;
        const double bytes = bytes_of(*allocation, calls * runs);
        total += bytes;
        listed.insert(std::ranges::upper_bound(listed, bytes, std::greater(), &Part::bytes),
                      {callee, allocation, bytes});
        if (listed.size() > most_stacks_of_a_call) listed.pop_back();
      }
    }
    if (total == 0) return;
    const double scale =
        total / std::accumulate(listed.begin(), listed.end(), 0.0,
                                [](double sum, const Part& part) { return sum + part.bytes; });
    for (const Part& part : listed) {
      Allocation allocation = *part.allocation;
      call.adopt(allocation, *part.callee);
      allocation.stack = allocation.stack.under(call.stack);
      weighed.push_back({std::move(allocation), scale * part.bytes});
    }
  }

  struct Guess {
    const Allocation* allocation;
    Runs runs;
    bool is_of_regex;
  };

  /// For one call of it, with its own callees.
  llvm::ArrayRef<Guess> guesses_for(const Method& method) {
    return *guesses_.get_or_make(method.id, [&] {
      const alloc_model::MethodForecast& forecast = forecaster_.with_callees(method);
      RunGuesser guesser(odds_, in_use_, forecast.allocations, {});
      llvm::SmallVector<Guess, 32> guesses;
      for (const Allocation& allocation : forecast.known_allocations())
        guesses.push_back(
            {&allocation, guesser.of(allocation), llvm::any_of(allocation.stack.frames(), is_in_pattern)});
      return arena_.make<llvm::ArrayRef<Guess>>(arena_.copy(guesses));
    });
  }

  /// The forecast does not read the text of the pattern.
  bool is_regex_of_plain_split(const CallStack& stack) {
    const std::vector<Place> frames = stack.frames();
    const auto from_caller = llvm::ArrayRef(frames).drop_until(is_in_pattern).drop_while([](Place frame) {
      return classfile::is_jdk(*frame.method->owner);
    });
    return !from_caller.empty() && splits_without_regex(from_caller.front(), functions_);
  }

  ir::Functions& functions_;
  alloc_model::Forecaster& forecaster_;
  BlockOdds odds_;
  analysis::InputCalls input_calls_;
  /// Else each callee counts with its own forecast.
  bool follows_input_ = false;
  ClassesInUse in_use_;
  std::multimap<double, Visit, std::greater<>> pending_;
  Arena arena_;
  SideTable<const llvm::ArrayRef<Guess>> guesses_;
};

}  // namespace

void estimate_each_method(llvm::ArrayRef<const Method*> methods, analysis::Analysis& analysis,
                          alloc_model::Forecaster& forecaster,
                          llvm::function_ref<void(const alloc_model::Stacks&)> use) {
  std::map<std::string, std::vector<const Method*>> by_file;
  for (const Method* method : methods) by_file[source::expected_path(*method->owner)].push_back(method);
  Estimator estimator(analysis, forecaster);
  std::vector<Visit> visits;
  for (const auto& [path, of_file] : by_file) {
    for (const Method* method : of_file) visits.push_back({method});
    if (visits.size() >= methods_per_batch) use(estimator.stacks_of(std::exchange(visits, {})));
  }
  use(estimator.stacks_of(visits));
}

alloc_model::Stacks estimate_hot_paths(llvm::ArrayRef<const Method*> entries, analysis::Analysis& analysis,
                                       alloc_model::Forecaster& forecaster) {
  Estimator estimator(analysis, forecaster);
  return estimator.stacks_of(estimator.walk_down(entries));
}

}  // namespace jescape::driver
