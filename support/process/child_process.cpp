#include "support/process/child_process.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <map>

#include "support/error.h"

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

llvm::Expected<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const char* variable,
                                         const std::string& addition) {
  const std::string& name = command.front();
  const llvm::ErrorOr<std::string> program = name.empty()
                                                 ? std::make_error_code(std::errc::no_such_file_or_directory)
                                                 : llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program))
    return make_error("cannot run `" + name + "`: no such program, or it is not executable");
  const char* earlier = std::getenv(variable);
  setenv(variable, (earlier ? earlier + (" " + addition) : addition).c_str(), 1);

  std::map<int, struct sigaction> before;
  struct sigaction action = {};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    sigaction(signal, nullptr, &before[signal]);
    if (before[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  const auto restore = llvm::make_scope_exit([&] {
    child = 0;
    for (const auto& [signal, handling] : before) sigaction(signal, &handling, nullptr);
  });

  std::string problem;
  const llvm::sys::ProcessInfo process = llvm::sys::ExecuteNoWait(
      *program, std::vector<llvm::StringRef>(command.begin(), command.end()), std::nullopt, {}, 0, &problem);
  if (process.Pid == 0) return make_error("cannot run `" + name + "`: " + problem);
  child = process.Pid;
  const int status = llvm::sys::Wait(process, std::nullopt).ReturnCode;
  return Ending{status, was_interrupted};
}

}  // namespace jescape
