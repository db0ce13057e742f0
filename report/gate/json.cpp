#include <fmt/core.h>

#include "report/gate/formats.h"
#include "report/gate/wording.h"
#include "report/json_fields.h"

namespace jescape::report {

namespace {

using gate::Finding;
using llvm::json::OStream;

/// A baseline knows names only.
void write_where(OStream& json, const gate::ClassRecord& owner, const gate::MethodRecord& method,
                 classfile::Place place) {
  if (place.method) return write_place_fields(json, place);
  json.attribute("class", owner.name);
  json.attribute("method", method.name);
  for (const char* unknown : {"descriptor", "bci", "file", "line"}) json.attribute(unknown, nullptr);
}

void write_cause(OStream& json, const gate::Cause& cause) {
  if (!cause.method) return json.attribute("cause", nullptr);
  json.attributeObject("cause", [&] {
    write_where(json, *cause.owner, *cause.method, place_of(cause));
    json.attribute("new", cause.is_new_method());
  });
}

void write_bytes(OStream& json, const gate::MethodRecord* base, const gate::MethodRecord& head,
                 const gate::Bytes& bytes) {
  json.attribute("bytes_before", base ? base->bytes_per_call : std::nullopt);
  json.attribute("bytes_after", head.bytes_per_call);
  json.attributeObject("estimate", [&] {
    json.attribute("before", bytes.before);
    json.attribute("after", bytes.after);
    json.attribute("added", bytes.added);
  });
}

void write_hot(OStream& json, const std::optional<gate::HotEntry>& hot) {
  if (!hot) return json.attribute("hot", nullptr);
  json.attributeObject("hot", [&] {
    json.attribute("class", hot->owner->name);
    json.attribute("method", hot->method->name);
    json.attribute("bytes_added", hot->bytes.added);
    json.attributeArray("calls", [&] {
      for (const classfile::Place call : hot->calls) json.object([&] { write_place_fields(json, call); });
    });
  });
}

void write_unjudged(OStream& json, const gate::Unjudged& method) {
  const bool is_gone = method.reason == gate::Unjudged::Reason::Inherited;
  const classfile::Place start{is_gone ? nullptr : method.method->live, 0};
  write_where(json, *method.owner, *method.method, method.doubt ? method.doubt.place : start);
  json.attribute("reason", name_of(method.reason));
  json.attribute("message", unjudged_text(method));
}

void write_forecast_fields(OStream& json, const Finding& finding) {
  write_bytes(json, finding.base_method, *finding.method, finding.bytes);
  write_hot(json, finding.hot);
  const alloc_model::Allocation* allocation = finding.allocation;
  json.attribute("obstacle", text_or_null(allocation ? name_of(allocation->cause.obstacle).str() : ""));
  json.attributeArray("stack", [&] {
    if (!allocation) return;
    for (const classfile::Place frame : allocation->stack.frames())
      json.object([&] { write_place_fields(json, frame); });
  });
  json.attribute("hint", text_or_null(explain(finding).hint));
}

void write_finding(OStream& json, const Finding& finding) {
  write_where(json, *finding.owner, *finding.method, finding.place);
  json.attribute("type", text_or_null(finding.type));
  json.attribute("change", name_of(finding.change));
  json.attribute("before", text_or_null(finding.before.str()));
  json.attribute("after", finding.after);
  json.attribute("message", headline_of(finding));
  json.attribute("fingerprint", fmt::format("{:016x}", finding.fingerprint));
  if (!finding.note.empty()) json.attribute("note", finding.note);
  write_cause(json, finding.cause);
  if (!finding.is_about_site) return write_forecast_fields(json, finding);
  json.attribute("reason",
                 text_or_null(finding.reason == analysis::Reason::None ? "" : name_of(finding.reason).str()));
  write_path_fields(json, explain(finding));
}

}  // namespace

void write_gate_json(llvm::raw_ostream& out, const gate::Comparison& comparison) {
  OStream json(out, 1);
  const auto write_list = [&](llvm::StringRef name, llvm::ArrayRef<Finding> findings) {
    json.attributeArray(name, [&] {
      for (const Finding& finding : findings) json.object([&] { write_finding(json, finding); });
    });
  };
  json.object([&] {
    json.attribute("schema", 1);
    json.attribute("world", comparison.conditions.closed_world ? "closed" : "open");
    json.attribute("jdk", comparison.conditions.jdk_feature);
    json.attribute("promises", comparison.promise_count);
    if (comparison.has_base) {
      json.attribute("methods", comparison.method_count);
      json.attribute("matched_methods", comparison.matched_method_count);
      json.attribute("changed_methods", comparison.changed_method_count);
      json.attribute("hot_entry_points", comparison.hot_entry_count);
    }
    write_list("regressions", comparison.regressions);
    write_list("notices", comparison.notices);
    write_list("improvements", comparison.improvements);
    write_list("accepted", comparison.accepted);
    write_list("undecided", comparison.undecided);
    json.attributeArray("unjudged", [&] {
      for (const gate::Unjudged& method : comparison.unjudged)
        json.object([&] { write_unjudged(json, method); });
    });
    json.attribute("missing_classes", comparison.missing_classes);
    json.attribute("warnings", comparison.warnings);
  });
  out << '\n';
}

}  // namespace jescape::report
