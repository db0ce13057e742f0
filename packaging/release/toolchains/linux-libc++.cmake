# The compiler and the standard library of macOS, where they can be tried. It is not released, so it is not optimised.
# scripts/check-platforms unpacks libc++.
cmake_path(SET libcxx NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../build-platforms/libc++/usr/lib/llvm-19)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem ${libcxx}/include/c++/v1")
set(CMAKE_C_FLAGS_RELEASE -DNDEBUG CACHE STRING "" FORCE)
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG CACHE STRING "" FORCE)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-stdlib=libc++ -static-libstdc++ -L${libcxx}/lib -s")
