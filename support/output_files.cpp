#include "support/output_files.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <atomic>

#include "support/system/files.h"
#include "support/system/process.h"
#include "support/system/threads.h"

namespace jescape {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t buffer_size = 1 << 16;

std::atomic<const char*> half_written = nullptr;

/// Writes beside `target`, then renames.
std::error_code replace(llvm::StringRef target, const fs::file_status& old, Writer write) {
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
  if (fs::exists(old)) inherit_access(descriptor, old);
  error = write_descriptor(descriptor, write);
  if (!error) error = fs::rename(temporary, target);
  if (error) std::ignore = fs::remove(temporary);
  return error;
}

/// A console of Windows garbles a piece of text that ends inside a character, as a full buffer may.
void write_in_one_piece(llvm::raw_ostream& stream, Writer write) {
  std::string text;
  llvm::raw_string_ostream whole(text);
  write(whole);
  stream.SetUnbuffered();
  stream << text;
}

}  // namespace

std::error_code write_descriptor(int descriptor, Writer write) {
  const bool is_own = descriptor > standard_error;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/is_own);
  if (stream.is_displayed()) {
    write_in_one_piece(stream, write);
  } else {
    stream.SetBufferSize(buffer_size);
    write(stream);
  }
  is_own ? stream.close() : stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code write_path(llvm::StringRef path, Writer write) {
  if (is_stream(path)) {
    int descriptor = -1;
    const std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
    return error ? error : write_descriptor(descriptor, write);
  }
  const std::string target = resolve_links(path);
  fs::file_status old;
  std::error_code error = fs::status(target, old);
  if (!error) error = fs::access(target, fs::AccessMode::Write);
  if (error == std::errc::no_such_file_or_directory)
    error = fs::create_directories(llvm::sys::path::parent_path(target), true, fs::all_all);
  if (!error) without_interrupts([&] { error = replace(target, old, write); });
  return error;
}

bool is_stream(llvm::StringRef path) { return fs::exists(path) && !fs::is_regular_file(path); }

const char* half_written_file() { return half_written; }

}  // namespace jescape
