#include "cli/output.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Process.h>

#include <chrono>
#include <map>
#include <mutex>

#include "support/error.h"
#include "support/input_files.h"
#include "support/output_files.h"
#include "support/system/files.h"
#include "support/system/process.h"
#include "support/threads/thread_pool.h"

namespace jescape::cli {
namespace {

ColorChoice message_color = ColorChoice::Auto;

bool uses_color(ColorChoice choice, int descriptor) {
  if (choice == ColorChoice::Never) return false;
  // This also readies a console for the colour that is forced on it.
  const bool is_capable = is_capable_terminal(descriptor);
  return choice == ColorChoice::Always ||
         (is_capable && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
}

llvm::Error cannot_write(llvm::StringRef path, std::error_code cause) {
  return cause ? make_error("cannot write " + path + ": " + cause.message()) : llvm::Error::success();
}

bool is_standard_output(llvm::StringRef path) { return path.empty() || path == "-" || path == "/dev/stdout"; }

void print_message(const report::Span& label, const llvm::Twine& message) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  report::Terminal out(stream, uses_color(message_color, standard_error));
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
  std::map<std::string, std::string> taken;
  for (const std::string& given : paths) {
    const std::string path = is_standard_output(given) ? "/dev/stdout" : given;
    if (is_stream(path)) continue;
    const std::string name = is_standard_output(given) ? "standard output" : path;
    const std::string destination = resolve_links(path);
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
    return cannot_write("standard output", write_descriptor(standard_output, write));
  if (llvm::Error error = check_outputs(path.str())) return error;
  return rewrite_input(path, write);
}

llvm::Error rewrite_input(llvm::StringRef path, Writer write) {
  return cannot_write(path, write_path(path, write));
}

llvm::Error write_output(const Settings& settings, llvm::function_ref<void(report::Terminal&)> write) {
  return write_file(settings.out, [&](llvm::raw_ostream& stream) {
    report::Terminal out(stream,
                         uses_color(settings.color, is_standard_output(settings.out) ? standard_output : -1));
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
    const llvm::StringRef message =
        llvm::StringRef(reason) == out_of_threads
            ? "error: the system refused another thread; ask for fewer with --jobs\n"
            : "error: out of memory; allow more, or use fewer --jobs or a smaller input\n";
    end_at_once(exit_status, message, half_written_file());
  });
  llvm::install_out_of_memory_new_handler();
}

void set_message_color(ColorChoice choice) { message_color = choice; }

Progress progress_bar(llvm::StringRef label) {
  if (!is_capable_terminal(standard_error)) return {};
  return [bar = std::make_shared<ProgressBar>(label)](std::size_t done, std::size_t total) {
    bar->update(done, total);
  };
}

}  // namespace jescape::cli
