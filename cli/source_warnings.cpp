#include "cli/source_warnings.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "cli/output.h"
#include "report/wording.h"

namespace jescape::cli {

void warn_of_sources(llvm::ArrayRef<driver::FileFindings> files,
                     llvm::ArrayRef<driver::SourceProblem> problems) {
  using Kind = driver::SourceProblem::Kind;
  std::map<Kind, std::vector<std::string>> messages;
  for (const auto& [file, problem] : llvm::zip(files, problems)) {
    if (!problem) continue;
    const std::string& path = file.file && !file.file->disk_path.empty() ? file.file->disk_path : file.path;
    messages[problem.kind].push_back(printable(path + ": " + problem.message));
  }
  for (const auto& [kind, lines] : messages) {
    // Each mismatch has its own cause, while one missing file says as much as a thousand.
    const std::size_t listed = kind == Kind::Mismatch || kind == Kind::Unreadable ? 20 : 3;
    for (const std::string& line : llvm::ArrayRef(lines).take_front(listed)) print_warning(line);
    if (lines.size() > listed) print_warning("likewise " + count_of(lines.size() - listed, "more file"));
  }
}

}  // namespace jescape::cli
