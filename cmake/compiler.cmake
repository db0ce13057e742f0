add_compile_options(-Wall -Wextra -Wshadow -Werror -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these inside std::string, std::optional and LLVM's containers when it optimises.
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overread -Wshadow=local -Wno-shadow)
else()
  # Clang 19 raises this inside libstdc++ 12's std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
  # Clang's -Wshadow also objects to a parameter that is named like a field. GCC checks the locals.
  add_compile_options(-Wno-shadow)
endif()
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(JESCAPE_SANITIZE)
  add_compile_options(-fsanitize=${JESCAPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${JESCAPE_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
