// A class's name is the one in its file, whatever the path says. Reading every file to learn it would
// make opening as slow as loading, so paths are trusted where a sample shows that they are right.
#pragma once

#include <vector>

#include "classfile/files/catalog.h"

namespace jescape::classfile {

/// Which files are read for their names, besides those whose paths have unusual characters.
enum class NameCheck : std::uint8_t {
  None,
  /// One in each folder, and all of a folder in which that one is misplaced.
  Sample,
  All,
};

/// Corrects the names of entries, and removes those that hold no class. A damaged one keeps its name,
/// so that loading it reports the damage.
void check_names(std::vector<Entry*>& entries, NameCheck check, const Catalog& catalog);

}  // namespace jescape::classfile
