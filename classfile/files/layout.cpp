#include "classfile/files/layout.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace jescape::classfile {
namespace {

constexpr llvm::StringLiteral class_ending = ".class";
constexpr llvm::StringLiteral versions_folder = "META-INF/versions/";
/// JDK 8 reads no versions, but later ones search down to this one.
constexpr unsigned base_release = 8;
/// Before it, a version that has any plain entry is searched for every name, in either spelling.
constexpr unsigned first_release_to_index_versions = 24;

/// Strips `META-INF/versions/N/`. False if the class is not for this release.
bool take_release(Layout::ClassFile& found, unsigned newest) {
  if (!found.name.consume_front(versions_folder)) return true;
  return newest > base_release && !found.name.starts_with("0") &&
         !found.name.consumeInteger(10, found.release) && found.name.consume_front("/") &&
         found.release >= base_release && found.release <= newest;
}

/// Entries that hold a class though their paths do not end in `.class`. The JVM takes `X.class/` where there
/// is no `X.class`, which obfuscators use.
class OddEntries {
 public:
  OddEntries(llvm::ArrayRef<File> files, unsigned release) : files_(files), release_(release) {}

  /// The path without its ending; nothing if it is no class, or another entry hides it.
  std::optional<llvm::StringRef> stem_of(const File& file) {
    llvm::StringRef stem = file.path;
    const bool has_slash = stem.consume_back("/");
    if (!stem.consume_back_insensitive(class_ending) || (has_slash && file.size == 0)) return std::nullopt;
    if (plain_.empty()) index();
    if (plain_.contains((stem + class_ending).str())) return std::nullopt;
    const bool is_searched =
        !has_slash || !stem.starts_with(versions_folder) ||
        (release_ < first_release_to_index_versions && plain_.contains(version_of(stem)));
    return is_searched ? std::optional(stem) : std::nullopt;
  }

 private:
  static llvm::StringRef version_of(llvm::StringRef path) {
    return path.take_front(path.find('/', versions_folder.size()));
  }

  void index() {
    plain_.insert("");
    for (const File& file : files_) {
      if (file.path.ends_with("/")) continue;
      plain_.insert(file.path);
      if (file.path.starts_with(versions_folder)) plain_.insert(version_of(file.path));
    }
  }

  llvm::ArrayRef<File> files_;
  unsigned release_;
  /// The paths that do not end in a slash, and the folders of their versions. Never empty once it is filled.
  llvm::DenseSet<llvm::StringRef> plain_;
};

bool is_in_any(llvm::StringRef path, std::initializer_list<llvm::StringRef> folders) {
  return llvm::is_contained(folders, path.take_front(path.rfind('/') + 1));
}

void add_classes(llvm::ArrayRef<File> files, LayoutRules rules, Layout& layout) {
  bool has_application_folder = false;
  OddEntries odd(files, rules.release);
  for (const File& file : files) {
    const std::optional<llvm::StringRef> stem =
        file.path.ends_with(class_ending) ? file.path.drop_back(class_ending.size()) : odd.stem_of(file);
    if (!stem) continue;
    Layout::ClassFile found{&file, *stem};
    if (rules.is_jmod && !found.name.consume_front("classes/")) continue;
    found.is_launcher =
        !found.name.consume_front("BOOT-INF/classes/") && !found.name.consume_front("WEB-INF/classes/");
    has_application_folder |= !found.is_launcher;
    if (take_release(found, rules.release) && found.name != "module-info") layout.classes.push_back(found);
  }
  for (Layout::ClassFile& found : layout.classes) found.is_launcher &= has_application_folder;
}

}  // namespace

Layout layout_of(llvm::ArrayRef<File> files, LayoutRules rules) {
  Layout layout;
  layout.classes.reserve(files.size());
  add_classes(files, rules, layout);
  const auto is_aar_code = [](const File& file) { return file.path == "classes.jar"; };
  const bool is_aar = layout.classes.empty() && llvm::any_of(files, is_aar_code);
  for (const File& file : files) {
    if (file.path.ends_with(class_ending) || !file.path.ends_with_insensitive(".jar")) continue;
    if (is_aar && is_aar_code(file)) {
      layout.archives.push_back({&file, true});
    } else if (is_in_any(file.path, {"BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"}) ||
               (is_aar && is_in_any(file.path, {"libs/"}))) {
      layout.archives.push_back({&file, false});
    }
  }
  return layout;
}

}  // namespace jescape::classfile
