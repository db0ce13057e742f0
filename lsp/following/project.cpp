#include "lsp/following/project.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include "driver/config/config.h"
#include "driver/projects/gradle_layout.h"
#include "driver/projects/maven_layout.h"
#include "driver/session.h"
#include "support/error.h"
#include "support/system/paths.h"

namespace jescape::lsp {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

/// The folder and those above it, the nearest first.
std::vector<std::string> folders_above(llvm::StringRef folder, llvm::StringRef workspace) {
  std::vector<std::string> folders;
  for (; !folder.empty(); folder = parent_path(folder)) {
    folders.push_back(folder.str());
    if (fs::exists(path_from(folder, ".git"))) return folders;
  }
  if (const auto last = llvm::find(folders, workspace); last != folders.end())
    folders.erase(last + 1, folders.end());
  return folders;
}

bool has_config(const std::string& folder) { return fs::exists(path_from(folder, driver::config_name)); }

bool names_inputs(const std::string& config) {
  driver::Settings settings;
  settings.config = config;
  return llvm::errorToBool(driver::apply_config(settings)) || !settings.inputs.empty();
}

/// An example or a nested checkout is a project of its own.
bool builds(const std::string& root, const std::string& module) {
  const auto lists_it = [&](const driver::ProjectLayout& layout) {
    return llvm::any_of(layout.modules,
                        [&](const driver::Module& each) { return is_within(each.folder, module); });
  };
  return (driver::is_maven_root(root) && lists_it(driver::maven_layout(root))) ||
         (driver::is_gradle_root(root) && lists_it(driver::gradle_layout(root)));
}

}  // namespace

std::string find_root(const Options& options, const std::string& folder, const std::string& workspace) {
  const std::string& named = options.settings.config;
  if (!named.empty() && names_inputs(named)) return parent_path(named).str();
  std::string nearest, root;
  for (const std::string& above : folders_above(folder, workspace)) {
    if (driver::is_project_root(above) && (nearest.empty() || builds(above, nearest))) root = above;
    if (nearest.empty()) nearest = root;
    if (options.reads_config && named.empty() && has_config(above))
      return root.empty() || names_inputs(path_from(above, driver::config_name)) ? above : root;
  }
  return root;
}

std::string config_of(const Options& options, const std::string& root) {
  if (!options.reads_config || !options.settings.config.empty()) return options.settings.config;
  const std::vector<std::string> folders = folders_above(root, root);
  const auto found = llvm::find_if(folders, has_config);
  return found == folders.end() ? "" : path_from(*found, driver::config_name);
}

llvm::Expected<driver::Settings> settings_of(const Options& options, const std::string& root) {
  driver::Settings settings = options.settings;
  settings.config = config_of(options, root);
  if (!settings.config.empty()) {
    if (llvm::Error error = driver::apply_config(settings)) return error;
  }
  if (settings.inputs.empty()) {
    if (!driver::is_project_root(root))
      return make_error(root + ": no Maven or Gradle project is here; set `inputs` in jescape.toml");
    settings.inputs = {root};
  }
  for (const std::string& input : settings.inputs) {
    if (!fs::exists(input)) return make_error(input + " does not exist; build the project first");
  }
  // Where the plugins for Maven and Gradle keep it.
  if (const std::string usual = path_from(root, "jescape.baseline");
      settings.editor.baseline.empty() && fs::exists(usual))
    settings.editor.baseline = usual;
  auto expanded = driver::expand_projects(settings);
  if (expanded && expanded->sources.empty()) expanded->sources = {root};
  return expanded;
}

}  // namespace jescape::lsp
