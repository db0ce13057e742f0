// A large scan has 50 MB of this, so the fixed fields are joined from pieces that are quoted once, on all
// cores. Only the optional fields go through llvm::json.
#include "report/scan/json.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <charconv>

#include "classfile/attributes.h"
#include "classfile/names.h"
#include "report/json_fields.h"
#include "report/json_records.h"

namespace jescape::report {
namespace {

using classfile::Class;
using classfile::Place;

/// The records of one thread.
class FindingWriter {
 public:
  explicit FindingWriter(std::optional<Frames> paths) : paths_(paths) {}

  template <typename Record>
  void append(const Record& record, llvm::SmallString<0>& text) {
    text_ = &text;
    write(record);
  }

 private:
  void write(const Finding& finding) {
    const analysis::Site& site = *finding.site;
    open_place(site.place);
    put(R"(,"kind":")", name_of(site.kind), R"(","type":)", type_name(*site.type), R"(,"bytes":)");
    put_number(finding.bytes);
    put(R"(,"verdict":")", name_of(site.verdict), R"(","reason":)");
    put_code(site.reason);
    put(R"(,"guess":)");
    put_code(site.guess);
    put(R"(,"loop_depth":)");
    put_number(site.loop_depth);
    put(R"(,"extent":)");
    put_code(site.extent);
    put(R"(,"branch":)");
    if (site.branch.method) open_place(site.branch);
    put(site.branch.method ? "}" : "null", R"(,"captured_by":[)");
    for (const Place& caller : site.captured_by) {
      open_place(caller);
      put(&caller == &site.captured_by.back() ? "}" : "},");
    }
    put("]");
    if (finding.fate || paths_) put_optional_fields(finding);
    put("}");
  }

  void write(const LockFinding& finding) {
    open_place(finding.lock->place);
    put(R"(,"elidable":)", llvm::toStringRef(finding.lock->elidable));
    if (finding.elided) put(R"(,"elided":)", llvm::toStringRef(*finding.elided));
    put("}");
  }

  template <typename... Texts>
  void put(const Texts&... texts) {
    (text_->append(llvm::StringRef(texts)), ...);
  }

  void put_number(std::optional<std::uint64_t> number) {
    if (!number) return put("null");
    std::array<char, 20> digits;
    text_->append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), *number).ptr);
  }

  template <typename Enum>
  void put_code(Enum value) {
    if (value == Enum::None) return put("null");
    put("\"", name_of(value), "\"");
  }

  void put_value(std::optional<std::uint64_t> number) { put_number(number); }
  void put_value(const Class& type) { put(type_name(type)); }
  void put_value(RawName name) {
    if (name.modified_utf8.empty()) return put("null");
    if (needs_no_escape(name.modified_utf8)) return put("\"", name.modified_utf8, "\"");
    put(quoted(classfile::to_utf8(name.modified_utf8)));
  }

  llvm::StringRef type_name(const Class& type) {
    std::string& name = type_names_[&type];
    if (name.empty()) name = quoted(classfile::java_name(type));
    return name;
  }

  void open_place(Place place) {
    const auto put_field = [&](llvm::StringRef key, const auto& value) {
      put(",\"", key, "\":");
      put_value(value);
    };
    if (place.method == last_method_) {
      put(last_method_fields_);
    } else {
      const std::size_t start = text_->size();
      visit_method_fields(*place.method, put_field);
      (*text_)[start] = '{';
      last_method_ = place.method;
      last_method_fields_ = text_->substr(start);
    }
    visit_position_fields(place, put_field);
  }

  void put_optional_fields(const Finding& finding) {
    // They are written as an object, whose braces are then taken off.
    const std::size_t start = text_->size();
    append_object(*text_, [&](llvm::json::OStream& json) {
      if (finding.fate) {
        json.attribute("fate", name_of(finding.fate->fate));
        json.attribute("fate_cause", text_or_null(obstacle_text(finding)));
      }
      if (paths_) write_path_fields(json, explain(*finding.site, *paths_));
    });
    (*text_)[start] = ',';
    text_->pop_back();
  }

  std::optional<Frames> paths_;
  llvm::SmallString<0>* text_ = nullptr;
  llvm::DenseMap<const Class*, std::string> type_names_;
  const classfile::Method* last_method_ = nullptr;
  llvm::SmallString<256> last_method_fields_;
};

template <typename Record>
void write_findings(llvm::raw_ostream& out, const std::vector<Record>& records, std::optional<Frames> paths) {
  write_records(out, records.size(), [&] {
    return [&, writer = FindingWriter(paths)](std::size_t index, llvm::SmallString<0>& text) mutable {
      writer.append(records[index], text);
    };
  });
}

}  // namespace

void write_scan_json(llvm::raw_ostream& out, const Findings& findings, std::optional<Frames> paths,
                     const std::optional<LineList>& lines) {
  out << R"({"schema":1,"world":")" << name_of(findings.world) << R"(","jdk":)"
      << quoted(classfile::to_utf8(findings.jdk_version)) << R"(,"all_captors":)"
      << llvm::toStringRef(findings.has_all_captors) << R"(,"missing_classes":[)";
  llvm::interleave(
      findings.missing, out, [&](const Class* type) { out << quoted(classfile::java_name(*type)); }, ",");
  out << "],\n\"sites\":";
  write_findings(out, findings.sites, paths);
  out << ",\n\"locks\":";
  write_findings(out, findings.locks, paths);
  if (lines) {
    out << ",\n\"basis\":" << quoted(name_of(lines->basis)) << ',' << quoted(lines->key) << ':';
    write_records(out, lines->lines.size(), [&] {
      return [&](std::size_t index, llvm::SmallString<0>& text) {
        append_object(text,
                      [&](llvm::json::OStream& json) { write_cost_fields(json, *lines->lines[index]); });
      };
    });
  }
  out << "}\n";
}

}  // namespace jescape::report
