// The fields that JSON documents share, spelled once. Each writes into the object that is open.
#pragma once

#include <llvm/Support/JSON.h>

#include "classfile/attributes.h"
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

/// A name as a class file has it; null in JSON if it is empty.
struct RawName {
  llvm::StringRef modified_utf8;
};

/// The one spelling of a place: these fields of its method, then those of its position. `field` is given a
/// key and a Class, a RawName or an optional number.
template <typename Field>
void visit_method_fields(const classfile::Method& method, Field field) {
  field("class", *method.owner);
  field("method", RawName{method.name});
  field("descriptor", RawName{method.descriptor});
}

template <typename Field>
void visit_position_fields(classfile::Place place, Field field) {
  field("bci", std::optional<std::uint64_t>(place.bci));
  field("file", RawName{place.method->owner->source_file});
  field("line", std::optional<std::uint64_t>(classfile::line_of(place)));
}

}  // namespace jescape::report
