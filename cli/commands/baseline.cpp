#include "gate/baseline/baseline.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "cli/gate_support.h"
#include "cli/output.h"
#include "support/error.h"

namespace jescape::cli {

namespace {

/// A slip such as `--out app.jar` must not cost the file. A merge may put its marker on a baseline's first
/// line.
bool holds_something_else(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return false;
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return false;
  llvm::StringRef text = (*buffer)->getBuffer();
  if (text.starts_with("<<<<<<<")) text = text.split('\n').second;
  return !text.trim().empty() && !gate::is_baseline(text);
}

class BaselineCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.jvm();
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (holds_something_else(settings.out)) {
      return make_error(settings.out + " exists and is no baseline; remove it, or give another --out");
    }
    auto side = open_side(settings);
    if (!side) return side.takeError();
    if (auto error = side->analyse(gate::Scope::Everything)) return error;
    print_warnings(side->warnings());
    print_warnings(side->snapshot().live_warnings);
    auto error = write_output(
        settings, [&](report::Terminal& out) { gate::write_baseline(side->snapshot(), out.stream()); });
    if (error) return error;
    return ExitStatus::Done;
  }
};

const Registration<BaselineCommand> registration({
    .name = "baseline",
    .summary = "Write what `diff` needs of a version to a file that can be kept in git",
    .examples = R"(  jescape baseline app.jar --out jescape.baseline
  jescape diff jescape.baseline app.jar)",
});

}  // namespace

}  // namespace jescape::cli
