cmake_minimum_required(VERSION 3.25)
project(jescape VERSION 0.1.0 DESCRIPTION "Static escape analysis for Java bytecode" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(JESCAPE_TESTS "Build the tests, which need GoogleTest and a JDK" ON)
set(JESCAPE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# Data flows down this list: a layer includes only from those before it.
jescape_layer(support LINKS LLVMSupport fmt::fmt Threads::Threads)
jescape_layer(classfile LINKS jescape::support ZLIB::ZLIB)
jescape_layer(ir LINKS jescape::classfile Boost::headers)
jescape_layer(analysis LINKS jescape::ir)
jescape_layer(alloc-model LINKS jescape::analysis tomlplusplus::tomlplusplus)
jescape_layer(gate LINKS jescape::alloc-model)
jescape_layer(report LINKS jescape::gate)

include(report/html/embed.cmake)
set_source_files_properties(report/version.cpp PROPERTIES COMPILE_DEFINITIONS JESCAPE_VERSION="${PROJECT_VERSION}")

add_subdirectory(annotations)
add_subdirectory(cli)
add_subdirectory(jars)
add_subdirectory(fuzz)
if(JESCAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
