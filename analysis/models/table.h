// The table of models: which script stands in for which methods of the JDK.
//
// Invariant: a row lists every flow that a caller can notice, of each method that it matches, on each
// supported JDK. tests/oracle/models/ holds it against the real method.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include "analysis/models/script.h"
#include "classfile/class.h"

namespace jescape::analysis {

struct ModelRow {
  enum class Holds : std::uint8_t {
    Always,
    /// Where a JDK gives the method a body, that body is read.
    IfNative,
    IfNotInput,
    /// For a call whose last argument is a literal that names one of the JDK's own charsets.
    IfOwnCharset,
  };

  /// Each is patterns joined by spaces, in which `*` is any text. The first row that matches holds.
  llvm::StringLiteral classes;
  /// Matched against the name and descriptor; a pattern with no `(` is for any descriptor.
  llvm::StringLiteral methods;
  script::Script script;
  Holds holds = Holds::Always;
  /// Unless this parameter is the constant false, the method counts as starting threads.
  int needs_false = -1;
};

/// It keeps nothing, calls nothing and returns no object.
inline constexpr script::Script harmless;

// The parts of the table, each in the file of its name.
llvm::ArrayRef<ModelRow> native_rows();
llvm::ArrayRef<ModelRow> unread_rows();
llvm::ArrayRef<ModelRow> text_rows();
llvm::ArrayRef<ModelRow> collection_rows();
llvm::ArrayRef<ModelRow> stream_rows();

llvm::ArrayRef<const ModelRow*> model_table();

bool names_class(llvm::StringRef patterns, const classfile::Class& type);
bool names_method(llvm::StringRef patterns, const classfile::Method& method);

llvm::SmallVector<const ModelRow*, 4> rows_for(const classfile::Class& type);
/// Of the rows for the method's class; null if none holds.
const ModelRow* row_for(llvm::ArrayRef<const ModelRow*> rows, const classfile::Method& method);

}  // namespace jescape::analysis
