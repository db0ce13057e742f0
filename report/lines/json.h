// The costs of lines, as JSON. Each function writes into the object that is open.
#pragma once

#include <llvm/Support/JSON.h>

#include "alloc-model/heap/estimate.h"
#include "report/lines/wording.h"

namespace jescape::report {

/// Rounded to a whole number that every reader of JSON can hold.
llvm::json::Value whole(double number);

/// Both write null for what is not known.
void write_object(llvm::json::OStream& json, llvm::StringRef key, bool is_known,
                  llvm::function_ref<void()> fields);
/// With six decimals, as the default of seventeen digits shows rounding.
void write_decimal(llvm::json::OStream& json, llvm::StringRef key, double value, bool is_known = true);

/// `recorded`.
void write_recorded_field(llvm::json::OStream& json,
                          const std::optional<alloc_model::RecordedCollections>& run);
/// `class`, `method`, `file` and `line`.
void write_line_fields(llvm::json::OStream& json, const alloc_model::CodeLine& line);
/// `samples` and `range`.
void write_sampling_fields(llvm::json::OStream& json, const driver::Amount& amount);
/// `allocated_in`, `type`, `bytes`, those two, `humongous`, `fate`, `verdict`, `cause` and `text`.
void write_objects_fields(llvm::json::OStream& json, const alloc_model::SiteBytes& objects);
/// An entry of `lines[]` or `ranking[]`.
void write_cost_fields(llvm::json::OStream& json, const LineCost& line);

/// `profile`, `method-call` or `hot-call`.
llvm::StringRef name_of(driver::Basis basis);

/// Lines that a document has beside its sites.
struct LineList {
  /// `lines` or `ranking`.
  llvm::StringRef key;
  driver::Basis basis = driver::Basis::Profile;
  std::vector<const LineCost*> lines;
};

/// The first `top` lines to fix (0: all), as `ranking`.
LineList ranking_of(const LineCosts& costs, std::size_t top);

}  // namespace jescape::report
