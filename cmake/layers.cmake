# Makes the library jescape::FOLDER from the sources under FOLDER, and installs it with its headers.
function(jescape_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  list(FILTER sources EXCLUDE REGEX /node_modules/)
  list(FILTER headers EXCLUDE REGEX /node_modules/)
  set(target jescape-${folder})
  add_library(${target} STATIC ${sources})
  add_library(jescape::${folder} ALIAS ${target})
  target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${headers})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_LINKS})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${folder})
  install(TARGETS ${target} EXPORT jescape
    ARCHIVE COMPONENT libraries
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/jescape COMPONENT libraries)
endfunction()
