find_package(GTest REQUIRED CONFIG)
find_package(Java 17 REQUIRED COMPONENTS Development)

# Test code is compiled far more often than it is hot.
add_compile_options(-O0)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(test-harness STATIC ${harness_sources})
target_link_libraries(test-harness PUBLIC jescape::support GTest::gmock_main)
target_compile_definitions(test-harness PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" JAVAC="${Java_JAVAC_EXECUTABLE}")

# One program for each folder, so that its Java fixtures are compiled once. The command line is tested from outside.
foreach(folder support classfile ir analysis alloc-model gate report cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE test-harness)
    if(folder STREQUAL "cli")
      add_dependencies(test-cli jescape)
    else()
      target_link_libraries(test-${folder} PRIVATE jescape::${folder})
    endif()
    add_test(NAME ${folder} COMMAND test-${folder})
  endif()
endforeach()
