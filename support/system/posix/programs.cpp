#include "support/system/programs.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <atomic>
#include <cstdlib>
#include <map>

#include "support/error.h"
#include "support/system/posix/interrupts.h"

namespace jescape {
namespace {

std::atomic<pid_t> child = 0;
std::atomic<bool> was_interrupted = false;

/// The terminal sends its signals to the child too; those of `kill` come to this process alone.
void pass_on(int signal, siginfo_t* info, void* /*context*/) {
  if (signal != SIGQUIT) was_interrupted = true;  // For that one, a JVM only prints its threads.
  if (info->si_pid != 0 && child != 0) kill(child, signal);
}

}  // namespace

std::optional<std::string> find_program(llvm::StringRef name) {
  if (name.empty()) return std::nullopt;
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  return program && llvm::sys::fs::can_execute(*program) ? std::optional(*program) : std::nullopt;
}

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

llvm::Expected<Ending> run_to_its_end(const std::string& program, llvm::ArrayRef<std::string> command) {
  std::map<int, struct sigaction> before;
  struct sigaction action = {};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : interrupts) {
    sigaction(signal, nullptr, &before[signal]);
    if (before[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  const auto restore = llvm::make_scope_exit([&] {
    child = 0;
    for (const auto& [signal, handling] : before) sigaction(signal, &handling, nullptr);
  });

  std::string problem;
  const llvm::sys::ProcessInfo process = llvm::sys::ExecuteNoWait(
      program, std::vector<llvm::StringRef>(command.begin(), command.end()), std::nullopt, {}, 0, &problem);
  if (process.Pid == 0) return make_error(problem);
  child = process.Pid;
  const int status = llvm::sys::Wait(process, std::nullopt).ReturnCode;
  return Ending{status, was_interrupted};
}

}  // namespace jescape
