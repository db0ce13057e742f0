#include "support/process/child_process.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "support/error.h"

namespace jescape {

llvm::Expected<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const char* variable,
                                         const std::string& addition) {
  const std::string cannot_run = "cannot run `" + command.front() + "`";
  const std::optional<std::string> program = find_program(command.front());
  if (!program) return make_error(cannot_run + ": no such program, or it is not executable");
  const std::optional<std::string> earlier = llvm::sys::Process::GetEnv(variable);
  set_variable(variable, earlier ? *earlier + " " + addition : addition);
  llvm::Expected<Ending> ending = run_to_its_end(*program, command);
  if (!ending) return in_context(cannot_run, ending.takeError());
  return ending;
}

std::string messages_of(llvm::ArrayRef<llvm::StringRef> command) {
  constexpr unsigned most_seconds = 30;
  llvm::SmallString<128> file;
  if (llvm::sys::fs::createTemporaryFile("jescape-messages", "txt", file)) return "";
  const llvm::FileRemover remover(file);
  llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, {"", "", file.str()}, most_seconds);
  const auto messages = llvm::MemoryBuffer::getFile(file);
  return messages ? (*messages)->getBuffer().str() : "";
}

}  // namespace jescape
