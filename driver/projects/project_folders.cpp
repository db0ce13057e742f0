#include "driver/projects/project_folders.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "source/sources.h"
#include "support/system/files.h"
#include "support/system/paths.h"

namespace jescape::driver {
namespace {

namespace fs = llvm::sys::fs;

bool holds(const Path& folder, bool (*is_wanted)(llvm::StringRef name)) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder.string(), error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const llvm::StringRef stem = llvm::sys::path::stem(entry->path());
    if (is_wanted(llvm::sys::path::filename(entry->path())) && stem != "module-info" &&
        stem != "package-info")
      return true;
  }
  return false;
}

}  // namespace

bool is_present(const Path& path) { return fs::exists(path.string()); }

std::string tidy(const Path& path) {
  // Behind a link, `..` does not undo the name before it.
  std::string normal = normal_path(path.string());
  if (llvm::is_contained(llvm::split(path.string(), '/'), "..") && identity_of(normal) != identity_of(path))
    return identity_of(path).string();
  return normal;
}

Path identity_of(const Path& path) { return normal_path(resolve_links(path.string())); }

std::vector<Path> folders_in(const Path& folder) {
  std::vector<Path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder.string(), error), end; !error && entry != end;
       entry.increment(error)) {
    if (!llvm::sys::path::filename(entry->path()).starts_with(".") && fs::is_directory(entry->path()))
      found.emplace_back(with_slashes(entry->path()));
  }
  llvm::sort(found);
  return found;
}

bool holds_a_class(const Path& folder) {
  return holds(folder, [](llvm::StringRef name) { return name.ends_with(".class"); });
}

bool holds_a_source(const Path& folder) { return holds(folder, source::is_source_name); }

bool is_for_testing(const std::string& name) {
  const llvm::StringRef text = name;
  // Not `latest`.
  return text.starts_with("test") || text.contains("Test") || text.contains("-test") ||
         text.ends_with("tests") || text.contains_insensitive("jmh") || text.contains_insensitive("bench") ||
         llvm::is_contained({"it", "itest", "inttest", "e2e", "integration"}, text);
}

void add_folder(std::vector<std::string>& list, const Path& folder) {
  if (fs::is_directory(folder.string()) && !llvm::is_contained(list, tidy(folder)))
    list.push_back(tidy(folder));
}

}  // namespace jescape::driver
