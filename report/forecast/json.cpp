#include <llvm/ADT/DenseMap.h>

#include "classfile/attributes.h"
#include "classfile/names.h"
#include "report/finding_wording.h"
#include "report/forecast/report.h"
#include "report/forecast/wording.h"
#include "report/json_fields.h"
#include "report/json_records.h"

namespace jescape::report {
namespace {

using alloc_model::Allocation;
using classfile::Place;
using llvm::json::OStream;

void write_doubt(OStream& json, const alloc_model::Doubt& doubt) {
  if (!doubt) return json.attribute("depends_on", nullptr);
  json.attributeObject("depends_on", [&] {
    json.attribute("code", name_of(doubt.kind));
    json.attribute("text", doubt_text(doubt));
    write_place_fields(json, doubt.place);
  });
}

void write_growth(OStream& json, const alloc_model::Growth& growth) {
  json.attribute("code", name_of(growth.kind));
  json.attribute("text", growth_text(growth));
  json.attribute("parameters", parameters_of(growth));
  json.attribute("long_lived_state", growth.depends_on_state);
  json.attribute("bci", growth.place.bci);
  json.attribute("line", classfile::line_of(growth.place));
}

/// The records of one thread.
class MethodWriter {
 public:
  explicit MethodWriter(llvm::ArrayRef<alloc_model::MethodForecast> methods) : methods_(methods) {}

  void operator()(std::size_t index, llvm::SmallString<0>& text) {
    append_object(text, [&](OStream& json) { write_fields(json, methods_[index]); });
  }

 private:
  void write_stack(OStream& json, llvm::ArrayRef<Place> stack) {
    json.attribute("bci", stack.back().bci);
    json.attribute("line", classfile::line_of(stack.back()));
    json.attributeArray("stack", [&] {
      for (const Place place : stack) {
        std::string& frame = frames_[{place.method, place.bci}];
        if (frame.empty())
          frame = quoted(classfile::qualified_name(*place.method) + " (" + place_label(place) + ")");
        json.rawValue(frame);
      }
    });
  }

  void write_allocation(OStream& json, const Allocation& allocation) {
    json.attribute("kind", name_of(allocation.kind));
    json.attribute("type", classfile::java_name(*allocation.type));
    json.attribute("bytes", allocation.bytes);
    json.attribute("count", allocation.count);
    json.attribute("in_loop", allocation.loop_depth > 0);
    json.attribute("fate", name_of(allocation.fate));
    json.attribute("cause",
                   allocation.costs_heap() ? llvm::json::Value(name_of(allocation.cause.obstacle)) : nullptr);
    json.attribute("certainty",
                   allocation.costs_heap() ? llvm::json::Value(name_of(allocation.certainty())) : nullptr);
    json.attribute("text", text_or_null(cause_text(allocation.cause)));
    json.attribute(
        "hint", text_or_null(remedy_text(allocation.cause, allocation.type, allocation.stack.innermost())));
    write_doubt(json, allocation.doubt);
    write_stack(json, allocation.stack.frames());
  }

  void write_fields(OStream& json, const alloc_model::MethodForecast& method) {
    write_method_fields(json, *method.method);
    json.attribute("allocates", name_of(method.allocates));
    json.attribute("bytes_per_call", method.bytes_per_call);
    json.attribute("least_bytes", method.bytes_per_call.value_or(method.bytes.least));
    json.attribute("most_bytes", method.bytes_per_call ? method.bytes_per_call : method.bytes.most);
    json.attributeArray("grows_with", [&] {
      for (const alloc_model::Growth& growth : method.growth)
        json.object([&] { write_growth(json, growth); });
    });
    write_doubt(json, method.doubt);
    json.attributeArray("allocations", [&] {
      for (const Allocation& allocation : method.allocations)
        json.object([&] { write_allocation(json, allocation); });
    });
    json.attribute("more_allocations", method.has_more_allocations);
    json.attributeArray("locks", [&] {
      for (const alloc_model::LockForecast& lock : method.locks) {
        json.object([&] {
          json.attribute("elided", lock.elided);
          write_stack(json, lock.stack.frames());
        });
      }
    });
  }

  llvm::ArrayRef<alloc_model::MethodForecast> methods_;
  /// Most of the text is frames, and most of those recur.
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::string> frames_;
};

}  // namespace

void write_forecast_json(llvm::raw_ostream& out, const ForecastReport& report) {
  out << R"({"schema":1,"world":")" << name_of(report.world) << R"(","jdk":)"
      << llvm::json::Value(classfile::to_utf8(report.jdk_version)) << R"(,"rules":)"
      << report.rules.modelled_jdk << R"(,"measured":)" << (report.rules.measured ? "true" : "false")
      << R"(,"methods":)";
  write_records(out, report.methods.size(), [&] { return MethodWriter(report.methods); });
  out << "}\n";
}

}  // namespace jescape::report
