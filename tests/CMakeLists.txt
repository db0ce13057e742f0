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
foreach(folder support classfile ir analysis alloc-model gate source driver report lsp cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test-${folder} ${sources})
  target_link_libraries(test-${folder} PRIVATE test-harness)
  if(NOT folder STREQUAL "cli")
    target_link_libraries(test-${folder} PRIVATE jescape::${folder})
  endif()
  add_test(NAME ${folder} COMMAND test-${folder})
endforeach()
add_dependencies(test-cli jescape sample-jars)
add_dependencies(test-gate jescape annotations)

add_subdirectory(oracle)

# Debian's Selenium belongs to the system's Python, which need not be the first on PATH.
find_program(JESCAPE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(browser chromium firefox)
  add_test(NAME browser-${browser} COMMAND ${JESCAPE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/report/browser_test.py
    ${browser} $<TARGET_FILE:jescape> ${PROJECT_BINARY_DIR}/jars/shop.jar ${Java_JAVAC_EXECUTABLE})
endforeach()
add_test(NAME lsp-server COMMAND ${JESCAPE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/lsp/server_test.py $<TARGET_FILE:jescape>)
