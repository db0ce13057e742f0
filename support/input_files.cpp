#include "support/input_files.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>

#include <mutex>
#include <vector>

#include "support/system/files.h"
#include "support/system/paths.h"

namespace jescape {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

struct Inputs {
  std::mutex mutex;
  /// Most runs replace no file, so these are not identified until one does.
  std::vector<std::string> unidentified;
  llvm::DenseMap<fs::UniqueID, std::string> files;
  /// With no filter, nothing below the folder is an input.
  std::vector<std::pair<std::string, NameFilter>> folders;

  bool is_in_noted_folder(llvm::StringRef file) const {
    for (llvm::StringRef above = parent_path(file); !above.empty(); above = parent_path(above)) {
      for (const auto& [folder, is_input] : llvm::reverse(folders)) {
        if (!fs::equivalent(folder, above)) continue;
        if (!is_input) return false;
        if (is_input(llvm::sys::path::filename(file))) return true;
      }
    }
    return false;
  }
};

bool is_beside_builds = false;

Inputs& inputs() {
  static Inputs all;
  return all;
}

}  // namespace

void run_beside_builds() { is_beside_builds = true; }

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> read_file(llvm::StringRef path, RewrittenBy rewriter) {
  note_input(path.str());
  const bool is_copied = is_beside_builds && rewriter == RewrittenBy::Builds;
  // LLVM maps even a volatile file unless it must end in a zero byte.
  auto content = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/is_copied,
                                             /*IsVolatile=*/is_copied);
  // That is no fault of the file, which a caller might do without.
  if (content.getError() == std::errc::not_enough_memory) llvm::report_bad_alloc_error("out of memory");
  return content;
}

void note_input(std::string path) {
  if (is_beside_builds) return;
  const std::lock_guard lock(inputs().mutex);
  inputs().unidentified.push_back(std::move(path));
}

void note_inputs_below(std::string folder, NameFilter is_input) {
  if (is_beside_builds) return;
  const std::lock_guard lock(inputs().mutex);
  inputs().folders.emplace_back(std::move(folder), is_input);
}

void note_no_inputs_below(std::string folder) { note_inputs_below(std::move(folder), nullptr); }

std::optional<std::string> find_input(llvm::StringRef file) {
  fs::UniqueID id;
  if (fs::getUniqueID(file, id)) return std::nullopt;
  Inputs& known = inputs();
  const std::lock_guard lock(known.mutex);
  // Threads note them in any order, and of two names for one file the first is told.
  llvm::sort(known.unidentified);
  for (std::string& path : std::exchange(known.unidentified, {})) {
    if (fs::UniqueID other; !fs::getUniqueID(path, other)) known.files.try_emplace(other, std::move(path));
  }
  if (const auto found = known.files.find(id); found != known.files.end()) return found->second;
  if (known.is_in_noted_folder(resolve_links(file)) || known.is_in_noted_folder(absolute_path(file)))
    return file.str();
  return std::nullopt;
}

}  // namespace jescape
