# A warning of Apple's compiler, which nothing here has tried, must not stop a build.
add_compile_options(-Wall -Wextra -Wshadow $<$<NOT:$<PLATFORM_ID:Darwin>>:-Werror> -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 raises these inside std::string, std::optional and LLVM's containers when it optimises.
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overread -Wshadow=local -Wno-shadow)
else()
  # Clang 19 raises this inside libstdc++ 12's std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
  # Clang's -Wshadow also objects to a parameter that is named like a field. GCC checks the locals.
  add_compile_options(-Wno-shadow)
  # Boost 1.74 does not know that libc++ has dropped std::unary_function.
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE)
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Results must be those of x86-64, where `char` is signed and a product is rounded before it is added.
  add_compile_options(-fsigned-char -ffp-contract=off)
endif()
if(APPLE)
  add_link_options(LINKER:-dead_strip)
elseif(WIN32)
  # Each thread gets the stack that it has on Linux.
  add_link_options(LINKER:--gc-sections LINKER:--stack,8388608)
else()
  add_link_options(LINKER:--gc-sections LINKER:--as-needed)
endif()
if(JESCAPE_SANITIZE)
  add_compile_options(-fsanitize=${JESCAPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${JESCAPE_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
