// The heap model's answer as text and as JSON.
//
// Invariant: a figure that the answer's source cannot support is left out, or null; it is never a guess.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "alloc-model/heap/estimate.h"
#include "report/lines/text.h"

namespace jescape::report {

struct HeapView {
  /// How many lines or sites the text lists; 0 is all. JSON has them all.
  unsigned top = 10;
  /// What the text adds, for one scenario. JSON has both for each.
  bool log = false;
  bool timeline = false;
  /// `none`, `hotspot` or `ideal`; the answer must have it.
  std::string scenario = "hotspot";
};

/// Null for a scenario that the answer lacks, or any other name.
const alloc_model::HeapRun* find_scenario(const alloc_model::HeapAnswer& answer, llvm::StringRef name);
inline constexpr llvm::StringRef scenario_names[] = {"none", "hotspot", "ideal"};

/// `sources` may be null if there are no lines.
void write_heap_text(Terminal& out, const alloc_model::HeapAnswer& answer, const LineCosts& lines,
                     source::Sources* sources, const HeapView& view);
void write_heap_json(llvm::raw_ostream& out, const alloc_model::HeapAnswer& answer, const LineCosts& lines);

}  // namespace jescape::report
