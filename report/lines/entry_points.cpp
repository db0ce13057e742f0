#include "report/lines/entry_points.h"

#include <llvm/ADT/StringExtras.h>

#include "report/json_fields.h"
#include "report/wording.h"

namespace jescape::report {

void write_entry_points(Terminal& out, const driver::EntryPoints& entry_points) {
  std::vector<std::string> names;
  for (const auto& [name, shares] : entry_points.methods) {
    std::vector<std::string> parts;
    if (entry_points.has_bytes) parts.push_back(format_share(shares.of_bytes, 1) + " of the bytes");
    if (entry_points.has_execution)
      parts.push_back(format_share(shares.of_execution, 1) + " of the execution samples");
    out.line(Span("# " + name + ": " + llvm::join(parts, ", "), Style::Faint));
    names.push_back(quoted(printable(name)));  // A string of JSON is one of TOML too.
  }
  out.line("hot = [", llvm::join(names, ", "), "]");
}

}  // namespace jescape::report
