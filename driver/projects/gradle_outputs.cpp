#include "driver/projects/gradle_outputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "driver/projects/project_folders.h"

namespace jescape::driver {
namespace {

/// Of several versions of a module, the first is taken.
enum class Platform : std::uint8_t { Plain, Jvm, OtherTarget, Android, OtherRelease };

class OutputFinder {
 public:
  GradleOutputs find(const Path& build) && {
    add({Platform::Plain, ""}, "main", build / "classes/main");
    for (const char* language : languages) {
      for (const Path& folder : folders_in(build / "classes" / language)) add_source_set(folder);
    }
    for (const char* compiler : {"intermediates/javac", "intermediates/built_in_kotlinc",
                                 "intermediates/classes", "tmp/kotlin-classes"}) {
      for (const Path& folder : folders_in(build / compiler)) add_variant(folder);
    }
    if (versions_.empty()) return {};
    GradleOutputs first = versions_.begin()->second;
    for (const auto& [version, other] : llvm::drop_begin(versions_))
      llvm::append_range(first.alternatives, other.classes);
    return first;
  }

 private:
  using Version = std::pair<Platform, std::string>;

  void add(const Version& version, const std::string& source_set, const Path& classes) {
    if (!holds_a_class(classes)) return;
    GradleOutputs& outputs = versions_[version];
    add_folder(outputs.classes, classes);
    if (version.first == Platform::Jvm || version.first == Platform::OtherTarget)
      outputs.source_sets.emplace_back("commonMain");
    if (version.first == Platform::Android)
      llvm::append_range(outputs.source_sets, std::array{"main", "commonMain", "androidMain"});
    outputs.source_sets.push_back(source_set);
  }

  void add_target(const std::string& target, const Path& classes) {
    add({target == "jvm" ? Platform::Jvm : Platform::OtherTarget, target}, target + "Main", classes);
  }

  /// `java/main`, or of Kotlin Multiplatform `kotlin/jvm/main` and `java/jvmMain`.
  void add_source_set(const Path& folder) {
    const std::string name = folder.filename();
    if (is_for_testing(name) || name == "metadata") return;
    if (llvm::StringRef target = name; target.consume_back("Main")) return add_target(target.str(), folder);
    const bool is_target = name != "main" && folder.parent_path().filename() == "kotlin" &&
                           (is_present(folder / "main") || is_present(folder / "test"));
    if (is_target) return add_target(name, folder / "main");
    const bool is_for_a_release = llvm::any_of(name, llvm::isDigit);
    add(is_for_a_release ? Version(Platform::OtherRelease, name) : Version(Platform::Plain, ""), name,
        folder);
  }

  /// `debug/compileDebugJavaWithJavac/classes`, `debug/classes` or `debug`, by the plugin's version.
  void add_variant(const Path& folder) {
    const std::string name = folder.filename();
    if (is_for_testing(name)) return;
    Path classes = is_present(folder / "classes") ? folder / "classes" : folder;
    for (const Path& task : folders_in(folder)) {
      if (task.filename().starts_with("compile") && is_present(task / "classes")) classes = task / "classes";
    }
    add({Platform::Android, name}, name, classes);
  }

  std::map<Version, GradleOutputs> versions_;
};

}  // namespace

GradleOutputs gradle_outputs(const Path& build_folder) { return OutputFinder().find(build_folder); }

}  // namespace jescape::driver
