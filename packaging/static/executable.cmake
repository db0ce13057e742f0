# jescape-static: the same objects, with every library linked in, for a release. It is given files and not targets,
# since those would bring Debian's shared libraries along.
get_property(archives GLOBAL PROPERTY JESCAPE_LAYERS)
list(REVERSE archives)
list(APPEND archives LLVMSupport LLVMDemangle)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")

add_executable(jescape-static EXCLUDE_FROM_ALL $<TARGET_OBJECTS:jescape> $<TARGET_OBJECTS:static-dependencies>)
target_link_libraries(jescape-static PRIVATE ${archives} -lpugixml -lz)
target_link_options(jescape-static PRIVATE -static -s)
set_target_properties(jescape-static PROPERTIES LINKER_LANGUAGE CXX)
