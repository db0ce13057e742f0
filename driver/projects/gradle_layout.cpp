#include "driver/projects/gradle_layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <deque>
#include <set>

#include "driver/projects/gradle_outputs.h"
#include "driver/projects/gradle_script.h"
#include "driver/projects/project_folders.h"

namespace jescape::driver {
namespace {

bool has_script(const Path& folder, const std::string& name) {
  return is_present(folder / (name + ".gradle")) || is_present(folder / (name + ".gradle.kts"));
}

GradleScript script_of(const Path& folder, llvm::ArrayRef<std::string> names) {
  GradleScript script;
  for (const std::string& name : names) {
    for (const char* ending : {".gradle", ".gradle.kts"}) script.read(folder / (name + ending));
  }
  return script;
}

/// Large builds name each script after its module.
std::vector<std::string> script_names(const Path& module) {
  return {"build", identity_of(module).filename()};
}

/// `:a:b` and `$rootDir/a/b` are both `a/b`.
std::string as_path(llvm::StringRef text) {
  std::string path = (text.starts_with("$") ? text.split('/').second : text.ltrim(':')).str();
  std::ranges::replace(path, ':', '/');
  return path;
}

bool is_conditional(const GradleScript::Text& text) {
  llvm::SmallVector<llvm::StringRef> names;
  const std::string context = text.blocks + text.statement;
  llvm::SplitString(context, names, " {");
  return llvm::any_of(names, [](llvm::StringRef name) {
    return llvm::is_contained({"if", "else", "when", "switch", "fun", "def", "void"}, name);
  });
}

bool builds_a_plugin(const GradleScript& script) {
  return script.mentions({"kotlin-dsl", "java-gradle-plugin", "groovy-gradle-plugin"}) ||
         script.names.contains("gradlePlugin");
}

/// What the script says about the folders of the main code.
void add_scripted_sources(Module& module, const GradleScript& script) {
  bool may_leave_out = false;
  for (const GradleScript::Text& text : script.texts) {
    const llvm::StringRef statement = text.statement;
    const std::string context = text.blocks + text.statement + text.value;
    if (llvm::StringRef(context).contains_insensitive("test") ||
        llvm::StringRef(context).contains("resources"))
      continue;
    if (statement.contains_insensitive("srcDir")) {
      may_leave_out = true;
      const std::string folder = as_path(text.value);
      if (!folder.empty() && !folder.starts_with("build") &&
          !llvm::is_contained(module.sources, tidy(module.folder + "/" + folder)))
        add_folder(module.unsure_sources, Path(module.folder) / folder);
    }
    may_leave_out |= (statement.contains("exclude") || statement.contains("include")) &&
                     text.value.find_first_of("/*") != std::string::npos;
  }
  if (may_leave_out) llvm::append_range(module.unsure_sources, std::exchange(module.sources, {}));
}

/// Those that would give classes, in a module that has none.
std::vector<std::string> expected_source_sets(const Path& module, const GradleScript& script) {
  std::vector<std::string> sets = {"main"};
  for (const Path& folder : folders_in(module / "src")) {
    const std::string name = folder.filename();
    if (name.ends_with("Main") &&
        (name.starts_with("jvm") || name.starts_with("desktop") || name == "androidMain"))
      sets.push_back(name);
  }
  const bool has_other_target = llvm::any_of(script.names.keys(), [](llvm::StringRef name) {
    return name == "js" || llvm::any_of(std::array{"wasm", "ios", "linux", "macos", "mingw"},
                                        [&](const char* prefix) { return name.starts_with(prefix); });
  });
  if (!has_other_target || script.names.contains("jvm") || script.mentions({"android"}))
    sets.emplace_back("commonMain");
  return sets;
}

class GradleReader {
 public:
  ProjectLayout read(const Path& root) && {
    layout_.build_command = "gradle assemble";
    start_build(root, false);
    for (; !pending_.empty(); pending_.pop_front()) visit(pending_.front());
    return std::move(layout_);
  }

 private:
  struct Place {
    Path folder;
    /// It is part of an included build, which is compiled only as far as it is needed.
    bool is_included = false;
  };

  void start_build(const Path& root, bool is_included) {
    if (!builds_.insert(identity_of(root)).second) return;
    pending_.push_back({root, is_included});
    const GradleScript settings = script_of(root, {"settings"});
    for (const GradleScript::Text& text : settings.texts) follow(text, root, is_included);
    if (is_included) return;
    required_.insert(identity_of(root));
    for (const char* name : {"eachDir", "eachDirRecurse", "listFiles", "walk", "walkTopDown", "fileTree"})
      includes_what_it_finds_ |= settings.names.contains(name);
    shared_ = script_of(root, {"build"});
    std::erase_if(shared_.texts, [](const GradleScript::Text& text) {
      return text.blocks.find("project") == std::string::npos;
    });
  }

  void follow(const GradleScript::Text& text, const Path& root, bool is_included) {
    const llvm::StringRef statement = text.statement;
    const std::string path = as_path(text.value);
    if (path.empty() || llvm::StringRef(text.blocks).contains("pluginManagement")) return;
    const Path folder = root / (statement.contains("includeFlat") ? "../" + path : path);
    if (statement.contains("includeBuild")) return start_build(folder, true);
    const bool is_listed = statement.empty() || statement == "listOf ";
    const bool names_a_module =
        is_listed || statement.contains_insensitive("include") || statement.contains("projectDir");
    if (names_a_module) pending_.push_back({folder, is_included});
    if (is_included) return;
    if (is_conditional(text)) {
      conditional_.insert(folder.filename());
    } else if (names_a_module && is_present(folder)) {
      required_.insert(identity_of(folder));
    } else if (names_a_module) {
      moved_.insert(folder.filename());
    }
  }

  bool is_required(const Place& place) const {
    if (required_.contains(identity_of(place.folder))) return true;
    if (place.is_included || conditional_.contains(place.folder.filename())) return false;
    return moved_.contains(place.folder.filename()) ||
           (includes_what_it_finds_ && has_script(place.folder, "build"));
  }

  void visit(const Place& place) {
    if (!is_present(place.folder) || !seen_.insert(identity_of(place.folder)).second) return;
    add_module(place);
    const bool is_source_set =
        place.folder.parent_path().filename() == "src" && !has_script(place.folder, "build");
    for (const Path& folder : folders_in(place.folder)) {
      const std::string name = folder.filename();
      const bool is_another_build = name == "buildSrc" || has_script(folder, "settings");
      const bool holds_no_module =
          name == "build" || name == "node_modules" ||
          (is_source_set && (name == "resources" || llvm::is_contained(languages, name)));
      if (!is_another_build && !holds_no_module && !llvm::sys::fs::is_symlink_file(folder.string()))
        pending_.push_back({folder, place.is_included});
    }
  }

  static GradleOutputs outputs_of(const Path& module, bool has_code) {
    GradleOutputs outputs = gradle_outputs(module / "build");
    // A script may give its build folder another name.
    for (const Path& folder : has_code ? folders_in(module) : std::vector<Path>()) {
      if (outputs.classes.empty()) outputs = gradle_outputs(folder);
    }
    return outputs;
  }

  void add_module(const Place& place) {
    const bool has_code =
        is_required(place) || is_present(place.folder / "src") || has_script(place.folder, "build");
    const GradleOutputs outputs = outputs_of(place.folder, has_code);
    if (outputs.classes.empty() && !has_code) return;
    const GradleScript script = script_of(place.folder, script_names(place.folder));
    if (place.is_included && builds_a_plugin(script)) return;
    Module module;
    module.folder = tidy(place.folder);
    module.classes = outputs.classes;
    module.is_scripted = true;
    module.output = tidy(place.folder / "build");
    module.is_optional = !is_required(place);
    for (const std::string& set :
         outputs.classes.empty() ? expected_source_sets(place.folder, script) : outputs.source_sets) {
      for (const char* language : languages)
        add_folder(module.sources, place.folder / "src" / set / language);
    }
    add_scripted_sources(module, script);
    add_scripted_sources(module, shared_);
    llvm::append_range(layout_.alternatives, outputs.alternatives);
    layout_.modules.push_back(std::move(module));
  }

  std::deque<Place> pending_;
  std::set<Path> builds_;
  std::set<Path> seen_;
  std::set<Path> required_;
  /// The names of required modules that do not lie where their paths say.
  std::set<std::string> moved_;
  /// The names that the settings hold under a condition.
  std::set<std::string> conditional_;
  bool includes_what_it_finds_ = false;
  /// What the root's script sets for other modules.
  GradleScript shared_;
  ProjectLayout layout_;
};

}  // namespace

bool is_gradle_root(const Path& folder) {
  return has_script(folder, "settings") || has_script(folder, "build");
}

ProjectLayout gradle_layout(const Path& root) { return GradleReader().read(root); }

}  // namespace jescape::driver
