// The fields that JSON documents share, spelled once. Each writes into the object that is open.
#pragma once

#include <llvm/Support/JSON.h>

#include "report/wording.h"

namespace jescape::report {

bool needs_no_escape(llvm::StringRef text);
/// As a JSON string.
std::string quoted(llvm::StringRef utf8);
void append_object(llvm::SmallVectorImpl<char>& text,
                   llvm::function_ref<void(llvm::json::OStream&)> write_fields);

/// Null for an empty text.
llvm::json::Value text_or_null(std::string text);

/// `class`, `method` and `descriptor`.
void write_method_fields(llvm::json::OStream& json, const classfile::Method& method);
/// Those, then `bci`, `file` and `line`.
void write_place_fields(llvm::json::OStream& json, classfile::Place place);
/// `path`: for each step its place, `step`, `depth` and `text`. Then `hint`.
void write_path_fields(llvm::json::OStream& json, const Explanation& explanation);

}  // namespace jescape::report
