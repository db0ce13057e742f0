// `jescape record`: runs a Java command, and keeps a recording of its allocations.
#include <llvm/Support/FileSystem.h>

#include "alloc-model/profile/recorder_options.h"
#include "classfile/files/folder.h"
#include "cli/command.h"
#include "cli/output.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/process/child_process.h"
#include "support/system/paths.h"

namespace jescape::cli {
namespace {

namespace fs = llvm::sys::fs;

/// The JVM drops whole chunks, so a recording that it cut is somewhat below the limit.
constexpr double share_of_limit_when_cut = 0.9;

std::uint64_t size_of(const std::string& file) {
  std::uint64_t size = 0;
  return fs::file_size(file, size) ? 0 : size;
}

/// The largest first. A JVM that was killed leaves an empty file.
std::vector<std::string> recordings_in(const std::string& folder) {
  std::vector<std::string> files = classfile::files_in(folder, "");
  std::erase_if(files, [](const std::string& file) { return size_of(file) == 0; });
  std::ranges::sort(files, std::greater(),
                    [](const std::string& file) { return std::pair(size_of(file), file); });
  return files;
}

/// `app.jfr`, `app-2.jfr` and so on.
std::string numbered(std::string out, std::size_t index) {
  if (index == 0) return out;
  return out.insert(out.size() - llvm::sys::path::extension(out).size(), "-" + std::to_string(index + 1));
}

llvm::Error keep(const std::string& recording, const std::string& path) {
  const auto content = read_file(recording);
  if (!content) return make_error(recording + ": " + content.getError().message());
  const llvm::StringRef bytes = (*content)->getBuffer();
  if (llvm::Error error = write_file(path, [&](llvm::raw_ostream& out) { out << bytes; }))
    return make_error(llvm::toString(std::move(error)) + "\nThe recording is in " + recording);
  print_note("wrote " + path + " (" + report::format_bytes(bytes.size()) + ")");
  if (bytes.size() > share_of_limit_when_cut * alloc_model::most_recorded_bytes)
    print_warning(path +
                  " is as large as it may be, and may lack the start of the run; shorten it with --duration");
  return llvm::Error::success();
}

class RecordCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.command_to_run(command_,
                           "After `--`: java, or a script or build tool that starts it; JDK 17 or later");
    options.flag("--exact", recorder_.is_exact, "Record every object, on G1; slow, so for short runs");
    options.flag("--no-escape-analysis", recorder_.without_escape_analysis,
                 "Turn it off, to learn what C2 removes");
    options.number("--delay", recorder_.delay, "Start after this many seconds, once the program is warm");
    options.number("--duration", recorder_.duration, "Record for this many seconds, not to the end");
    options.out("FILE", "Where the recording goes (default: app.jfr)");
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (command_.empty())
      return make_error("record needs a command, as in: jescape record -- java -jar app.jar");
    const std::string out = settings.out.empty() ? "app.jfr" : settings.out;
    if (out == "-") return make_error("--out needs a file, since the command writes to standard output");
    if (fs::is_directory(out)) return make_error("cannot write " + out + ": it is a folder");
    llvm::for_each(command_, note_input);
    if (llvm::Error error = check_outputs(out)) return error;

    llvm::SmallString<128> folder;
    if (const std::error_code error = fs::createUniqueDirectory("jescape-record", folder))
      return make_error("cannot make a temporary folder: " + error.message());
    llvm::Expected<Ending> ending = run_recorded(absolute_path(folder));
    const std::vector<std::string> recordings = recordings_in(folder.c_str());
    for (const auto [index, recording] : llvm::enumerate(recordings)) {
      if (llvm::Error error = keep(recording, numbered(out, index)))
        return llvm::joinErrors(ending.takeError(), std::move(error));
    }
    std::ignore = fs::remove_directories(folder);
    if (!ending) return ending.takeError();
    return conclude(*ending, recordings.size(), out);
  }

 private:
  llvm::Expected<Ending> run_recorded(const std::string& folder) const {
    llvm::Expected<std::string> flags = recorder_.flags(folder);
    if (!flags) return flags.takeError();
    return run_in_foreground(command_, alloc_model::RecorderOptions::variable, *flags);
  }

  llvm::Expected<ExitStatus> conclude(Ending ending, std::size_t recordings, const std::string& out) const {
    const bool has_failed = ending.status != 0 && !ending.was_interrupted;
    const std::string failure =
        "`" + command_.front() + "` " +
        (ending.status > 0 ? "ended with status " + std::to_string(ending.status) : "did not end normally");
    if (recordings == 0) {
      return make_error(
          (has_failed ? failure + ", and " : "") + "nothing was recorded\n" +
          "The command must start a JVM of JDK 17 or later, which must end by itself or on Ctrl-C" +
          (recorder_.delay > 0 ? ", and outlast --delay." : "."));
    }
    if (recordings > 1) print_note(count_of(recordings, "JVM") + " ran; the largest recording is " + out);
    if (has_failed) return make_error(failure);
    print_note("next: jescape heap INPUT --profile " + out);
    return ExitStatus::Done;
  }

  std::vector<std::string> command_;
  alloc_model::RecorderOptions recorder_;
};

const Registration<RecordCommand> registration({
    .name = "record",
    .summary = "Run a Java command, and record what it allocates",
    .examples = "  jescape record -- java -jar app.jar\n"
                "  jescape record --delay 30 --duration 60 -o warm.jfr -- bin/server\n"
                "  jescape record --exact -- java -cp app.jar com.acme.Benchmark",
});

}  // namespace
}  // namespace jescape::cli
