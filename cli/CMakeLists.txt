find_package(CLI11 REQUIRED CONFIG)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(jescape ${sources})
target_link_libraries(jescape PRIVATE jescape::lsp CLI11::CLI11)
set_target_properties(jescape PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS jescape)
