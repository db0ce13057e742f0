find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(oracle_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:jescape>
    --work ${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN})
endfunction()

oracle_test(generated-programs generated.py --programs 200)
oracle_test(witness witness.py --only known --only traps --again)
oracle_test(models models.py)

find_package(JNI REQUIRED COMPONENTS JVM)
add_library(stack-agent MODULE stacks/agent.cpp)
target_link_libraries(stack-agent PRIVATE JNI::JNI)
set_target_properties(stack-agent PROPERTIES PREFIX "")
# The JVM that loads it has no sanitizer.
target_compile_options(stack-agent PRIVATE -O2 -fno-sanitize=all)
target_link_options(stack-agent PRIVATE -fno-sanitize=all)
add_executable(stack-claims stacks/claims.cpp)
target_link_libraries(stack-claims PRIVATE jescape::alloc-model)
oracle_test(stacks stacks.py --first 20 --programs 20 --workload traps --control)
