// Limits on input, each far above what real programs need. docs/inputs.md lists them.
#pragma once

#include <cstdint>

namespace jescape::classfile::limits {

inline constexpr std::uint64_t mebibyte = 1 << 20;

/// One class file or manifest, unpacked.
inline constexpr std::uint64_t entry_bytes = 64 * mebibyte;
/// One archive inside another, unpacked.
inline constexpr std::uint64_t nested_archive_bytes = 1024 * mebibyte;
/// All the class files and nested archives of one file on disk, unpacked.
inline constexpr std::uint64_t unpacked_bytes = 4096 * mebibyte;
/// Archives within archives, below the file on disk.
inline constexpr unsigned nesting = 4;
/// Files and subfolders of a folder that a manifest names. `Class-Path: .` can mean a home folder.
inline constexpr std::uint64_t manifest_folder_files = 100'000;

/// The newest class-file version whose format is known: Java 25.
inline constexpr unsigned newest_major_version = 69;

}  // namespace jescape::classfile::limits
