#include "cli/output.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>

#include "support/error.h"
#include "support/input_files.h"
#include "support/threads/interrupts.h"
#include "support/threads/thread_pool.h"

namespace jescape::cli {
namespace {

namespace fs = llvm::sys::fs;
using Writer = llvm::function_ref<void(llvm::raw_ostream&)>;

constexpr std::size_t buffer_size = 1 << 16;
/// Of links that lead to links. A ring of them ends here, and is then an error of the write.
constexpr unsigned max_links = 8;

ColorChoice message_color = ColorChoice::Auto;
/// The temporary file that is being written, if any.
std::atomic<const char*> half_written = nullptr;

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
  const InterruptsPutOff interrupts;
  llvm::SmallString<256> temporary(llvm::sys::path::parent_path(target));
  llvm::SmallString<32> name;
  fs::createUniquePath(".jescape-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  llvm::sys::path::append(temporary, name);
  int descriptor = -1;
  const unsigned mode = fs::exists(old) ? old.permissions() : fs::all_read | fs::all_write;
  std::error_code error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew, fs::OF_None, mode);
  if (error) return error;
  half_written = temporary.c_str();
  const auto forget = llvm::make_scope_exit([] { half_written = nullptr; });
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

/// A device or a pipe, which has nothing to keep.
bool is_stream(const llvm::Twine& path) { return fs::exists(path) && !fs::is_regular_file(path); }

/// Where a write lands, though folders on the way, or the target of a link, may not exist yet.
std::filesystem::path destination_of(const std::filesystem::path& path, unsigned links_left = max_links) {
  std::error_code ignored;
  std::filesystem::path reached;
  for (const std::filesystem::path& part : std::filesystem::absolute(path, ignored)) {
    reached = (reached / part).lexically_normal();
    if (links_left > 0 && std::filesystem::is_symlink(reached, ignored)) {
      const std::filesystem::path target = std::filesystem::read_symlink(reached, ignored);
      reached = destination_of(reached.parent_path() / target, links_left - 1);
    }
  }
  return reached;
}

std::error_code write_path(llvm::StringRef path, Writer write) {
  if (is_stream(path)) {
    int descriptor = -1;
    const std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
    return error ? error : write_descriptor(descriptor, write);
  }
  const std::filesystem::path target = destination_of(path.str());
  fs::file_status old;
  std::error_code error = fs::status(target.string(), old);
  if (!error) error = fs::access(target.string(), fs::AccessMode::Write);
  if (error == std::errc::no_such_file_or_directory)
    error = fs::create_directories(target.parent_path().string(), true, fs::all_all);
  return error ? error : replace(target.string(), old, write);
}

bool is_standard_output(llvm::StringRef path) { return path.empty() || path == "-" || path == "/dev/stdout"; }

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

llvm::Error check_outputs(llvm::ArrayRef<std::string> paths) {
  std::map<std::filesystem::path, std::string> taken;
  for (const std::string& given : paths) {
    const std::string path = is_standard_output(given) ? "/dev/stdout" : given;
    if (is_stream(path)) continue;
    const std::string name = is_standard_output(given) ? "standard output" : path;
    const std::filesystem::path destination = destination_of(path);
    if (const auto [other, is_new] = taken.try_emplace(destination, name); !is_new)
      return make_error("two outputs name one file: " + other->second + " and " + name);
    if (is_standard_output(given)) continue;
    std::optional<std::string> input = find_input(path);
    if (!input) input = find_input(destination);
    if (input) {
      return make_error("cannot write " + path + ": that would overwrite " +
                        (*input == path ? "a file that" : *input + ", which") + " this command reads");
    }
  }
  return llvm::Error::success();
}

llvm::Error write_file(llvm::StringRef path, Writer write) {
  if (is_standard_output(path))
    return cannot_write("standard output", write_descriptor(STDOUT_FILENO, write));
  if (llvm::Error error = check_outputs(path.str())) return error;
  return rewrite_input(path, write);
}

llvm::Error rewrite_input(llvm::StringRef path, Writer write) {
  return cannot_write(path, write_path(path, write));
}

llvm::Error write_output(const Settings& settings, llvm::function_ref<void(report::Terminal&)> write) {
  return write_file(settings.out, [&](llvm::raw_ostream& stream) {
    report::Terminal out(stream,
                         uses_color(settings.color, is_standard_output(settings.out) ? STDOUT_FILENO : -1));
    write(out);
  });
}

void print_error(const llvm::Twine& message) { print_message({"error:", report::Style::Bad}, message); }
void print_warning(const llvm::Twine& message) {
  print_message({"warning:", report::Style::Caution}, message);
}
void print_warnings(llvm::ArrayRef<std::string> messages) { llvm::for_each(messages, print_warning); }

void print_note(const llvm::Twine& message) { print_message({"note:", report::Style::Accent}, message); }
void end_when_exhausted(int status) {
  static int exit_status;
  exit_status = status;
  // It allocates nothing, and other threads that run out wait in it for the end.
  llvm::install_bad_alloc_error_handler([](void*, const char* reason, bool) {
    static std::mutex first;
    first.lock();
    if (const char* path = half_written) unlink(path);
    const llvm::StringRef message =
        llvm::StringRef(reason) == out_of_threads
            ? "error: the system refused another thread; ask for fewer with --jobs\n"
            : "error: out of memory; allow more, or use fewer --jobs or a smaller input\n";
    std::ignore = ::write(STDERR_FILENO, message.data(), message.size());
    _exit(exit_status);
  });
  llvm::install_out_of_memory_new_handler();
}

void set_message_color(ColorChoice choice) { message_color = choice; }

Progress progress_bar(llvm::StringRef label) {
  if (!is_capable_terminal(STDERR_FILENO)) return {};
  return [bar = std::make_shared<ProgressBar>(label)](std::size_t done, std::size_t total) {
    bar->update(done, total);
  };
}

}  // namespace jescape::cli
