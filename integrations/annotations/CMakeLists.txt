# @NoEscape and @NoAllocation, for Java 8 and later.
find_package(Java 11 COMPONENTS Development)
if(NOT Java_FOUND)
  message(STATUS "No JDK 11 or later: jescape-annotations.jar cannot be built")
  return()
endif()

set(jar ${PROJECT_BINARY_DIR}/jescape-annotations.jar)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
add_custom_command(OUTPUT ${jar}
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:all,-options -Werror -d classes ${sources}
  COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} --manifest ${CMAKE_CURRENT_SOURCE_DIR}/MANIFEST.MF -C classes .
  DEPENDS ${sources} MANIFEST.MF
  VERBATIM)
add_custom_target(annotations ALL DEPENDS ${jar})
include(GNUInstallDirs)
install(FILES ${jar} DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
