# MinGW-w64, in the variant that has std::thread. The executable needs only the DLLs of Windows itself.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s -Wl,--no-insert-timestamp")
set(LLVM_HOST_TRIPLE x86_64-w64-windows-gnu CACHE STRING "")
# Paths are written with `/` on every platform; see support/system/paths.h.
set(LLVM_WINDOWS_PREFER_FORWARD_SLASH ON CACHE BOOL "")
