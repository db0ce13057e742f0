#include "driver/session.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/BuryPointer.h>

#include "cli/output.h"
#include "driver/projects/project_layout.h"
#include "report/wording.h"
#include "support/error.h"

namespace jescape::cli {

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
                 std::unique_ptr<report::Sources> sources)
    : settings_(std::move(settings)),
      program_(std::move(program)),
      sources_(std::move(sources)),
      functions_(*program_),
      analysis_(functions_, world()) {}

llvm::Expected<Session&> Session::open(const Settings& settings) {
  if (settings.inputs.empty()) {
    return make_error(
        "no input\nName a jar, a folder of classes or a built project, or set `inputs` in jescape.toml.");
  }
  llvm::Expected<Settings> expanded = expand_projects(settings);
  if (!expanded) return expanded.takeError();
  auto sources = report::Sources::open(expanded->sources);
  if (!sources) return sources.takeError();
  auto program = classfile::Program::open(
      {.inputs = expanded->inputs, .classpath = expanded->classpath, .jdk_home = expanded->jdk});
  if (!program) return program.takeError();
  auto* session = new Session(std::move(*expanded), std::move(*program), std::move(*sources));
  llvm::BuryPointer(session);
  return *session;
}

classfile::World Session::world() const {
  return settings_.closed_world ? classfile::World::Closed : classfile::World::Open;
}

llvm::Expected<std::vector<const classfile::Class*>> Session::load_classes() {
  return program_->load_inputs(program_->input_names());
}

llvm::Expected<std::vector<analysis::MethodResult>> Session::scan(
    llvm::ArrayRef<const classfile::Method*> methods) {
  return analysis_.scan(methods, progress_bar("analysing"));
}

llvm::Expected<std::vector<analysis::MethodResult>> Session::scan_all() {
  auto classes = load_classes();
  if (!classes) return classes.takeError();
  return scan(analysis::methods_of(*classes));
}

void Session::print_warnings() const {
  for (const ProjectLayout& project : settings_.projects) {
    for (const std::string& gap : project.gaps()) print_warning(gap);
  }
  for (const std::string& warning : program_->warnings()) print_warning(warning);
  const std::vector<const classfile::Class*> missing = program_->missing_classes();
  if (missing.empty()) return;
  print_warning(
      report::printable(report::missing_text(missing)) +
      "\nWhat is passed to a missing class counts as escaping. Supply the libraries with --classpath 'lib/*',"
      "\nor with --classpath @cp.txt after `mvn dependency:build-classpath -Dmdep.outputFile=cp.txt`.");
}

}  // namespace jescape::cli
