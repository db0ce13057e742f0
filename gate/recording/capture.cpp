#include "gate/recording/capture.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/files/catalog.h"
#include "gate/recording/class_recorder.h"
#include "gate/recording/coverage.h"
#include "gate/recording/exemptions.h"
#include "gate/recording/marks.h"

namespace jescape::gate {

namespace {

using alloc_model::C2Rules;

bool is_in_scope(const classfile::Method& method, Scope scope) {
  return !is_compiler_plumbing(method) && (scope != Scope::Promises || has_promise(method));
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

bool has_promise(const classfile::Method& method) {
  return is_marked_no_allocation(method) || !no_escape_marks(method).empty();
}

Conditions conditions_of(analysis::Analysis& analysis, const C2Rules& rules, llvm::StringRef version) {
  const classfile::JdkInfo& jdk = analysis.functions().program().jdk();
  return {.analysis = version.str(),
          .jdk_feature = jdk.feature,
          .jdk_version = jdk.version.empty() ? std::to_string(jdk.feature) : jdk.version,
          .closed_world = analysis.hierarchy().world() == classfile::World::Closed,
          .jvm = rules.unusual_flags()};
}

std::vector<const classfile::Method*> methods_in_scope(llvm::ArrayRef<const classfile::Class*> classes,
                                                       Scope scope) {
  std::vector<const classfile::Method*> methods = analysis::methods_of(classes);
  llvm::erase_if(methods, [&](const classfile::Method* method) { return !is_in_scope(*method, scope); });
  return methods;
}

void release_files_behind(std::size_t index, const Snapshot& snapshot) {
  constexpr std::size_t classes_per_release = 4096;
  if ((index + 1) % classes_per_release == 0) snapshot.live->program().catalog().release_pages();
}

Snapshot take_snapshot(ir::Functions& functions, alloc_model::Forecaster& forecaster,
                       llvm::ArrayRef<const classfile::Class*> classes,
                       llvm::ArrayRef<analysis::MethodResult> results,
                       std::vector<alloc_model::MethodForecast> forecasts,
                       llvm::ArrayRef<alloc_model::MethodFates> fates) {
  std::vector<std::size_t> starts = {0};
  for (const classfile::Class* type : classes) {
    const auto is_own = [&](const analysis::MethodResult& result) { return result.method->owner == type; };
    starts.push_back(starts.back() + results.drop_front(starts.back()).take_while(is_own).size());
  }
  Snapshot snapshot;
  snapshot.live = &functions;
  snapshot.live_is_analysed = true;
  record_unread(functions.program(), classes, snapshot);
  snapshot.live_forecasts = std::move(forecasts);
  apply_exemptions(snapshot.live_forecasts, functions, forecaster);
  std::vector<RecordedClass> recorded(classes.size());
  parallel_for(recorded.size(), [&](std::size_t index) {
    release_files_behind(index, snapshot);
    const std::size_t count = starts[index + 1] - starts[index];
    const auto part = [&](const auto& all) { return llvm::ArrayRef(all).slice(starts[index], count); };
    recorded[index] =
        record_class(*classes[index], {part(results), part(snapshot.live_forecasts), part(fates)}, functions);
  });

  std::ranges::stable_sort(recorded, {},
                           [](const RecordedClass& type) { return std::tie(type.record.name); });
  snapshot.classes.reserve(recorded.size());  // Growing would copy every record, as their moves may throw.
  for (RecordedClass& type : recorded) {
    if (!type.record.methods.empty()) snapshot.classes.push_back(std::move(type.record));
    snapshot.live_promise_count += type.promise_count;
    llvm::append_range(snapshot.live_warnings, type.warnings);
  }
  for (RecordedClass& type : recorded) settle(snapshot.classes, type.creations);
  return snapshot;
}

}  // namespace jescape::gate
