#include "classfile/nest.h"

#include "classfile/attributes.h"

namespace jescape::classfile {

const Class& nest_host_of(Program& program, const Class& type) {
  const llvm::StringRef name = nest_host(type);
  return name.empty() ? type : program.find(name);
}

std::vector<const Class*> nest_of(Program& program, const Class& type) {
  std::vector<const Class*> classes = {&nest_host_of(program, type)};
  for (const llvm::StringRef name : nest_members(*classes.front())) classes.push_back(&program.find(name));
  return classes;
}

}  // namespace jescape::classfile
