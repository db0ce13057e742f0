#include "classfile/names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace jescape::classfile {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_ascii(llvm::StringRef text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= byte;
  return bits < 0x80;
}

/// Takes one UTF-16 code unit from the front of modified UTF-8 (JVMS 4.4.7).
char32_t take_code_unit(llvm::StringRef& text) {
  const unsigned char lead = text.front();
  text = text.drop_front();
  if (lead < 0x80) return lead;
  if (lead < 0xC0 || lead >= 0xF0) return replacement;
  const unsigned continuations = lead < 0xE0 ? 1 : 2;
  char32_t unit = lead & (0x3F >> continuations);
  for (unsigned taken = 0; taken < continuations; ++taken) {
    if (text.empty() || (text.front() & 0xC0) != 0x80) return replacement;
    unit = unit << 6 | (text.front() & 0x3F);
    text = text.drop_front();
  }
  return unit;
}

char32_t take_code_point(llvm::StringRef& text) {
  const char32_t high = take_code_unit(text);
  if (high < 0xD800 || high > 0xDFFF) return high;
  if (high > 0xDBFF || text.empty()) return replacement;
  llvm::StringRef rest = text;
  const char32_t low = take_code_unit(rest);
  if (low < 0xDC00 || low > 0xDFFF) return replacement;
  text = rest;
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

std::string dotted(llvm::StringRef name) {
  std::string text = to_utf8(name);
  for (char& letter : text) letter = letter == '/' ? '.' : letter;
  return text;
}

const char* primitive_name(char letter) {
  switch (letter) {
    case 'B': return "byte";
    case 'C': return "char";
    case 'D': return "double";
    case 'F': return "float";
    case 'I': return "int";
    case 'J': return "long";
    case 'S': return "short";
    case 'Z': return "boolean";
    default: return "void";
  }
}

}  // namespace

std::string to_utf8(llvm::StringRef text) {
  if (is_ascii(text)) return text.str();
  std::string result;
  while (!text.empty()) {
    char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = encoded;
    llvm::ConvertCodePointToUTF8(take_code_point(text), end);
    result.append(encoded, end);
  }
  return result;
}

std::string java_name(const Class& type) {
  if (type.is_array()) return java_type(type.name);
  return dotted(type.kind == ClassKind::Lambda ? type.interfaces.front()->name : type.name);
}

std::string simple_name(const Class& type) {
  std::string name = java_name(type);
  name.erase(0, name.rfind('.') + 1);
  return name;
}

std::string java_type(llvm::StringRef descriptor) {
  const llvm::StringRef element = descriptor.ltrim('[');
  std::string text = element.size() > 1 ? dotted(element.drop_front().drop_back())
                                        : primitive_name(element.empty() ? 'V' : element.front());
  for (std::size_t left = descriptor.size() - element.size(); left > 0; --left) text += "[]";
  return text;
}

std::string qualified_name(const Member& member) {
  return java_name(*member.owner) + '#' + to_utf8(member.name);
}

std::string source_path(const Class& type) {
  // Some compilers record a path. The package says where the file belongs.
  const llvm::StringRef file = type.source_file.substr(type.source_file.find_last_of("/\\") + 1);
  if (file.empty()) return {};
  return to_utf8(type.name.take_front(type.name.rfind('/') + 1)) + to_utf8(file);
}

bool name_less(const Member& left, const Member& right) {
  if (left.owner != right.owner) {
    if (const int order = left.owner->name.compare(right.owner->name)) return order < 0;
  }
  if (const int order = left.name.compare(right.name)) return order < 0;
  return left.descriptor < right.descriptor;
}

}  // namespace jescape::classfile
