// What the fuzzers of containers do with a catalog.
#pragma once

#include "classfile/loading/class_loader.h"

namespace jescape::fuzz {

inline void load_all(classfile::Catalog& catalog) {
  using classfile::Origin;
  catalog.finish();
  classfile::ClassLoader loader(catalog);
  for (const Origin origin : {Origin::Input, Origin::Library, Origin::Jdk}) {
    for (const classfile::Entry* entry : catalog.entries_of(origin)) {
      if (loader.find(entry->name).name != entry->name) std::abort();
    }
  }
}

}  // namespace jescape::fuzz
