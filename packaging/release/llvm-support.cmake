# Configures LLVM for its Support library alone, with nothing that would need another library.
set(LLVM_TARGETS_TO_BUILD "" CACHE STRING "")
foreach(part BENCHMARKS DOCS EXAMPLES RUNTIMES TESTS TOOLS UTILS)
  set(LLVM_INCLUDE_${part} OFF CACHE BOOL "")
endforeach()
foreach(feature BACKTRACES BINDINGS CRASH_OVERRIDES LIBEDIT LIBPFM LIBXML2 WARNINGS ZLIB ZSTD)
  set(LLVM_ENABLE_${feature} OFF CACHE BOOL "")
endforeach()
# Our classes derive from some of its own, and have type information.
set(LLVM_ENABLE_RTTI ON CACHE BOOL "")
set(LLVM_APPEND_VC_REV OFF CACHE BOOL "")
set(LLVM_DISABLE_ASSEMBLY_FILES ON CACHE BOOL "")
