#include "alloc-model/heap/stacks/generated_code.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral lambda_mark = "$$Lambda";

bool is_made_by_jdk(StringRef name) {
  return name.starts_with("jdk/jfr/internal/handlers/") || name.contains("/reflect/Generated") ||
         name.contains("$Proxy") || name.empty();
}

}  // namespace

bool is_lambda_class(StringRef name) { return name.contains(lambda_mark); }

StringRef without_lambda_mark(StringRef name) { return name.split(lambda_mark).first; }

bool is_generated(const ProfiledMethod& method) { return method.hidden || is_made_by_jdk(method.class_name); }

bool is_all_in_sight(const Profile& profile, classfile::Program& program) {
  const auto is_found = [&](StringRef name) {
    if (name.starts_with("[") || name == "LambdaForm" || name.starts_with("java/lang/invoke/") ||
        is_made_by_jdk(name))
      return true;
    return !program.find(without_lambda_mark(name)).is_missing();
  };
  return llvm::all_of(profile.methods,
                      [&](const ProfiledMethod& method) { return is_found(method.class_name); }) &&
         llvm::all_of(profile.stacks, [&](const SampledStack& stack) { return is_found(stack.type); });
}

}  // namespace jescape::alloc_model
