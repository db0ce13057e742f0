#include "classfile/files/folder.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/error.h"
#include "support/input_files.h"
#include "support/system/files.h"

namespace jescape::classfile {
namespace {

namespace fs = llvm::sys::fs;

struct Child {
  std::string name;
  bool is_folder = false;
};

/// Sorted by name.
llvm::ErrorOr<std::vector<Child>> children_of(const std::string& folder) {
  std::vector<Child> children;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; at != end && !error; at.increment(error)) {
    const bool is_folder = at->type() == fs::file_type::symlink_file
                               ? fs::is_directory(at->path())
                               : at->type() == fs::file_type::directory_file;
    children.push_back({llvm::sys::path::filename(at->path()).str(), is_folder});
  }
  if (error) return error;
  llvm::sort(children, [](const Child& left, const Child& right) { return left.name < right.name; });
  return children;
}

std::string joined(llvm::StringRef folder, llvm::StringRef path) {
  return (folder + (folder.empty() || path.empty() || folder.ends_with("/") ? "" : "/") + path).str();
}

}  // namespace

llvm::Expected<std::vector<File>> Folder::list(llvm::function_ref<bool(llvm::StringRef)> wanted,
                                               std::uint64_t max_names, Arena& arena) const {
  std::vector<File> files;
  llvm::DenseSet<fs::UniqueID> entered;
  std::vector<std::string> pending = {""};
  std::uint64_t names = 0;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const std::string folder = std::move(pending[next]);
    const std::string place = joined(name(), folder);
    if (fs::UniqueID id; !fs::getUniqueID(place, id) && !entered.insert(id).second) continue;
    const auto children = children_of(place);
    if (!children) return make_error((folder.empty() ? "" : folder + ": ") + children.getError().message());
    names += children->size();
    if (names > max_names)
      return make_error("it holds more than " + llvm::Twine(max_names) + " files, which is the limit");
    for (const Child& child : *children) {
      if (child.name.front() == '.') continue;
      if (child.is_folder) {
        pending.push_back(joined(folder, child.name));
      } else if (wanted(child.name)) {
        files.emplace_back().path = arena.save(joined(folder, child.name));
        note_input(location_of(files.back()));
      }
    }
  }
  llvm::sort(files, [](const File& left, const File& right) { return left.path < right.path; });
  return files;
}

std::string Folder::location_of(const File& file) const { return joined(name(), file.path); }

llvm::Expected<Bytes> Folder::read(const File& file, std::uint64_t limit, Arena& arena) const {
  llvm::Expected<fs::file_t> opened = open_without_waiting(location_of(file));
  if (!opened) return opened.takeError();
  const auto closer = llvm::make_scope_exit([&] { std::ignore = fs::closeFile(*opened); });
  fs::file_status status;
  if (const auto error = fs::status(*opened, status)) return llvm::errorCodeToError(error);
  if (!fs::is_regular_file(status)) return make_error("not a regular file");
  if (auto error = check_size(status.getSize(), limit)) return error;

  const auto content = arena.make_array<char>(status.getSize());
  std::size_t filled = 0;
  while (filled < content.size()) {
    auto count = fs::readNativeFile(*opened, content.drop_front(filled));
    if (!count) return count.takeError();
    if (*count == 0) break;
    filled += *count;
  }
  return Bytes(reinterpret_cast<const std::uint8_t*>(content.data()), filled);
}

bool is_class_or_jar(llvm::StringRef name) {
  return name.ends_with_insensitive(".class") || name.ends_with_insensitive(".jar");
}

std::vector<std::string> files_in(const std::string& folder, llvm::StringRef ending) {
  std::vector<std::string> paths;
  const auto children = children_of(folder.empty() ? "." : folder);
  if (!children) return paths;
  for (const Child& child : *children) {
    if (!child.is_folder && llvm::StringRef(child.name).ends_with_insensitive(ending)) {
      paths.push_back(joined(folder, child.name));
    }
  }
  return paths;
}

}  // namespace jescape::classfile
