// What `jescape hot` prints.
#pragma once

#include "driver/costs/entry_points.h"
#include "report/terminal.h"

namespace jescape::report {

/// As TOML: a comment with the shares of each, then `hot = [...]`.
void write_entry_points(Terminal& out, const driver::EntryPoints& entry_points);

}  // namespace jescape::report
