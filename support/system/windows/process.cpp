#include "support/system/process.h"

#include <fcntl.h>
#include <io.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Process.h>

#include <array>
#include <cstdio>

#include "support/system/windows/api.h"
// It needs the types of the header above.
#include <shellapi.h>

namespace jescape {

std::vector<std::string> start_process(int /*count*/, char** /*arguments*/) {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // Those of `main` have lost what the local code page lacks. LLVM's would have each `*` expanded.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (const wchar_t* word : llvm::ArrayRef(wide, count))
    llvm::convertWideToUTF8(word, arguments.emplace_back());
  LocalFree(static_cast<void*>(wide));
  return arguments;
}

bool is_capable_terminal(int descriptor) {
  if (descriptor != standard_output && descriptor != standard_error) return false;
  HANDLE console = GetStdHandle(descriptor == standard_output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  return llvm::sys::Process::GetEnv("TERM") != "dumb" && GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void end_at_once(int status, llvm::StringRef message, const char* leftover) {
  static std::array<wchar_t, UNICODE_STRING_MAX_CHARS> wide;
  if (leftover && MultiByteToWideChar(CP_UTF8, 0, leftover, -1, wide.data(), wide.size()))
    DeleteFileW(wide.data());
  _write(standard_error, message.data(), message.size());
  _exit(status);
}

}  // namespace jescape
