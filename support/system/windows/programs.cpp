#include "support/system/programs.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <atomic>

#include "support/error.h"
#include "support/system/paths.h"
#include "support/system/windows/api.h"

namespace jescape {
namespace {

namespace path = llvm::sys::path;

std::atomic<bool> was_interrupted = false;

/// The console tells the child too.
BOOL WINAPI note_interrupt(DWORD event) {
  if (event != CTRL_BREAK_EVENT) was_interrupted = true;  // For that one, a JVM only prints its threads.
  return TRUE;
}

/// Beside `mvn.cmd` lies `mvn`, a script for other systems, so a file with no ending does not count.
std::optional<std::string> with_ending(const std::string& file) {
  for (const char* ending : {".exe", ".cmd", ".bat", ".com"}) {
    std::string whole = llvm::StringRef(file).ends_with_insensitive(ending) ? file : file + ending;
    if (llvm::sys::fs::is_regular_file(whole)) return whole;
  }
  return std::nullopt;
}

std::wstring widened(llvm::StringRef text) {
  std::wstring wide;
  llvm::ConvertUTF8toWide(text, wide);
  return wide;
}

}  // namespace

/// LLVM's search starts in the working folder, which may hold a stranger's files.
std::optional<std::string> find_program(llvm::StringRef name) {
  if (path::has_parent_path(name)) return with_ending(with_slashes(name));
  const std::string folders = llvm::sys::Process::GetEnv("PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(folders, ';')) {
    if (folder.empty()) continue;
    if (auto program = with_ending(path_from(folder.trim('"'), name))) return program;
  }
  return std::nullopt;
}

void set_variable(const char* name, const std::string& value) {
  SetEnvironmentVariableW(widened(name).c_str(), widened(value).c_str());
}

llvm::Expected<Ending> run_to_its_end(const std::string& program, llvm::ArrayRef<std::string> command) {
  SetConsoleCtrlHandler(note_interrupt, TRUE);
  const auto restore = llvm::make_scope_exit([] { SetConsoleCtrlHandler(note_interrupt, FALSE); });
  // cmd.exe, which runs a script, finds it by the first word, and takes a slash there for an option.
  llvm::SmallString<128> native(program);
  path::native(native, PathStyle::windows_backslash);
  std::vector<llvm::StringRef> words(command.begin(), command.end());
  words.front() = native;
  std::string problem;
  bool has_failed = false;
  const int status = llvm::sys::ExecuteAndWait(native, words, std::nullopt, {}, 0, 0, &problem, &has_failed);
  if (has_failed) return make_error(problem);
  return Ending{status, was_interrupted};
}

}  // namespace jescape
