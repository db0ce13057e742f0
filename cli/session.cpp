#include "cli/session.h"

#include "cli/output.h"

namespace jescape::cli {

llvm::Expected<Session&> open_session(const Settings& settings) {
  auto session = Session::open(settings, progress_bar);
  if (!session) return session.takeError();
  return keep_until_exit(std::move(*session));
}

void declare_selection(Options& options, Selection& selection) {
  options.values("--package", "NAME", selection.packages,
                 "Only this package and those below it; * matches anything");
  options.values("--class", "NAME", selection.classes,
                 "Only this class and those inside it; the package may be left out");
  options.values("--method", "GLOB", selection.methods, "Only methods that match CLASS#NAME, or NAME");
}

void declare_caller_levels(Options& options, unsigned& levels) {
  options.number("--callers", levels,
                 "Look this many calls up, at most 4, for callers that capture an object");
}

}  // namespace jescape::cli
