#include "report/json_fields.h"

#include <llvm/ADT/StringExtras.h>

#include "classfile/attributes.h"
#include "classfile/names.h"

namespace jescape::report {
namespace {

llvm::StringRef name_of(analysis::Step::Kind kind) {
  using Kind = analysis::Step::Kind;
  switch (kind) {
    case Kind::Allocated: return "allocated";
    case Kind::Passed: return "passed";
    case Kind::Stored: return "stored";
    case Kind::Returned: return "returned";
    case Kind::Thrown: return "thrown";
    case Kind::Held: return "held";
    case Kind::HeldByArgument: return "held-by-argument";
    case Kind::Escaped: break;
  }
  return "escaped";
}

struct FieldWriter {
  llvm::json::OStream& json;

  void operator()(llvm::StringRef key, const classfile::Class& type) {
    json.attribute(key, classfile::java_name(type));
  }
  void operator()(llvm::StringRef key, RawName name) {
    json.attribute(key, text_or_null(classfile::to_utf8(name.modified_utf8)));
  }
  void operator()(llvm::StringRef key, std::optional<std::uint64_t> number) { json.attribute(key, number); }
};

}  // namespace

bool needs_no_escape(llvm::StringRef text) {
  return llvm::all_of(text, [](char byte) { return llvm::isPrint(byte) && byte != '"' && byte != '\\'; });
}

std::string quoted(llvm::StringRef utf8) {
  if (needs_no_escape(utf8)) return '"' + utf8.str() + '"';
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(utf8);
  return text;
}

void append_object(llvm::SmallVectorImpl<char>& text,
                   llvm::function_ref<void(llvm::json::OStream&)> write_fields) {
  llvm::raw_svector_ostream stream(text);
  stream.SetBufferSize(1000);  // JSON is quoted a character at a time.
  llvm::json::OStream json(stream);
  json.object([&] { write_fields(json); });
  stream.SetUnbuffered();
}

llvm::json::Value text_or_null(std::string text) {
  return text.empty() ? llvm::json::Value(nullptr) : llvm::json::Value(std::move(text));
}

void write_method_fields(llvm::json::OStream& json, const classfile::Method& method) {
  visit_method_fields(method, FieldWriter{json});
}

void write_place_fields(llvm::json::OStream& json, classfile::Place place) {
  write_method_fields(json, *place.method);
  visit_position_fields(place, FieldWriter{json});
}

void write_path_fields(llvm::json::OStream& json, const Explanation& explanation) {
  json.attributeArray("path", [&] {
    for (const PathLine& line : explanation.path) {
      json.object([&] {
        write_place_fields(json, line.step.place);
        json.attribute("step", name_of(line.step.kind));
        json.attribute("depth", line.step.depth);
        json.attribute("subject", line.is_about_holder ? "holder" : "object");
        const bool is_argument = line.step.callee && line.step.parameter >= 0;
        json.attribute("argument", is_argument ? llvm::json::Value(line.step.parameter) : nullptr);
        json.attribute("guess", line.step.guess == analysis::Guess::None
                                    ? nullptr
                                    : llvm::json::Value(name_of(line.step.guess)));
        json.attribute("text", line.text);
      });
    }
  });
  json.attribute("hint", text_or_null(explanation.hint));
}

}  // namespace jescape::report
