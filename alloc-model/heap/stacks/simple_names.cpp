#include "alloc-model/heap/stacks/simple_names.h"

#include <llvm/ADT/StringMap.h>

#include "alloc-model/heap/stacks/generated_code.h"

namespace jescape::alloc_model {
namespace {

using classfile::Class;
using classfile::Origin;
using llvm::StringRef;

StringRef simple_name(StringRef name) { return name.substr(name.rfind('/') + 1); }

class SimpleNames {
 public:
  explicit SimpleNames(classfile::Program& program) : program_(program) {}

  /// With `method`, only a class that declares one of that name will do.
  std::string full_name(StringRef name, StringRef method = "") {
    if (const StringRef maker = without_lambda_mark(name); maker != name)
      return full_name(maker) + name.drop_front(maker.size()).str();
    for (const Origin origin : {Origin::Input, Origin::Library, Origin::Jdk}) {
      llvm::SmallVector<const Class*, 1> found = classes_of(origin).lookup(name);
      llvm::erase_if(found, [&](const Class* type) {
        return !method.empty() && !llvm::is_contained(llvm::map_range(type->methods, name_of), method);
      });
      // The JDK's other modules have many namesakes of its core classes.
      if (origin == Origin::Jdk && found.size() > 1)
        llvm::erase_if(found, [](const Class* type) { return !is_core(*type); });
      if (!found.empty()) return (found.size() == 1 ? found.front()->name : name).str();
    }
    return name.str();
  }

 private:
  using Index = llvm::StringMap<llvm::SmallVector<const Class*, 1>>;

  static StringRef name_of(const classfile::Method& method) { return method.name; }
  static bool is_core(const Class& type) {
    return type.name.starts_with("java/lang/") || type.name.starts_with("java/util/") ||
           type.name.starts_with("jdk/internal/misc/");
  }

  const Index& classes_of(Origin origin) {
    std::optional<Index>& index = indexes_[static_cast<std::size_t>(origin)];
    if (index) return *index;
    index.emplace();
    for (const Class* type : program_.classes_of(origin)) (*index)[simple_name(type->name)].push_back(type);
    return *index;
  }

  classfile::Program& program_;
  std::array<std::optional<Index>, 3> indexes_;
};

}  // namespace

void restore_packages(Profile& profile, classfile::Program& program) {
  auto has_package = [](const ProfiledMethod& method) {
    return !method.hidden && StringRef(method.class_name).contains('/');
  };
  if (profile.is_recording || llvm::any_of(profile.methods, has_package)) return;
  SimpleNames names(program);
  for (ProfiledMethod& method : profile.methods)
    method.class_name = names.full_name(method.class_name, method.name);
  for (SampledStack& stack : profile.stacks) {
    const StringRef type = stack.type, element = type.ltrim('[');
    if (element.size() == type.size()) {
      stack.type = names.full_name(type);
    } else if (element.ends_with(";")) {
      stack.type =
          type.drop_back(element.size() - 1).str() + names.full_name(element.drop_front().drop_back()) + ";";
    }
  }
}

}  // namespace jescape::alloc_model
