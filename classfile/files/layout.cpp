#include "classfile/files/layout.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::classfile {
namespace {

constexpr llvm::StringLiteral class_ending = ".class";
constexpr unsigned first_versioned_release = 9;

/// Strips `META-INF/versions/N/`. False if the class is not for this release.
bool take_release(Layout::ClassFile& found, unsigned newest) {
  if (!found.name.consume_front("META-INF/versions/")) return true;
  return !found.name.consumeInteger(10, found.release) && found.name.consume_front("/") &&
         found.release >= first_versioned_release && found.release <= newest;
}

bool is_in_any(llvm::StringRef path, std::initializer_list<llvm::StringRef> folders) {
  return llvm::is_contained(folders, path.take_front(path.rfind('/') + 1));
}

void add_classes(llvm::ArrayRef<File> files, LayoutRules rules, Layout& layout) {
  bool has_application_folder = false;
  for (const File& file : files) {
    if (!file.path.ends_with(class_ending) && !file.path.ends_with_insensitive(class_ending)) continue;
    Layout::ClassFile found{&file, file.path.drop_back(class_ending.size())};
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
