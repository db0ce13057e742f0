#include "alloc-model/jvm_flag_names.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

// clang-format off
constexpr StringRef switches[] = {
    "AggressiveHeap", "AlwaysActAsServerClassMachine", "AlwaysTenure", "DoEscapeAnalysis",
    "DontCompileHugeMethods", "EliminateAllocations", "EliminateAutoBox", "EliminateLocks", "EnableContended",
    "G1UseAdaptiveIHOP", "G1UsePreventiveGC", "IgnoreUnrecognizedVMOptions", "Inline",
    "NeverActAsServerClassMachine", "NeverTenure",
    "OptimizeStringConcat", "ReduceAllocationMerges", "RestrictContended", "TieredCompilation",
    "UseAdaptiveSizePolicy", "UseBiasedLocking", "UseCompactObjectHeaders", "UseCompiler",
    "UseCompressedClassPointers", "UseCompressedOops", "UseConcMarkSweepGC", "UseCountedLoopSafepoints",
    "UseEmptySlotsInSupers", "UseEpsilonGC", "UseG1GC", "UseParallelGC", "UseParallelOldGC", "UseSerialGC",
    "UseShenandoahGC", "UseTLAB", "UseZGC"};
constexpr StringRef counts[] = {
    "AutoBoxCacheMax", "ContendedPaddingWidth", "DefaultMaxRAMFraction", "EliminateAllocationArraySizeLimit",
    "ErgoHeapSizeLimit", "FreqInlineSize", "G1HeapRegionSize", "G1MaxNewSizePercent", "G1NewSizePercent",
    "HeapBaseMinAddress", "InitialHeapSize", "InitialRAMFraction", "InitialSurvivorRatio",
    "InitiatingHeapOccupancyPercent", "InlineSmallCode", "MaxGCPauseMillis", "MaxHeapSize", "MaxInlineLevel",
    "MaxInlineSize", "MaxNewSize", "MaxRAM", "MaxRAMFraction", "MaxRecursiveInlineLevel", "MaxTenuringThreshold",
    "MinHeapSize", "MinRAMFraction", "MinSurvivorRatio", "NewRatio", "NewSize", "ObjectAlignmentInBytes",
    "ParallelGCThreads", "PretenureSizeThreshold", "SurvivorRatio", "TLABWasteTargetPercent",
    "TargetSurvivorRatio", "TieredStopAtLevel"};
constexpr StringRef decimals[] = {
    "ActiveProcessorCount", "InitialRAMPercentage", "MaxRAMPercentage", "MinRAMPercentage"};
constexpr StringRef texts[] = {"CompilationMode", "Flags", "VMOptionsFile"};
// clang-format on

constexpr std::pair<FlagKind, llvm::ArrayRef<StringRef>> flags_by_kind[] = {{FlagKind::Switch, switches},
                                                                            {FlagKind::Count, counts},
                                                                            {FlagKind::Decimal, decimals},
                                                                            {FlagKind::Text, texts}};

/// Real flags that are as near to one of the above as a slip is.
constexpr StringRef lookalikes[] = {"C1MaxInlineLevel", "C1MaxInlineSize", "C1MaxRecursiveInlineLevel",
                                    "ZTenuringThreshold"};

/// Short names lie closer together: `OldSize` is three edits from `NewSize`.
unsigned most_edits_from(StringRef flag) { return flag.size() < 14 ? 2 : 3; }

}  // namespace

std::optional<FlagKind> kind_of_flag(StringRef name) {
  for (const auto& [kind, names] : flags_by_kind) {
    if (llvm::is_contained(names, name)) return kind;
  }
  return std::nullopt;
}

StringRef flag_meant_by(StringRef name) {
  if (llvm::is_contained(lookalikes, name)) return {};
  StringRef nearest;
  unsigned fewest = ~0U;
  for (const auto& [kind, names] : flags_by_kind) {
    for (const StringRef flag : names) {
      if (flag.equals_insensitive("Use" + name.str())) return flag;
      const unsigned edits = name.edit_distance_insensitive(flag, true, most_edits_from(flag));
      if (edits <= most_edits_from(flag) && edits < fewest)
        std::tie(nearest, fewest) = std::pair(flag, edits);
    }
  }
  return nearest;
}

bool is_garbled_option(StringRef word) {
  // Other dashes or letter case, or a lost colon; a size after two letters; an option wrapped in other text.
  static const llvm::Regex misspelt("^[^a-z0-9]*(xm[xsn][0-9]|xx:|xx?[:;]?[-+][a-z0-9]+$|xx[a-z]+=[0-9])",
                                    llvm::Regex::IgnoreCase);
  static const llvm::Regex size("^-X[a-zA-Z][a-zA-Z][0-9]+[kKmMgGtT]$");
  static const llvm::Regex wrapped("^[^-].*-X(X:|m[xsn][0-9])|^[^-]-X");
  if (word.starts_with("-Xss")) return false;
  return misspelt.match(word) || size.match(word) || wrapped.match(word);
}

}  // namespace jescape::alloc_model
