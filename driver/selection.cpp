#include "driver/selection.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "classfile/names.h"
#include "gate/rules/method_pattern.h"
#include "gate/rules/policy.h"
#include "support/error.h"
#include "support/suggestions.h"
#include "support/text.h"

namespace jescape::driver {
namespace {

using classfile::Method;
using gate::MethodPattern;
using Names = llvm::ArrayRef<llvm::StringRef>;

std::string dotted(std::string name) {
  std::ranges::replace(name, '/', '.');
  return name;
}

std::string binary_name(llvm::StringRef name) { return dotted(classfile::to_utf8(name)); }
std::string package_name(llvm::StringRef name) {
  return binary_name(name.take_front(name.rfind('/') + 1).rtrim('/'));
}

bool package_matches(const std::string& pattern, llvm::StringRef class_name) {
  return gate::Pattern{dotted(pattern), ""}.covers_package(package_name(class_name));
}

bool class_or_outer_matches(const std::string& pattern, llvm::StringRef class_name) {
  const std::string name = classfile::to_utf8(class_name);
  return gate::class_matches(pattern, name) || gate::class_matches(pattern + "$*", name);
}

bool method_admits(const std::string& pattern, llvm::StringRef class_name) {
  return MethodPattern(pattern).admits(class_name);
}

using ClassTest = bool (*)(const std::string& pattern, llvm::StringRef class_name);

llvm::Error check_patterns(llvm::ArrayRef<std::string> patterns, ClassTest test, Names names,
                           llvm::StringRef what) {
  for (const std::string& pattern : patterns) {
    if (llvm::any_of(names, [&](llvm::StringRef name) { return test(pattern, name); })) continue;
    std::vector<std::string> known;
    for (const llvm::StringRef name : names)
      known.push_back(what == "package" ? package_name(name) : binary_name(name));
    return no_match(what, llvm::StringRef(pattern).split('#').first, known);
  }
  return llvm::Error::success();
}

llvm::Error keep_matching(llvm::ArrayRef<std::string> texts, std::vector<const Method*>& methods) {
  const std::vector<MethodPattern> patterns(texts.begin(), texts.end());
  for (const auto& [text, pattern] : llvm::zip(texts, patterns)) {
    const MethodPattern& wanted = pattern;
    if (llvm::any_of(methods, [&](const Method* method) { return wanted.matches(*method); })) continue;
    std::vector<std::string> known;
    known.reserve(methods.size());
    for (const Method* method : methods) {
      known.push_back(
          (wanted.names_class() ? classfile::qualified_name(*method) : classfile::to_utf8(method->name)) +
          (wanted.names_parameters() ? classfile::to_utf8(method->descriptor) : ""));
    }
    return no_match("method with code", text, known);
  }
  llvm::erase_if(methods, [&](const Method* method) {
    return llvm::none_of(patterns, [&](const MethodPattern& pattern) { return pattern.matches(*method); });
  });
  return llvm::Error::success();
}

}  // namespace

llvm::Error no_match(llvm::StringRef what, llvm::StringRef wanted, llvm::ArrayRef<std::string> names) {
  std::string message = "no " + what.str() + " in the input matches `" + printable(wanted) + "`";
  const char* lead = "; the nearest:\n";
  for (const std::string& name : nearest_names(wanted, names))
    message += std::exchange(lead, "\n") + printable(name);
  return make_error(message);
}

bool Selection::admits(llvm::StringRef class_name) const {
  const auto passes = [&](llvm::ArrayRef<std::string> patterns, ClassTest test) {
    return patterns.empty() ||
           llvm::any_of(patterns, [&](const std::string& each) { return test(each, class_name); });
  };
  return passes(packages, package_matches) && passes(classes, class_or_outer_matches) &&
         passes(methods, method_admits);
}

llvm::Expected<Selected> Selection::apply(Session& session) const {
  const Names all = session.program().input_names();
  if (llvm::Error error = check_patterns(packages, package_matches, all, "package")) return error;
  if (llvm::Error error = check_patterns(classes, class_or_outer_matches, all, "class")) return error;
  if (llvm::Error error = check_patterns(methods, method_admits, all, "class")) return error;
  std::vector<llvm::StringRef> names;
  llvm::copy_if(all, std::back_inserter(names), [&](llvm::StringRef name) { return admits(name); });
  auto loaded = session.program().load_inputs(names);
  if (!loaded) return loaded.takeError();
  Selected selected{.classes = *loaded, .methods = analysis::methods_of(*loaded), .is_everything = empty()};
  if (!methods.empty()) {
    if (llvm::Error error = keep_matching(methods, selected.methods)) return error;
  }
  return selected;
}

}  // namespace jescape::driver
