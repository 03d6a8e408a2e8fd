# Programs that exist only on x86-64. Scenarios that need them are skipped elsewhere.
set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(MAKE_DIRECTORY "${bin}")

add_custom_command(OUTPUT "${bin}/lib32.so"
  COMMAND "${CMAKE_C_COMPILER}" -m32 -shared -nostdlib -xc /dev/null -o "${bin}/lib32.so"
  VERBATIM)
add_custom_target(program_lib32 DEPENDS "${bin}/lib32.so")
add_dependencies(test_programs program_lib32)

# Each is built in a folder of its own, because fpc's intermediate files have fixed names.
function(add_pascal_program name source)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${bin}/${name}"
    COMMAND "${FPC}" -l- -v0e -B -g -FE. -o${name} ${ARGN} "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
    COMMAND "${CMAKE_COMMAND}" -E rename ${name} "${bin}/${name}"
    DEPENDS ${source} twin_api.inc
    WORKING_DIRECTORY "${folder}"
    VERBATIM)
  add_custom_target(program_${name} DEPENDS "${bin}/${name}")
  add_dependencies(test_programs program_${name})
endfunction()

find_program(FPC fpc)
if(FPC)
  add_pascal_program(twin_fpc twin.pas)
  add_dependencies(demo_programs program_twin_fpc)
  add_pascal_program(twin_fpc_dyn twin.pas -dDYNAMIC)
  add_pascal_program(twin_fpc_math twin.pas -dMATH)
  add_pascal_program(caught caught.pas)
endif()
