#include "gate/rules/method_pattern.h"

#include <algorithm>

#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "gate/matching/tokens.h"
#include "support/glob.h"

namespace jescape::gate {
namespace {

std::string dotted(llvm::StringRef name) {
  std::string text = name.str();
  std::ranges::replace_if(text, [](char each) { return each == '/' || each == '$'; }, '.');
  return text;
}

}  // namespace

bool class_matches(llvm::StringRef pattern, llvm::StringRef class_name) {
  const std::string glob = dotted(pattern), whole = dotted(class_name);
  if (glob_matches(glob, whole)) return true;
  const std::size_t package_end = class_name.find_last_of("/.");
  for (std::size_t cut = std::min(package_end, class_name.find('$', package_end + 1));
       cut != llvm::StringRef::npos; cut = class_name.find('$', cut + 1)) {
    if (glob_matches(glob, llvm::StringRef(whole).drop_front(cut + 1))) return true;
  }
  return false;
}

std::string parameters_of(const classfile::Method& method) {
  std::string text;
  for (const llvm::StringRef descriptor : classfile::parameter_types(method.descriptor)) {
    llvm::StringRef name = descriptor.ltrim('[');
    const bool is_class = name.consume_front("L");
    const llvm::StringRef package = name.take_front(name.rfind('/') + 1).rtrim('/');
    const bool is_implied =
        is_class && !package.empty() && (package == "java/lang" || package == method.owner->package());
    const std::string type = classfile::java_type(descriptor);
    text += (text.empty() ? "" : ",") + (is_implied ? type.substr(type.rfind('.') + 1) : type);
  }
  std::ranges::replace(text, '(', '_');
  return "(" + without_numbers(text) + ")";
}

MethodPattern::MethodPattern(llvm::StringRef text) : text_(text) {
  const llvm::StringRef names = text.split('(').first;
  parameters_ = text.drop_front(names.size());
  std::erase(parameters_, ' ');
  if (parameters_ == "()") parameters_.clear();  // As people write the name of any method.
  const std::size_t cut = names.contains('#') ? names.find('#') : names.rfind('.');
  name_ = names.substr(cut + 1);
  if (cut == llvm::StringRef::npos) return;
  owner_ = names.take_front(cut);
  if (!names.contains('#')) whole_class_ = names;
}

bool MethodPattern::admits(llvm::StringRef class_name) const {
  const std::string name = classfile::to_utf8(class_name);
  return owner_.empty() || class_matches(owner_, name) ||
         (!whole_class_.empty() && class_matches(whole_class_, name));
}

bool MethodPattern::matches_name(llvm::StringRef class_name, llvm::StringRef name) const {
  llvm::StringRef host = name;
  if (host.consume_front("lambda$")) host = host.split('$').first;
  if (host == "<init>") host = "new";
  const bool fits =
      glob_matches(name_, name) || glob_matches(name_, host) || (host == "new" && name_ == "<init>");
  return (fits && (owner_.empty() || class_matches(owner_, class_name))) ||
         (!whole_class_.empty() && class_matches(whole_class_, class_name));
}

bool MethodPattern::matches(const classfile::Method& method) const {
  return matches_name(classfile::to_utf8(method.owner->name), classfile::to_utf8(method.name)) &&
         (method.descriptor.starts_with(parameters_) || glob_matches(parameters_, parameters_of(method)));
}

bool MethodPattern::matches(llvm::StringRef class_name, llvm::StringRef name,
                            llvm::StringRef parameters) const {
  return matches_name(class_name, name) && (parameters_.empty() || glob_matches(parameters_, parameters));
}

}  // namespace jescape::gate
