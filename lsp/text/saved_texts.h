// The last few versions of source files, as they were seen on disk. A build takes time, and an editor may
// save again meanwhile, so the classes need not be those of the newest.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "lsp/text/stamp.h"

namespace jescape::lsp {

struct SavedText {
  std::string path;
  /// The same for all spellings of the path.
  std::string identity;
  std::string text;
  llvm::sys::TimePoint<> arrival;
};

using SharedText = std::shared_ptr<const SavedText>;

/// A line of the text that some classes were compiled from.
struct Spot {
  /// Null if that text is not at hand.
  SharedText file;
  std::uint32_t line = 0;
};

/// Safe to use from any thread.
class SavedTexts {
 public:
  /// The newest first. It reads the file if that has changed.
  std::vector<SharedText> versions_of(const std::string& path);
  /// Classes were compiled from it, so it is kept however many follow, and those before it are not.
  void note_compiled(const SharedText& version);

 private:
  struct History {
    Stamp stamp;
    std::deque<SharedText> later;
    SharedText compiled;
  };

  std::mutex mutex_;
  std::map<std::string, History> by_identity_;
};

}  // namespace jescape::lsp
