#include "cli/project_layout.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <set>

#include "support/error.h"
#include "support/input_files.h"

namespace jescape::cli {

namespace {

namespace fs = std::filesystem;

constexpr const char* languages[] = {"java", "kotlin", "scala", "groovy"};

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool has_gradle_file(const fs::path& folder, const std::string& name) {
  return is_present(folder / (name + ".gradle")) || is_present(folder / (name + ".gradle.kts"));
}

bool is_maven_root(const fs::path& folder) { return is_present(folder / "pom.xml"); }
bool is_gradle_root(const fs::path& folder) {
  return has_gradle_file(folder, "settings") || has_gradle_file(folder, "build");
}

/// Links are not followed, so that a walk ends.
std::vector<fs::path> folders_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (fs::is_directory(entry->symlink_status(ignored))) found.push_back(entry->path());
  }
  return found;
}

bool holds_a_class(const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".class") return true;
  }
  return false;
}

void add_if_present(std::vector<std::string>& list, const fs::path& path) {
  if (is_present(path)) list.push_back(path.lexically_normal());
}

/// Adds a module if one of its `outputs` has classes. Returns whether it did.
bool add_module(ProjectLayout& layout, const fs::path& module, llvm::ArrayRef<fs::path> outputs) {
  const std::size_t before = layout.classes.size();
  for (const fs::path& output : outputs) {
    if (holds_a_class(module / output)) add_if_present(layout.classes, module / output);
  }
  if (layout.classes.size() == before) return false;
  for (const char* language : languages) add_if_present(layout.sources, module / "src/main" / language);
  return true;
}

/// The text of each `<name>` element outside comments, as a path below the POM's folder.
std::vector<std::string> paths_in_pom(llvm::StringRef pom, const std::string& name) {
  std::vector<std::string> paths;
  while (pom.contains('<')) {
    pom = pom.split('<').second;
    if (pom.consume_front("!--")) {
      pom = pom.split("-->").second;
    } else if (pom.consume_front(name + ">")) {
      llvm::StringRef path = pom.split('<').first.trim();
      if (!path.consume_front("${project.basedir}/")) path.consume_front("${basedir}/");
      paths.push_back(path.str());
    }
  }
  return paths;
}

/// Follows `<module>`, so that stale modules and nested checkouts stay out.
llvm::Error add_maven_modules(ProjectLayout& layout, const fs::path& root) {
  std::set<fs::path> seen;
  for (std::vector<fs::path> pending = {root / "pom.xml"}; !pending.empty();) {
    const fs::path file = pending.back();
    pending.pop_back();
    std::error_code absent;
    if (!seen.insert(fs::canonical(file, absent)).second || absent) continue;
    const auto buffer = read_file(file.string());
    if (!buffer) return make_error(file.string() + ": " + buffer.getError().message());
    const llvm::StringRef pom = (*buffer)->getBuffer();
    const fs::path module = file.parent_path();
    for (const char* element : {"module", "subproject"}) {
      for (const std::string& name : paths_in_pom(pom, element)) {
        pending.push_back(name.ends_with(".xml") ? module / name : module / name / "pom.xml");
      }
    }
    if (!add_module(layout, module, {"target/classes"})) continue;
    for (const std::string& path : paths_in_pom(pom, "sourceDirectory"))
      add_if_present(layout.sources, module / path);
    for (const fs::path& path : folders_in(module / "target/generated-sources"))
      add_if_present(layout.sources, path);
    if (is_present(module / "target/dependency")) {
      layout.classpath.push_back((module / "target/dependency/*").lexically_normal());
    }
  }
  return llvm::Error::success();
}

/// Gradle's settings are a program, so its modules are told by their output.
void add_gradle_modules(ProjectLayout& layout, const fs::path& root) {
  std::vector<fs::path> outputs = {"build/classes/main"};
  for (const char* language : languages) outputs.push_back(fs::path("build/classes") / language / "main");
  for (std::vector<fs::path> pending = {root}; !pending.empty();) {
    const fs::path module = pending.back();
    pending.pop_back();
    add_module(layout, module, outputs);
    for (const fs::path& folder : folders_in(module)) {
      const std::string name = folder.filename();
      const bool is_another_build = name == "buildSrc" || has_gradle_file(folder, "settings");
      if (!is_another_build && name.front() != '.' &&
          !llvm::is_contained({"build", "src", "node_modules"}, name)) {
        pending.push_back(folder);
      }
    }
  }
}

}  // namespace

bool is_project_root(llvm::StringRef path) {
  return !path.empty() && (is_maven_root(path.str()) || is_gradle_root(path.str()));
}

llvm::Expected<ProjectLayout> find_project_layout(llvm::StringRef root) {
  const fs::path folder = root.str();
  ProjectLayout layout;
  if (is_maven_root(folder)) {
    if (auto error = add_maven_modules(layout, folder)) return error;
  }
  if (layout.classes.empty() && is_gradle_root(folder)) add_gradle_modules(layout, folder);
  if (layout.classes.empty()) {
    return make_error(root + ": " +
                      (is_maven_root(folder)
                           ? "this Maven project has no classes in target/classes; run `mvn compile`"
                           : "this Gradle project has no classes in build/classes; run `gradle classes`") +
                      " first, or name its jars or folders of classes");
  }
  for (auto* paths : {&layout.classes, &layout.sources, &layout.classpath}) {
    llvm::sort(*paths);
    paths->erase(llvm::unique(*paths), paths->end());
  }
  return layout;
}

}  // namespace jescape::cli
