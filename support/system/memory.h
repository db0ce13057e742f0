// The memory of the machine.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>

namespace jescape {

/// In bytes.
std::uint64_t physical_memory();

/// Asks that fresh pages be large ones, where the system gives those to anyone.
void prefer_huge_pages(llvm::MutableArrayRef<char> region);

/// Takes the pages of a whole file that is mapped for reading out of the process. They come back when read.
void release_mapped_pages(llvm::ArrayRef<char> file);

/// Gives what `free` has kept back to the system, where it does not do that by itself.
void release_free_memory();

}  // namespace jescape
