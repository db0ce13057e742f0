#include "cli/output.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <mutex>

#include "support/error.h"

namespace jescape::cli {
namespace {

namespace fs = llvm::sys::fs;
using Writer = llvm::function_ref<void(llvm::raw_ostream&)>;

constexpr std::size_t buffer_size = 1 << 16;

ColorChoice message_color = ColorChoice::Auto;

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) && llvm::StringRef(std::getenv("TERM")) != "dumb";
}

bool uses_color(ColorChoice choice, int descriptor) {
  if (choice != ColorChoice::Auto) return choice == ColorChoice::Always;
  return is_capable_terminal(descriptor) && llvm::StringRef(std::getenv("NO_COLOR")).empty();
}

llvm::Error cannot_write(llvm::StringRef path, std::error_code cause) {
  return cause ? make_error("cannot write " + path + ": " + cause.message()) : llvm::Error::success();
}

std::error_code write_descriptor(int descriptor, Writer write) {
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/false);
  stream.SetBufferSize(buffer_size);
  write(stream);
  stream.flush();
  if (descriptor > STDERR_FILENO && close(descriptor) != 0 && !stream.has_error())
    return llvm::errnoAsErrorCode();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

/// Writes beside `target`, then renames. An interrupt waits until no temporary file is left.
std::error_code replace(llvm::StringRef target, const fs::file_status& old, Writer write) {
  sigset_t interrupts;
  sigset_t before;
  sigemptyset(&interrupts);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&interrupts, signal);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  const auto unblock = llvm::make_scope_exit([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  llvm::SmallString<256> temporary(llvm::sys::path::parent_path(target));
  llvm::SmallString<32> name;
  fs::createUniquePath(".jescape-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  llvm::sys::path::append(temporary, name);
  int descriptor = -1;
  const unsigned mode = fs::exists(old) ? old.permissions() : fs::all_read | fs::all_write;
  std::error_code error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None, mode);
  if (error) return error;
  if (fs::exists(old)) {
    // Only root can give a file away, and some file systems have no permissions.
    std::ignore = fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
    std::ignore = fs::setPermissions(descriptor, old.permissions());
  }
  error = write_descriptor(descriptor, write);
  if (!error) error = fs::rename(temporary, target);
  if (error) std::ignore = fs::remove(temporary);
  return error;
}

std::error_code write_path(llvm::StringRef path, Writer write) {
  fs::file_status old;
  if (fs::status(path, old)) {
    const llvm::StringRef folder = llvm::sys::path::parent_path(path);
    if (std::error_code error =
            folder.empty() ? std::error_code() : fs::create_directories(folder, true, fs::all_all)) {
      return error;
    }
    return replace(path, old, write);
  }
  if (!fs::is_regular_file(old)) {  // A device or a pipe has nothing to keep.
    int descriptor = -1;
    const std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
    return error ? error : write_descriptor(descriptor, write);
  }
  llvm::SmallString<256> target;
  if (std::error_code error = fs::real_path(path, target)) return error;
  if (std::error_code error = fs::access(target, fs::AccessMode::Write)) return error;
  return replace(target, old, write);
}

void print_message(const report::Span& label, const llvm::Twine& message) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  report::Terminal out(stream, uses_color(message_color, STDERR_FILENO));
  const std::string lines = message.str();
  out.write(label);
  llvm::StringRef indent = " ";
  for (const llvm::StringRef line : llvm::split(lines, '\n')) out.line(std::exchange(indent, "  "), line);
  llvm::errs() << text;
  llvm::errs().clear_error();
}

class ProgressBar {
 public:
  explicit ProgressBar(llvm::StringRef label) : label_(label) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (drawn_) llvm::errs() << "\r\x1b[K";
  }

  void update(std::size_t done, std::size_t total) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || total == 0 || Clock::now() < next_draw_) return;
    next_draw_ = Clock::now() + std::chrono::milliseconds(80);
    drawn_ = true;
    constexpr std::size_t width = 30;
    done = std::min(done, total);
    std::string bar(done * width / total, '=');
    bar.resize(width, ' ');
    llvm::errs() << "\r" + label_ + " [" + bar + "] " + std::to_string(done * 100 / total) + "%\x1b[K";
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::mutex mutex_;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(300);
  bool drawn_ = false;
};

}  // namespace

llvm::Error write_file(llvm::StringRef path, Writer write) {
  return cannot_write(path, write_path(path, write));
}

llvm::Error write_output(const Settings& settings, llvm::function_ref<void(report::Terminal&)> write) {
  const bool to_file = !settings.out.empty() && settings.out != "-" && settings.out != "/dev/stdout";
  const auto write_stream = [&](llvm::raw_ostream& stream) {
    report::Terminal out(stream, uses_color(settings.color, to_file ? -1 : STDOUT_FILENO));
    write(out);
  };
  if (!to_file) return cannot_write("standard output", write_descriptor(STDOUT_FILENO, write_stream));
  const auto is_out = [&](const std::string& path) { return fs::equivalent(path, settings.out); };
  if (llvm::any_of(settings.inputs, is_out) || llvm::any_of(settings.classpath, is_out) ||
      llvm::any_of(settings.sources, is_out) || is_out(settings.config)) {
    return make_error("--out " + settings.out + " would overwrite a file that this command reads");
  }
  return write_file(settings.out, write_stream);
}

void print_error(const llvm::Twine& message) { print_message({"error:", report::Style::Bad}, message); }
void print_warning(const llvm::Twine& message) {
  print_message({"warning:", report::Style::Caution}, message);
}
void print_note(const llvm::Twine& message) { print_message({"note:", report::Style::Accent}, message); }
void set_message_color(ColorChoice choice) { message_color = choice; }

Progress progress_bar(llvm::StringRef label) {
  if (!is_capable_terminal(STDERR_FILENO)) return {};
  return [bar = std::make_shared<ProgressBar>(label)](std::size_t done, std::size_t total) {
    bar->update(done, total);
  };
}

}  // namespace jescape::cli
