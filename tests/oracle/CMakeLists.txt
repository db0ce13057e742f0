find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(oracle_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:jescape>
    --work ${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN})
endfunction()

oracle_test(generated-programs generated.py --programs 200)
# In program 847, one node of a summary stands for more calls than it can list.
oracle_test(generated-many-origins generated.py --first 800 --programs 100)
oracle_test(witness witness.py --only known --only traps --again)
oracle_test(models models.py)
