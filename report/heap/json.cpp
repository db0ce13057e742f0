#include "report/lines/json.h"

#include <llvm/Support/JSON.h>

#include "report/heap/report.h"

namespace jescape::report {
namespace {

using namespace alloc_model;
using llvm::StringRef;
using llvm::json::Value;

class HeapJson {
 public:
  HeapJson(llvm::raw_ostream& out, const HeapAnswer& answer, const LineCosts& lines)
      : json_(out),
        answer_(answer),
        lines_(lines),
        knows_all_(answer.has_collections && answer.has_lifetimes) {}

  void write();

 private:
  void put(StringRef key, const Value& value, bool is_known = true) {
    json_.attribute(key, is_known ? value : nullptr);
  }
  void put_decimal(StringRef key, double value, bool is_known = true) {
    write_decimal(json_, key, value, is_known);
  }
  void put_object(StringRef key, bool is_known, llvm::function_ref<void()> fields) {
    write_object(json_, key, is_known, fields);
  }

  void write_load();
  void write_heap();
  void write_spaces(const Occupancy& used);
  void write_totals(const RunTotals& totals);
  void write_history(const HeapRun& run);
  void write_saving(const Saving& saving);
  void write_savings();
  void write_site(const SiteBytes& site);

  llvm::json::OStream json_;
  const HeapAnswer& answer_;
  const LineCosts& lines_;
  bool knows_all_;
};

void HeapJson::write_load() {
  bool is_profile = answer_.is_measured();
  put("source", name_of(answer_.source));
  put("measured", is_profile);
  put_decimal("seconds", answer_.seconds, answer_.seconds > 0);
  put("samples", answer_.samples, is_profile);
  put("exact", answer_.is_exact, is_profile);
  put("bytes", whole(answer_.total_bytes));
  put("unmatched_bytes", whole(answer_.unmatched_bytes), is_profile);
}

void HeapJson::write_heap() {
  const HeapConfig& config = answer_.config;
  put("collector", name_of(config.collector));
  put_object("geometry", answer_.has_collections, [&] {
    Geometry geometry = config.geometry();
    put("eden_bytes", geometry.eden);
    put("survivor_bytes", geometry.survivor);
    put("old_bytes", geometry.old);
    put("initial_heap_bytes", config.initial_heap);
    put("max_heap_bytes", config.max_heap);
    put("region_bytes", config.alignment, config.collector == CollectorKind::G1);
  });
}

void HeapJson::write_spaces(const Occupancy& used) {
  put("eden_bytes", whole(used.eden));
  put("survivor_bytes", whole(used.survivor));
  put("old_bytes", whole(used.old));
}

void HeapJson::write_totals(const RunTotals& totals) {
  put("allocated_bytes", whole(totals.allocated_bytes));
  put("young_collections", totals.young_collections, answer_.has_collections);
  put("full_collections", totals.full_collections, knows_all_);
  put("promoted_bytes", whole(totals.promoted_bytes), knows_all_);
  put_decimal("pause_ms", totals.pause_ms, knows_all_);
  put("out_of_memory", totals.out_of_memory, knows_all_);
  put("mixed_collections", totals.mixed_collections, knows_all_);
  put("abandoned_collections", totals.abandoned_collections, knows_all_);
  put_decimal("longest_pause_ms", totals.longest_pause_ms, knows_all_);
  put("pretenured_bytes", whole(totals.pretenured_bytes), knows_all_);
  put("tlab_refills", whole(totals.tlab_refills), answer_.has_collections);
  put("tlab_waste_bytes", whole(totals.tlab_waste_bytes), answer_.has_collections);
}

void HeapJson::write_history(const HeapRun& run) {
  if (!knows_all_) {
    put("log", nullptr);
    return put("timeline", nullptr);
  }
  json_.attributeArray("log", [&] {
    for (const Collection& collection : run.log) {
      json_.object([&] {
        put_decimal("seconds", collection.seconds);
        put("kind", name_of(collection.kind));
        put("cause", collection.cause);
        json_.attributeObject("before", [&] { write_spaces(collection.before); });
        json_.attributeObject("after", [&] { write_spaces(collection.after); });
        put("promoted_bytes", whole(collection.promoted_bytes));
        put("tenuring_threshold", collection.tenuring_threshold);
        put_decimal("safepoint_ms", collection.safepoint_ms);
        put_decimal("pause_ms", collection.pause_ms);
      });
    }
  });
  json_.attributeArray("timeline", [&] {
    for (const TimelinePoint& point : run.timeline()) {
      json_.object([&] {
        put_decimal("seconds", point.seconds);
        write_spaces(point.used);
      });
    }
  });
}

void HeapJson::write_saving(const Saving& saving) {
  put("bytes", whole(saving.bytes));
  put("young_collections", saving.young_collections, answer_.has_collections);
  put("full_collections", saving.full_collections, knows_all_);
  put("promoted_bytes", whole(saving.promoted_bytes), knows_all_);
  put_decimal("pause_ms", saving.pause_ms, knows_all_);
}

void HeapJson::write_savings() {
  put_object("scalar_replacement", answer_.scalar_replacement.has_value(),
             [&] { write_saving(*answer_.scalar_replacement); });
  put_object("stack_allocation", true, [&] { write_saving(answer_.stack_allocation); });
  put_object("lock_elision", answer_.lock_elision.has_value(), [&] {
    put("lock_operations", whole(answer_.lock_elision->operations));
    put_decimal("time_ms", answer_.lock_elision->ms);
  });
}

void HeapJson::write_site(const SiteBytes& site) {
  write_line_fields(json_, site.site);
  write_objects_fields(json_, site);
  put("left_out", site.left_out);
}

void HeapJson::write() {
  json_.object([&] {
    put("schema", 1);
    json_.attributeObject("load", [&] { write_load(); });
    put("world", answer_.is_closed_world ? "closed" : "open", answer_.source != LoadSource::Workload);
    write_heap();
    write_recorded_field(json_, answer_.recorded);
    put("pauses", answer_.has_calibrated_pauses ? "calibrated" : "assumed", knows_all_);
    json_.attributeObject("scenarios", [&] {
      for (StringRef name : scenario_names) {
        const HeapRun* run = find_scenario(answer_, name);
        put_object(name, run != nullptr, [&] {
          write_totals(run->totals);
          write_history(*run);
        });
      }
    });
    json_.attributeObject("savings", [&] { write_savings(); });
    put_object("without", answer_.left_out.has_value(), [&] {
      put("globs", llvm::json::Array(answer_.left_out->globs));
      json_.attributeObject("before", [&] { write_totals(answer_.left_out->before); });
      json_.attributeObject("saving", [&] { write_saving(answer_.left_out->saving); });
    });
    json_.attributeArray("lines", [&] {
      for (const LineCost& line : lines_.all()) json_.object([&] { write_cost_fields(json_, line); });
    });
    json_.attributeArray("sites", [&] {
      for (const SiteBytes& site : answer_.sites) json_.object([&] { write_site(site); });
    });
    put("notes", llvm::json::Array(answer_.notes));
    put("warnings", llvm::json::Array(answer_.warnings));
  });
}

}  // namespace

void write_heap_json(llvm::raw_ostream& out, const HeapAnswer& answer, const LineCosts& lines) {
  HeapJson(out, answer, lines).write();
  out << '\n';
}

}  // namespace jescape::report
