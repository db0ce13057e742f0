#include "analysis/models/table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include "analysis/body/jdk_facts.h"
#include "support/glob.h"

namespace jescape::analysis {

llvm::ArrayRef<const ModelRow*> model_table() {
  static const std::vector<const ModelRow*> table = [] {
    std::vector<const ModelRow*> rows;
    for (const auto part : {native_rows(), unread_rows(), text_rows(), collection_rows(), stream_rows()})
      llvm::append_range(rows, llvm::make_pointer_range(part));
    return rows;
  }();
  return table;
}

bool names_class(llvm::StringRef patterns, const classfile::Class& type) {
  return llvm::any_of(llvm::split(patterns, ' '),
                      [&](llvm::StringRef pattern) { return glob_matches(pattern, type.name); });
}

bool names_method(llvm::StringRef patterns, const classfile::Method& method) {
  const llvm::SmallString<128> signature{method.name, method.descriptor};
  return llvm::any_of(llvm::split(patterns, ' '), [&](llvm::StringRef pattern) {
    return glob_matches(pattern, pattern.contains('(') ? signature.str() : method.name);
  });
}

llvm::SmallVector<const ModelRow*, 4> rows_for(const classfile::Class& type) {
  llvm::SmallVector<const ModelRow*, 4> rows;
  const bool is_read = type.origin != classfile::Origin::Jdk || jdk::adapts_container(type);
  const char* tried = nullptr;
  bool is_named = false;
  for (const ModelRow* row : model_table()) {
    if (row->holds == ModelRow::Holds::IfNotInput && is_read) continue;
    if (std::exchange(tried, row->classes.data()) != row->classes.data())
      is_named = names_class(row->classes, type);
    if (is_named) rows.push_back(row);
  }
  return rows;
}

const ModelRow* row_for(llvm::ArrayRef<const ModelRow*> rows, const classfile::Method& method) {
  const auto* row = llvm::find_if(rows, [&](const ModelRow* candidate) {
    return (candidate->holds != ModelRow::Holds::IfNative || method.is_native()) &&
           names_method(candidate->methods, method);
  });
  return row == rows.end() ? nullptr : *row;
}

}  // namespace jescape::analysis
