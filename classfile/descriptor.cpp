#include "classfile/descriptor.h"

namespace jescape::classfile {
namespace {

constexpr std::size_t max_dimensions = 255;

/// The length of the field descriptor that `text` starts with; 0 if there is none.
std::size_t type_length(llvm::StringRef text) {
  std::size_t dimensions = 0;
  while (dimensions < text.size() && text[dimensions] == '[') ++dimensions;
  if (dimensions == text.size() || dimensions > max_dimensions) return 0;
  switch (text[dimensions]) {
    case 'B':
    case 'C':
    case 'D':
    case 'F':
    case 'I':
    case 'J':
    case 'S':
    case 'Z': return dimensions + 1;
    case 'L': {
      const std::size_t end = text.find(';', dimensions);
      return end == llvm::StringRef::npos || end == dimensions + 1 ? 0 : end + 1;
    }
    default: return 0;
  }
}

/// What follows the parameters, from the `)` on. A class's name may itself hold a `)`.
llvm::StringRef after_parameters(llvm::StringRef descriptor) {
  llvm::StringRef rest = descriptor.substr(1);
  while (const std::size_t length = type_length(rest)) rest = rest.drop_front(length);
  return rest;
}

}  // namespace

llvm::SmallVector<llvm::StringRef, 8> parameter_types(llvm::StringRef descriptor) {
  llvm::SmallVector<llvm::StringRef, 8> types;
  llvm::StringRef rest = descriptor.substr(1);
  while (const std::size_t length = type_length(rest)) {
    types.push_back(rest.take_front(length));
    rest = rest.drop_front(length);
  }
  return types;
}

llvm::StringRef return_type(llvm::StringRef descriptor) {
  if (descriptor.size() > 2 && descriptor.back() != ';' && descriptor.drop_back().back() == ')') {
    return descriptor.take_back();
  }
  return after_parameters(descriptor).substr(1);
}

bool is_field_descriptor(llvm::StringRef text) { return !text.empty() && type_length(text) == text.size(); }

bool is_method_descriptor(llvm::StringRef text) {
  if (!text.starts_with("(")) return false;
  llvm::StringRef rest = after_parameters(text);
  return rest.consume_front(")") && (rest == "V" || is_field_descriptor(rest));
}

}  // namespace jescape::classfile
