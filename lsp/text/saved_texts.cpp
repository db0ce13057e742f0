#include "lsp/text/saved_texts.h"

#include <llvm/ADT/STLExtras.h>

#include "support/input_files.h"
#include "support/system/files.h"

namespace jescape::lsp {

std::vector<SharedText> SavedTexts::versions_of(const std::string& path) {
  constexpr std::size_t most_versions = 8;
  const std::string identity = resolve_links(path);
  const std::lock_guard lock(mutex_);
  History& history = by_identity_[identity];
  const Stamp stamp = stamp_of(path);
  if (std::exchange(history.stamp, stamp) != stamp && llvm::sys::fs::is_regular_file(path)) {
    if (const auto content = read_file(path)) {
      history.later.push_front(std::make_shared<const SavedText>(
          SavedText{path, identity, (*content)->getBuffer().str(), arrival_of(path)}));
    }
    if (history.later.size() > most_versions) history.later.pop_back();
  }
  std::vector<SharedText> versions(history.later.begin(), history.later.end());
  if (history.compiled) versions.push_back(history.compiled);
  return versions;
}

void SavedTexts::note_compiled(const SharedText& version) {
  const std::lock_guard lock(mutex_);
  History& history = by_identity_[version->identity];
  const auto found = llvm::find(history.later, version);
  if (found == history.later.end()) return;
  history.compiled = version;
  history.later.erase(found, history.later.end());
}

}  // namespace jescape::lsp
