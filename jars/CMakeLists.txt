# Each folder here holds the sources of one sample, which becomes jars/NAME.jar in the build folder.
# The target is there with any JDK or none, since scripts/run asks for it.
add_custom_target(sample-jars)
find_package(Java 17 COMPONENTS Development)
if(NOT Java_FOUND)
  message(STATUS "No JDK 17 or later: the sample jars cannot be built")
  return()
endif()

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS entries)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.java)
  if(NOT sources)
    continue()
  endif()
  set(jar ${CMAKE_CURRENT_BINARY_DIR}/${name}.jar)
  set(classes ${CMAKE_CURRENT_BINARY_DIR}/${name}-classes)
  add_custom_command(OUTPUT ${jar} DEPENDS ${sources} COMMENT "Building ${name}.jar" VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 --release 17 -g -Xlint:all,-path -Werror -implicit:none
            -sourcepath ${PROJECT_SOURCE_DIR}/integrations/annotations -d ${classes} ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} -C ${classes} .)
  target_sources(sample-jars PRIVATE ${jar})
endforeach()
