# What is installed besides the targets, and the packages. The component `tool` is for users; `libraries` is for
# programs that call jescape.

# With these linked in, the executable needs only the C library and zlib, and starts sooner.
get_target_property(fmt_type fmt::fmt TYPE)
if(LINUX AND NOT JESCAPE_SANITIZE AND fmt_type STREQUAL "SHARED_LIBRARY" AND fmt_VERSION MATCHES "^9\\.")
  add_library(static-dependencies OBJECT static/fmt.cpp static/toml.cpp)
  target_link_libraries(static-dependencies PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
  target_link_libraries(jescape PRIVATE static-dependencies)
  target_link_options(jescape PRIVATE -static-libstdc++ -static-libgcc)
  include(static/executable.cmake)
endif()

add_custom_command(OUTPUT jescape.1 DEPENDS jescape make-manual jescape.1.in VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-manual $<TARGET_FILE:jescape> jescape.1)
add_custom_target(manual ALL DEPENDS jescape.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jescape.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME jescape)
install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _jescape)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/workloads DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/pricing DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The notices of the code that is linked or embedded in the executable.
file(STRINGS third-party.txt packages)
foreach(package IN LISTS packages)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party
    RENAME ${package}.copyright OPTIONAL)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(jescapeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jescape)
install(EXPORT jescape NAMESPACE jescape:: FILE targets.cmake DESTINATION ${config_folder} COMPONENT libraries)
install(FILES jescapeConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/jescapeConfigVersion.cmake
  ${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake DESTINATION ${config_folder} COMPONENT libraries)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The jescape maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION "Proves which allocations escape, explains why, forecasts what HotSpot removes,
and estimates what the rest costs in garbage collection.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_FILE_NAME jescape-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_TOOL_PACKAGE_NAME jescape)
set(CPACK_DEBIAN_TOOL_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_TOOL_PACKAGE_RECOMMENDS "default-jre-headless | java8-runtime-headless")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libjescape-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS
  "llvm-19-dev, libzstd-dev, zlib1g-dev, libboost-graph-dev, libfmt-dev, libtomlplusplus-dev, libpugixml-dev")
include(CPack)
