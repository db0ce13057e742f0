#include "driver/projects/maven_layout.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <deque>

#include "driver/projects/pom.h"
#include "driver/projects/project_folders.h"

namespace jescape::driver {
namespace {

std::string text_or(pugi::xml_node from, const char* path, const char* otherwise) {
  const std::string text = text_at(from, path);
  return text.empty() ? otherwise : text;
}

/// Maven 4 finds the subprojects of an aggregator that lists none.
bool discovers_subprojects(pugi::xml_node project) {
  const bool is_maven_3 = text_at(project, "modelVersion") == "4.0.0" ||
                          (!project.child("modelVersion") &&
                           llvm::StringRef(project.attribute("xmlns").value()).ends_with("/4.0.0"));
  return !is_maven_3 && text_at(project, "packaging") == "pom" && !project.child("modules") &&
         !project.child("subprojects");
}

/// The `<configuration>` elements of the plugins whose names hold `name`, but those for tests alone.
std::vector<pugi::xml_node> configurations(const PomView& view, llvm::StringRef name) {
  std::vector<pugi::xml_node> found;
  const auto is_for_tests = [](pugi::xml_node execution) {
    return llvm::StringRef(text_at(execution, "id") + text_at(execution, "goals/goal"))
        .contains_insensitive("test");
  };
  for (const pugi::xml_node layer : view.layers()) {
    for (const char* list : {"build/plugins", "build/pluginManagement/plugins"}) {
      for (const pugi::xml_node plugin : layer.first_element_by_path(list).children("plugin")) {
        if (!llvm::StringRef(text_at(plugin, "artifactId")).contains(name)) continue;
        found.push_back(plugin.child("configuration"));
        for (const pugi::xml_node execution : plugin.child("executions").children("execution")) {
          if (!is_for_tests(execution)) found.push_back(execution.child("configuration"));
        }
      }
    }
  }
  return found;
}

bool filters(pugi::xml_node settings) {
  return settings.child("includes") || settings.child("excludes") || settings.child("compileSourceRoots") ||
         settings.child("skipMain") || settings.child("targetVersion") || settings.child("enabled");
}

/// A folder whose name has an unknown property is passed over: it is the classes that must be found.
void add_source(std::vector<std::string>& list, const PomView& view, llvm::StringRef text) {
  if (const auto folder = llvm::expectedToOptional(view.path(text))) add_folder(list, *folder);
}

/// Maven 4's `<sources>`. False if there is none for the main code, which leaves the default in force.
bool add_listed_sources(Module& module, const PomView& view) {
  for (const pugi::xml_node layer : view.layers()) {
    bool has_main = false;
    for (const pugi::xml_node source : layer.first_element_by_path("build/sources").children("source")) {
      const std::string language = text_or(source, "lang", "java");
      if (text_or(source, "scope", "main") != "main" || language == "resources") continue;
      has_main = true;
      const std::string usual = (Path("src") / text_at(source, "module") / "main" / language).string();
      add_source(filters(source) ? module.unsure_sources : module.sources, view,
                 text_or(source, "directory", usual.c_str()));
    }
    if (has_main) return true;
  }
  return false;
}

void add_sources(Module& module, const PomView& view) {
  if (!add_listed_sources(module, view))
    add_source(module.sources, view, view.setting("build/sourceDirectory"));
  for (const char* language : languages) {
    const bool has_plugin = !configurations(view, language + std::string("-maven-plugin")).empty();
    add_source(has_plugin ? module.sources : module.unsure_sources, view,
               std::string("src/main/") + language);
  }
  const auto build = llvm::expectedToOptional(view.path(view.setting("build/directory")));
  for (const pugi::xml_node settings : configurations(view, "")) {
    // Compilers and the build helper name their folders in these. Other plugins have other uses for
    // <sources>.
    const bool adds_sources = text_at(settings.parent(), "goals/goal") == "add-source";
    for (const char* list : {"sourceDirs", "compileSourceRoots", adds_sources ? "sources" : "sourceDirs"}) {
      for (const pugi::xml_node entry : settings.child(list)) {
        const auto folder = llvm::expectedToOptional(view.path(text_at(entry)));
        if (!folder) continue;
        const bool is_generated = build && folder->string().starts_with(build->string() + "/");
        add_folder(is_generated ? module.generated_sources : module.unsure_sources, *folder);
      }
    }
  }
  for (const Path& folder : build ? folders_in(*build / "generated-sources") : std::vector<Path>())
    add_folder(module.generated_sources, folder);
  if (llvm::any_of(configurations(view, "compiler-plugin"), filters))
    llvm::append_range(module.unsure_sources, std::exchange(module.sources, {}));
}

bool skips_compiling(const PomView& view) {
  const auto is_true = [&](const std::string& text) {
    return llvm::expectedToOptional(view.expand(text)) == "true";
  };
  return is_true("${maven.main.skip}") ||
         llvm::any_of(configurations(view, "compiler-plugin"),
                      [&](pugi::xml_node settings) { return is_true(text_at(settings, "skipMain")); });
}

class MavenReader {
 public:
  ProjectLayout read(const Path& root) && {
    layout_.build_command = "mvn compile";
    for (pending_.push_back({root / "pom.xml", false}); !pending_.empty(); pending_.pop_front())
      visit(pending_.front());
    // A parent may be a sibling that is listed later, so all are read before any is judged.
    for (const auto& [pom, is_optional] : found_) add_module(*pom, is_optional);
    return std::move(layout_);
  }

 private:
  struct Listed {
    Path file;
    bool is_optional;
  };

  void fail(llvm::Error error, bool is_optional) {
    std::string message = llvm::toString(std::move(error));
    if (!is_optional) layout_.faults.push_back(std::move(message));
  }

  void visit(const Listed& listed) {
    llvm::Expected<const Pom&> pom = poms_.read(listed.file);
    if (!pom) return fail(pom.takeError(), listed.is_optional && !is_present(listed.file));
    const auto [entry, is_new] = found_.insert({&*pom, listed.is_optional});
    if (!is_new && !(entry->second && !listed.is_optional)) return;
    entry->second = listed.is_optional;
    list_modules(*pom, pom->project(), listed.is_optional);
    for (const pugi::xml_node profile : pom->project().child("profiles").children("profile"))
      list_modules(*pom, profile, listed.is_optional || !is_active_by_default(profile));
    if (!discovers_subprojects(pom->project())) return;
    for (const Path& folder : folders_in(pom->folder())) {
      if (is_maven_root(folder)) pending_.push_back({folder / "pom.xml", listed.is_optional});
    }
  }

  void list_modules(const Pom& pom, pugi::xml_node layer, bool is_optional) {
    for (const char* list : {"modules", "subprojects"}) {
      if (!layer.child(list)) continue;
      const PomView view(poms_.lineage(pom), text_at(layer, "id"));
      for (const pugi::xml_node entry : layer.child(list)) {
        llvm::Expected<Path> path = view.path(text_at(entry));
        if (!path) {
          fail(path.takeError(), is_optional);
        } else {
          pending_.push_back(
              {llvm::sys::fs::is_regular_file(path->string()) ? *path : *path / "pom.xml", is_optional});
        }
      }
    }
  }

  /// Which profiles were active is not recorded, so it is the first whose folder holds classes.
  static PomView built_view(const std::vector<const Pom*>& lineage) {
    std::vector<std::string> profiles = {""};
    for (const Pom* pom : lineage) {
      for (const pugi::xml_node profile : pom->project().child("profiles").children("profile"))
        profiles.push_back(text_at(profile, "id"));
    }
    for (const std::string& profile : profiles) {
      PomView view(lineage, profile);
      const auto output = llvm::expectedToOptional(view.path(view.setting("build/outputDirectory")));
      if (output && holds_a_class(*output)) return view;
    }
    return PomView(lineage);
  }

  void add_module(const Pom& pom, bool is_optional) {
    const PomView view = built_view(poms_.lineage(pom));
    Module module;
    module.folder = tidy(pom.folder());
    module.is_optional = is_optional || skips_compiling(view);
    module.output = view.setting("build/outputDirectory");
    if (const auto output = llvm::expectedToOptional(view.path(module.output))) {
      module.output = output->string();
      if (holds_a_class(*output)) add_folder(module.classes, *output);
    }
    if (module.classes.empty() && text_at(pom.project(), "packaging") == "pom") return;
    add_sources(module, view);
    const auto libraries = llvm::expectedToOptional(view.path("${project.build.directory}/dependency"));
    if (!module.classes.empty() && libraries && is_present(*libraries))
      layout_.classpath.push_back(libraries->string() + "/*");
    layout_.modules.push_back(std::move(module));
  }

  Poms poms_;
  std::deque<Listed> pending_;
  /// With whether each is optional.
  llvm::MapVector<const Pom*, bool> found_;
  ProjectLayout layout_;
};

}  // namespace

bool is_maven_root(const Path& folder) { return is_present(folder / "pom.xml"); }

ProjectLayout maven_layout(const Path& root) { return MavenReader().read(root); }

}  // namespace jescape::driver
