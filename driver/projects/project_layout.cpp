#include "driver/projects/project_layout.h"

#include <llvm/ADT/STLExtras.h>

#include "driver/projects/gradle_layout.h"
#include "driver/projects/maven_layout.h"
#include "driver/projects/project_folders.h"
#include "support/error_list.h"

namespace jescape::driver {
namespace {

bool has_classes(const ProjectLayout& layout) {
  return llvm::any_of(layout.modules, [](const Module& module) { return !module.classes.empty(); });
}

llvm::Error no_classes(llvm::StringRef root, const ProjectLayout& layout) {
  return make_error(root + ": this project has no classes; run `" + layout.build_command +
                        "` first, or name its jars or folders of classes",
                    layout.gaps());
}

}  // namespace

std::vector<std::string> Module::written_sources() const {
  std::vector<std::string> all = sources;
  llvm::append_range(all, unsure_sources);
  return all;
}

bool Module::is_unbuilt() const { return classes.empty() && llvm::any_of(written_sources(), holds_a_source); }

std::string Module::unbuilt_text() const {
  return folder + ": this module has sources, and no classes in " + output;
}

std::vector<std::string> ProjectLayout::gaps() const {
  std::vector<std::string> lines = faults;
  for (const Module& module : modules) {
    if (!module.is_optional && module.is_unbuilt()) lines.push_back(module.unbuilt_text());
  }
  return lines;
}

bool is_project_root(llvm::StringRef path) {
  return !path.empty() && (is_maven_root(path.str()) || is_gradle_root(path.str()));
}

llvm::Expected<ProjectLayout> find_project_layout(llvm::StringRef root) {
  const bool is_maven = is_maven_root(root.str());
  ProjectLayout layout;
  if (is_maven) layout = maven_layout(root.str());
  if (!has_classes(layout) && is_gradle_root(root.str())) {
    ProjectLayout gradle = gradle_layout(root.str());
    if (!is_maven || has_classes(gradle)) layout = std::move(gradle);
  }
  std::ranges::stable_sort(layout.modules, {}, &Module::folder);
  if (!has_classes(layout)) return no_classes(root, layout);
  for (const Module& module : layout.modules) {
    for (const std::string& classes : module.classes) {
      if (holds_a_class(classes + "/META-INF/versions"))
        layout.alternatives.push_back(classes + "/META-INF/versions");
    }
  }
  llvm::sort(layout.classpath);
  llvm::sort(layout.alternatives);
  return layout;
}

}  // namespace jescape::driver
