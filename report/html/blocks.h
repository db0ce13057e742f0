// The JSON in the report's blocks of data.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/JSON.h>

#include "report/html/content.h"
#include "report/lines/wording.h"

namespace jescape::report {

/// The page knows a site by its position among the sites of all files.
using SiteNumbers = llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::uint32_t>;

/// `Index`, which is read when the page opens.
void write_index_block(llvm::json::OStream& json, const PageContent& content);
/// The fields of its `Heap`.
void write_heap_block(llvm::json::OStream& json, const alloc_model::HeapAnswer& heap,
                      const SiteNumbers& numbers);
/// `Notice[]`: what the report lacks, and what may make it wrong. `problems` are by file.
void write_notice_block(llvm::json::OStream& json, const PageContent& content,
                        llvm::ArrayRef<driver::SourceProblem> problems);
/// `FileDetail`, which is read when the file is shown.
void write_file_block(llvm::json::OStream& json, const PageContent& content, std::size_t number,
                      const driver::SourceProblem& problem);
/// The fields of one of its `LineDetail`s.
void write_line_detail(llvm::json::OStream& json, const LineCost& line, const LineCosts& costs);
/// `StackFrame[]`, which is read for the flame graph.
void write_stack_block(llvm::json::OStream& json, const PageContent& content);

/// The fields of a `Spot`.
void write_spot_fields(llvm::json::OStream& json, classfile::Place place, llvm::StringRef text);
void write_spot_fields(llvm::json::OStream& json, const alloc_model::CodeLine& line, llvm::StringRef text);

inline void write_if_any(llvm::json::OStream& json, llvm::StringRef key, llvm::StringRef text) {
  if (!text.empty()) json.attribute(key, text);
}

}  // namespace jescape::report
