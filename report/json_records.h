// The long arrays of JSON documents, a record to a line, formatted on all cores.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace jescape::report {

/// Appends the record of that index to the text.
using RecordWriter = std::function<void(std::size_t, llvm::SmallString<0>&)>;

/// Each thread gets a writer of its own from `make_writer`.
void write_records(llvm::raw_ostream& out, std::size_t count, llvm::function_ref<RecordWriter()> make_writer);

}  // namespace jescape::report
