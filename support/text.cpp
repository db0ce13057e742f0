#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace jescape {

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string count_of(std::uint64_t count, llvm::StringRef noun) {
  const char* plural = noun.ends_with("s") ? "es" : "s";
  return format_count(count) + " " + noun.str() + (count == 1 ? "" : plural);
}

bool is_plain_ascii(llvm::StringRef text) { return llvm::all_of(text, llvm::isPrint); }

bool is_control(char32_t code) {
  return (code < 0x20 && code != '\t') || (code >= 0x7f && code < 0xa0) ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string printable(llvm::StringRef text) {
  if (is_plain_ascii(text)) return text.str();
  std::string result;
  while (!text.empty()) {
    const llvm::UTF8* next = text.bytes_begin();
    llvm::UTF32 code = 0;
    const bool decoded = llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) ==
                         llvm::conversionOK;
    const llvm::StringRef character = text.take_front(decoded ? next - text.bytes_begin() : 1);
    if (decoded && !is_control(code)) {
      result += character;
    } else {
      for (const char byte : character) result += "\\x" + llvm::toHex(llvm::StringRef(&byte, 1), true);
    }
    text = text.drop_front(character.size());
  }
  return result;
}

}  // namespace jescape
