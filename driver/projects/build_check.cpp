#include "driver/projects/build_check.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

#include "driver/projects/project_folders.h"
#include "gate/recording/coverage.h"
#include "source/lexing/marks.h"
#include "source/matching/edits.h"
#include "support/error_list.h"
#include "support/parallel.h"
#include "support/system/files.h"

namespace jescape::driver {
namespace {

using classfile::Class;
using source::SourceFile;
using Time = llvm::sys::TimePoint<>;

/// The classes of one source file.
using Unit = std::vector<const Class*>;

/// A source file, and what it turned out to be.
struct Inspection {
  const source::SourceFile* file = nullptr;
  /// Null for a file under --source, which may belong to anything.
  const Module* module = nullptr;
  const Unit* unit = nullptr;
  std::string edit = {};
  /// The class that it declares, if the input lacks that.
  std::string absent = {};
};

class BuildChecker {
 public:
  BuildChecker(Session& session, llvm::ArrayRef<const Class*> classes)
      : session_(session), catalog_(session.program().catalog()), classes_(classes) {
    for (const Class* type : classes) units_[source::expected_path(*type)].push_back(type);
  }

  llvm::Expected<BuildGaps> run() && {
    for (const ProjectLayout& project : session_.settings().projects) {
      for (const Module& module : project.modules) {
        if (auto error = list_files(module, project)) return error;
      }
      for (const std::string& folder : project.alternatives)
        gaps_.warnings.push_back(folder + " is not judged: it is another version of its module's classes");
    }
    list_other_files();
    parallel_for(inspections_.size(), [&](std::size_t index) { inspect(inspections_[index]); });
    const std::vector<std::string> stale = judge();
    if (stale.empty()) return std::move(gaps_);
    return make_error(
        "the classes are not those of the sources, so the gate would judge old code", stale,
        "Build them again. To judge them as they are, name their jars or folders and give no --source.");
  }

 private:
  const classfile::Entry& entry_of(const Class& type) const { return *catalog_.find(type.name); }

  /// A module with no classes may keep its sources in a place that only an unseen parent or plugin names.
  static std::vector<std::string> roots_of(const Module& module, const ProjectLayout& project) {
    std::vector<std::string> roots = module.written_sources();
    const auto is_inside = [&](const Module& other) {
      return &other != &module && (module.folder == "." || other.folder.starts_with(module.folder + "/"));
    };
    if (!module.classes.empty() || !roots.empty() || llvm::any_of(project.modules, is_inside)) return roots;
    for (const std::string& parent : {module.folder, module.folder + "/src"}) {
      for (const Path& folder : folders_in(parent)) {
        if (folder.filename() != "src" && !is_for_testing(folder.filename())) add_folder(roots, folder);
      }
    }
    return roots;
  }

  llvm::Error list_files(const Module& module, const ProjectLayout& project) {
    if (module.is_unbuilt())
      gaps_.warnings.push_back(module.unbuilt_text() + "; it is optional, and is not judged");
    module_outputs_.insert(module.classes.begin(), module.classes.end());
    auto sources = source::Sources::open(roots_of(module, project));
    if (!sources) return sources.takeError();
    auto files = opened_.emplace_back(std::move(*sources))->read_all();
    if (!files) return files.takeError();
    for (const source::SourceFile* file : *files) inspections_.push_back({file, &module});
    return llvm::Error::success();
  }

  void list_other_files() {
    for (const auto& [path, unit] : units_) {
      if (module_outputs_.contains(entry_of(*unit.front()).container->name())) continue;
      const source::SourceFile* file = session_.sources().find(*unit.front());
      if (file && source::language_of(file->relative_path) && is_newer(*file, unit))
        inspections_.push_back({file, nullptr, &unit});
    }
  }

  bool is_newer(const source::SourceFile& file, const Unit& unit) const {
    const Time arrival = arrival_of(file.disk_path);
    return llvm::any_of(unit, [&](const Class* type) { return arrival > build_time_of(entry_of(*type)); });
  }

  bool is_in(const Module& module, const Class& type) const {
    return llvm::is_contained(module.classes, entry_of(type).container->name());
  }

  void inspect(Inspection& each) const {
    const source::Language language = *source::language_of(each.file->relative_path);
    const source::LexedSource source = source::lex_marked(each.file->text, language);
    if (!source.problem.empty()) return;
    if (each.module) {
      const std::string package = source::declared_package(source);
      const std::string prefix = package.empty() ? "" : package + "/";
      const std::string name = prefix + source::first_declared_class(source, language);
      const auto is_compiled = [&](const std::string& type) {
        const classfile::Entry* entry = catalog_.find(type);
        return entry && entry->origin == classfile::Origin::Input;
      };
      if (name != prefix && llvm::isASCII(name) && !is_compiled(name) && !is_compiled(name + "$"))
        each.absent = name;
      const auto unit = units_.find(prefix + llvm::sys::path::filename(each.file->relative_path).str());
      const auto is_own = [&](const Class* type) { return is_in(*each.module, *type); };
      if (unit == units_.end() || !llvm::all_of(unit->second, is_own)) return;
      each.unit = &unit->second;
    }
    each.edit = source::find_edit(source, language, *each.unit, session_.functions(),
                                  is_newer(*each.file, *each.unit));
  }

  /// Whether a build of the module would compile the file.
  bool needs_a_class(const source::SourceFile& file, const Module& module) {
    const auto holds_file = [&](const std::string& root) {
      return file.disk_path == root + "/" + file.relative_path ||
             (root == "." && file.disk_path == file.relative_path);
    };
    if (module.classes.empty() || llvm::none_of(module.sources, holds_file)) return false;
    if (!module.is_scripted) return true;
    const auto [built, is_new] = build_times_.try_emplace(&module);
    for (const Class* type : is_new ? classes_ : llvm::ArrayRef<const Class*>()) {
      if (is_in(module, *type)) built->second = std::max(built->second, build_time_of(entry_of(*type)));
    }
    return arrival_of(file.disk_path) > built->second;
  }

  std::vector<std::string> judge() {
    // A module may have several files for one class, of which the build takes one.
    llvm::DenseSet<const Unit*> matched;
    for (const Inspection& each : inspections_) {
      if (each.edit.empty()) matched.insert(each.unit);
    }
    std::vector<std::string> stale;
    for (const Inspection& each : inspections_) {
      const std::string& path = each.file->disk_path;
      if (!each.edit.empty() && !matched.contains(each.unit)) {
        stale.push_back(path + ": " + each.edit);
      } else if (!each.absent.empty()) {
        const std::string cause = each.module->classes.empty()
                                      ? each.module->unbuilt_text()
                                      : path + ": it has no class in " + each.module->output;
        if (needs_a_class(*each.file, *each.module)) stale.push_back(cause);
        gaps_.absent.push_back({gate::dotted(each.absent), cause});
      }
    }
    return stale;
  }

  Session& session_;
  const classfile::Catalog& catalog_;
  llvm::ArrayRef<const Class*> classes_;
  /// By `com/acme/Checkout.java`.
  std::map<std::string, Unit> units_;
  llvm::StringSet<> module_outputs_;
  std::map<const Module*, Time> build_times_;
  std::vector<std::unique_ptr<source::Sources>> opened_;
  std::vector<Inspection> inspections_;
  BuildGaps gaps_;
};

}  // namespace

Time build_time_of(const classfile::Entry& entry) {
  for (const std::string& path : {entry.location(), entry.container->name()}) {
    if (llvm::sys::fs::file_status status; !llvm::sys::fs::status(path, status))
      return status.getLastModificationTime();
  }
  return {};
}

llvm::Expected<BuildGaps> check_build(Session& session) {
  for (const ProjectLayout& project : session.settings().projects) {
    if (const std::vector<std::string> gaps = project.gaps(); !gaps.empty()) {
      return make_error(
          "a part of the project cannot be judged", gaps,
          "Run `" + project.build_command + "`, or name the modules, jars or folders of classes to judge.");
    }
  }
  if (session.sources().empty() && session.settings().projects.empty()) return BuildGaps();
  auto classes = session.load_classes();
  if (!classes) return classes.takeError();
  return BuildChecker(session, *classes).run();
}

}  // namespace jescape::driver
