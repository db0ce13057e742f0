# Read by find_package(jescape). Gives a target for each layer, such as jescape::analysis.
if(NOT TARGET jescape::support)
  enable_language(C)  # LLVM's own configuration compiles C.
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
endif()
