#include "classfile/files/class_path.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include "classfile/files/folder.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/system/paths.h"

namespace jescape::classfile {
namespace {

void add_element(llvm::StringRef element, std::vector<std::string>& paths) {
  std::vector<std::string> jars;
  if (element == "*" || element.ends_with("/*")) jars = files_in(element.drop_back().str(), ".jar");
  if (jars.empty() && !element.empty()) paths.push_back(element.str());
  llvm::append_range(paths, jars);
}

llvm::Expected<std::string> read_text(llvm::StringRef path) {
  const auto buffer = read_file(path);
  if (!buffer) return make_error(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  // PowerShell's `>` writes UTF-16.
  if (const llvm::ArrayRef<char> bytes(text.data(), text.size()); llvm::hasUTF16ByteOrderMark(bytes)) {
    std::string converted;
    if (!llvm::convertUTF16ToUTF8String(bytes, converted)) return make_error("it is not valid UTF-16");
    return converted;
  }
  if (text.contains('\0')) return make_error("it is not a text file");
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

llvm::Error add_listed_in(llvm::StringRef file, std::vector<std::string>& paths) {
  auto text = read_text(file);
  if (!text) return in_context(file + ": cannot read the class path", text.takeError());
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(*text, lines, "\r\n");
  for (const llvm::StringRef line : lines) {
    if (line.ltrim().starts_with("#")) continue;
    for (const llvm::StringRef element : split_path_list(line)) add_element(element.trim().trim('"'), paths);
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::vector<std::string>> expand_class_path(llvm::ArrayRef<std::string> lists) {
  std::vector<std::string> paths;
  for (const std::string& list : lists) {
    for (llvm::StringRef element : split_path_list(list)) {
      if (!element.consume_front("@")) {
        add_element(element, paths);
      } else if (auto error = add_listed_in(element, paths)) {
        return error;
      }
    }
  }
  return paths;
}

}  // namespace jescape::classfile
