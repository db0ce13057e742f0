#include "gate/recording/capture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include "classfile/names.h"
#include "gate/recording/class_recorder.h"
#include "gate/recording/coverage.h"
#include "gate/recording/marks.h"

namespace jescape::gate {

namespace {

using alloc_model::C2Rules;

bool is_in_scope(const classfile::Method& method, const Scope& scope) {
  return !is_compiler_plumbing(method) &&
         (!scope.only_promises || is_marked_no_allocation(method) || !no_escape_marks(method).empty());
}

/// Lambdas and anonymous classes are matched by their forecasts too, and promises and strict rules report
/// both.
bool always_needs_forecast(const classfile::Method& method, const Policy& policy) {
  return !policy.no_new_allocation.empty() || is_numbered(method.name) || is_numbered(method.owner->name) ||
         is_marked_no_allocation(method);
}

std::vector<alloc_model::MethodForecast> forecast(analysis::Analysis& analysis, const C2Rules& rules,
                                                  llvm::ArrayRef<const classfile::Method*> methods,
                                                  const Scope& scope, const Progress& progress) {
  std::vector<const classfile::Method*> asked = methods;
  if (scope.needs_forecast)
    llvm::erase_if(asked, [&](const auto* method) { return !scope.needs_forecast(*method); });
  auto answers = alloc_model::Forecaster(analysis, rules).forecast(asked, progress);
  std::vector<alloc_model::MethodForecast> forecasts(methods.size());
  for (std::size_t index = 0, next = 0; index < methods.size(); ++index) {
    forecasts[index].allocates = alloc_model::Allocates::Depends;
    if (next < asked.size() && asked[next] == methods[index]) forecasts[index] = std::move(answers[next++]);
  }
  return forecasts;
}

/// A numbered class is at home where the first class by name makes it.
void settle(std::vector<ClassRecord>& classes, std::vector<Creation>& creations) {
  for (Creation& creation : creations) {
    const auto found = std::ranges::lower_bound(classes, creation.class_name, {}, &ClassRecord::name);
    if (found == classes.end() || found->name != creation.class_name) continue;
    if (!found->nest || !found->nest->home_class.empty()) continue;
    creation.nest.traits = found->nest->traits;
    found->nest = std::move(creation.nest);
  }
}

}  // namespace

Scope scope_of_head(const Policy& policy) {
  return {.needs_forecast = [&policy](const classfile::Method& method) {
    return always_needs_forecast(method, policy) ||
           !(method.is_constructor() || method.is_class_initializer());
  }};
}

Scope scope_of_base(const Policy& policy, const Snapshot& head) {
  // A method matches only one of its name, and nothing comes of one that `depends` in the head.
  auto decided = std::make_shared<llvm::StringSet<>>();
  for (const ClassRecord& type : head.classes) {
    for (const MethodRecord& method : type.methods) {
      if (method.allocates != alloc_model::Allocates::Depends || method.promises_no_allocation) {
        decided->insert(type.name + "#" + method.name);
      }
    }
  }
  return {.needs_forecast = [&policy, decided](const classfile::Method& method) {
    return always_needs_forecast(method, policy) || decided->contains(classfile::qualified_name(method));
  }};
}

Conditions conditions_of(analysis::Analysis& analysis, const C2Rules& rules, llvm::StringRef version) {
  const classfile::JdkInfo& jdk = analysis.functions().program().jdk();
  return {.analysis = version.str(),
          .jdk_feature = jdk.feature,
          .jdk_version = jdk.version.empty() ? std::to_string(jdk.feature) : jdk.version,
          .closed_world = analysis.hierarchy().world() == classfile::World::Closed,
          .jvm = rules.unusual_flags()};
}

llvm::Expected<Snapshot> take_snapshot(analysis::Analysis& analysis, const C2Rules& rules,
                                       llvm::StringRef version, const Scope& scope,
                                       const Progress& progress) {
  classfile::Program& program = analysis.functions().program();
  auto classes = program.load_inputs(program.input_names());
  if (!classes) return classes.takeError();
  if (auto error = check_input(program, *classes, scope.only_promises)) return error;
  std::vector<const classfile::Method*> methods;
  std::vector<std::size_t> starts = {0};
  for (const classfile::Class* type : *classes) {
    for (const classfile::Method* method : analysis::methods_of(type)) {
      if (is_in_scope(*method, scope)) methods.push_back(method);
    }
    starts.push_back(methods.size());
  }
  auto results = analysis.scan(methods, progress);
  if (!results) return results.takeError();

  Snapshot snapshot;
  snapshot.conditions = conditions_of(analysis, rules, version);
  snapshot.live = &analysis.functions();
  record_unread(program, *classes, snapshot);
  snapshot.live_forecasts = forecast(analysis, rules, methods, scope, progress);
  std::vector<RecordedClass> recorded(classes->size());
  parallel_for(recorded.size(), [&](std::size_t index) {
    const std::size_t count = starts[index + 1] - starts[index];
    recorded[index] =
        record_class(*(*classes)[index], llvm::ArrayRef(*results).slice(starts[index], count),
                     llvm::ArrayRef(snapshot.live_forecasts).slice(starts[index], count), *snapshot.live);
  });

  std::ranges::stable_sort(recorded, {},
                           [](const RecordedClass& type) { return std::tie(type.record.name); });
  for (RecordedClass& type : recorded) {
    if (!type.record.methods.empty()) snapshot.classes.push_back(std::move(type.record));
    snapshot.live_promise_count += type.promise_count;
    llvm::append_range(snapshot.live_warnings, type.warnings);
  }
  for (RecordedClass& type : recorded) settle(snapshot.classes, type.creations);
  return snapshot;
}

}  // namespace jescape::gate
