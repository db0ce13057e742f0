# What the libraries need. The installed jescapeConfig.cmake reads this file too.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
# Debian and Homebrew keep each version of LLVM in a folder of its own.
find_package(LLVM 19.1 REQUIRED CONFIG PATH_SUFFIXES lib/llvm-19/lib/cmake/llvm opt/llvm@19/lib/cmake/llvm)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(pugixml REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(tomlplusplus REQUIRED CONFIG)

# LLVM's imported targets do not carry their include path.
set_property(TARGET LLVMSupport APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${LLVM_INCLUDE_DIRS})
