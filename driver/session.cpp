#include "driver/session.h"

#include <llvm/ADT/STLExtras.h>

#include "driver/projects/project_layout.h"
#include "source/labels.h"
#include "support/error.h"
#include "support/text.h"

namespace jescape::driver {

llvm::Expected<Settings> expand_projects(const Settings& settings) {
  Settings expanded = settings;
  expanded.inputs.clear();
  for (const std::string& input : settings.inputs) {
    if (!is_project_root(input)) {
      expanded.inputs.push_back(input);
      continue;
    }
    llvm::Expected<ProjectLayout> layout = find_project_layout(input);
    if (!layout) return layout.takeError();
    for (const Module& module : layout->modules) {
      if (module.classes.empty()) continue;
      llvm::append_range(expanded.inputs, module.classes);
      llvm::append_range(expanded.sources, module.written_sources());
      llvm::append_range(expanded.sources, module.generated_sources);
    }
    llvm::append_range(expanded.classpath, layout->classpath);
    expanded.projects.push_back(std::move(*layout));
  }
  return expanded;
}

Session::Session(Settings settings, std::unique_ptr<classfile::Program> program,
                 std::unique_ptr<source::Sources> sources, ProgressFor progress_for)
    : settings_(std::move(settings)),
      progress_for_(std::move(progress_for)),
      program_(std::move(program)),
      sources_(std::move(sources)),
      functions_(*program_),
      analysis_(functions_, world()) {}

llvm::Expected<std::unique_ptr<Session>> Session::open(const Settings& settings, ProgressFor progress_for) {
  if (settings.inputs.empty()) {
    return make_error(
        "no input\nName a jar, a folder of classes or a built project, or set `inputs` in jescape.toml.");
  }
  llvm::Expected<Settings> expanded = expand_projects(settings);
  if (!expanded) return expanded.takeError();
  auto sources = source::Sources::open(expanded->sources);
  if (!sources) return sources.takeError();
  auto program = classfile::Program::open(
      {.inputs = expanded->inputs, .classpath = expanded->classpath, .jdk_home = expanded->jdk});
  if (!program) return program.takeError();
  return std::unique_ptr<Session>(
      new Session(std::move(*expanded), std::move(*program), std::move(*sources), std::move(progress_for)));
}

classfile::World Session::world() const {
  return settings_.closed_world ? classfile::World::Closed : classfile::World::Open;
}

llvm::Expected<std::vector<const classfile::Class*>> Session::load_classes() {
  return program_->load_inputs(program_->input_names());
}

llvm::Expected<std::vector<analysis::MethodResult>> Session::scan(
    llvm::ArrayRef<const classfile::Method*> methods, analysis::Captors captors) {
  return analysis_.scan(methods, progress("analysing"), captors);
}

llvm::Expected<alloc_model::C2Rules> Session::c2_rules() const {
  auto flags = alloc_model::JvmFlags::parse(settings_.jvm);
  if (!flags) return in_context("--jvm", flags.takeError());
  return alloc_model::C2Rules::of(program_->jdk().feature, *flags);
}

alloc_model::Forecaster& Session::forecaster(const alloc_model::C2Rules& rules) {
  const auto known = std::ranges::find(forecasters_, rules, &alloc_model::Forecaster::rules);
  return known != forecasters_.end() ? *known : forecasters_.emplace_back(analysis_, rules);
}

std::vector<alloc_model::MethodFates> Session::fates_of(llvm::ArrayRef<analysis::MethodResult> results,
                                                        const alloc_model::C2Rules& rules) {
  return forecaster(rules).fates_of(results, progress("forecasting"));
}

std::vector<alloc_model::MethodForecast> Session::forecast(llvm::ArrayRef<const classfile::Method*> methods,
                                                           const alloc_model::C2Rules& rules, Detail detail) {
  std::vector<alloc_model::MethodForecast> forecasts =
      forecaster(rules).forecast(methods, progress("forecasting"), detail.listing);
  if (detail.is_judged) forecaster(rules).judge(forecasts);
  return forecasts;
}

std::vector<std::string> Session::warnings() const {
  std::vector<std::string> all;
  for (const ProjectLayout& project : settings_.projects) llvm::append_range(all, project.gaps());
  llvm::append_range(all, program_->warnings());
  const std::vector<const classfile::Class*> missing = program_->missing_classes();
  if (missing.empty()) return all;
  all.push_back(
      printable(source::missing_text(missing)) +
      "\nWhat is passed to a missing class counts as escaping. Supply the libraries with --classpath 'lib/*',"
      "\nor with --classpath @cp.txt after `mvn dependency:build-classpath -Dmdep.outputFile=cp.txt`.");
  return all;
}

}  // namespace jescape::driver
