// The JSON in the report's blocks of data.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/JSON.h>

#include "alloc-model/heap/estimate.h"
#include "report/finding_wording.h"

namespace jescape::report {

/// The page knows a site by its position among the sites of all files.
using SiteNumbers = llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::uint32_t>;

inline bool is_on_heap(const alloc_model::SiteBytes& row) {
  return row.removal != alloc_model::Removal::ScalarReplacement;
}

/// `Index`, which is read when the page opens.
void write_index_block(llvm::json::OStream& json, const Findings& findings,
                       llvm::ArrayRef<FileFindings> files, const alloc_model::HeapAnswer& heap);
/// The fields of its `Heap`.
void write_heap_block(llvm::json::OStream& json, const alloc_model::HeapAnswer& heap,
                      const SiteNumbers& numbers);
/// `FileDetail`, which is read when the file is shown.
void write_file_block(llvm::json::OStream& json, const FileFindings& file,
                      const driver::SourceProblem& problem);

/// The fields of a `Spot`.
void write_spot_fields(llvm::json::OStream& json, classfile::Place place, llvm::StringRef text);

}  // namespace jescape::report
