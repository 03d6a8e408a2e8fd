# The programs that scenarios trace. NAME.c becomes bin/NAME, and libNAME.c bin/libNAME.so.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
add_custom_target(test_programs ALL)

# Unoptimised, so that call sites and deliberate mistakes stay as they are written. A program that
# names no cl* symbol does not depend on the loader.
function(add_test_program name source)
  set(target program_${name})
  if(name MATCHES "^lib(.+)")
    add_library(${target} SHARED "${source}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${CMAKE_MATCH_1})
  else()
    add_executable(${target} "${source}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  endif()
  target_compile_options(${target} PRIVATE -O0 -g -UNDEBUG ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  target_link_libraries(${target} PRIVATE
    cltrace_headers OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS} m util)
  if(source MATCHES "\\.c$")
    cltrace_strict_warnings(${target})
    # Drivers and callbacks have the signatures that OpenCL gives them.
    target_compile_options(${target} PRIVATE -Wno-unused-parameter)
  endif()
  add_dependencies(test_programs ${target})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/twin\\.c$")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_test_program(${name} "${source}")
endforeach()
target_compile_options(program_callstorm PRIVATE -O2)
target_compile_options(program_pairedlaunch PRIVATE -O2)
target_compile_options(program_libfloor PRIVATE -O2)
add_test_program(twin_gcc twin.c)
add_test_program(twin_gcc_dyn twin.c -DDYNAMIC)
add_custom_target(demo_programs)
add_dependencies(demo_programs program_twin_gcc program_libmock)

enable_language(CXX)
add_test_program(devices110 devices.cpp -DMINIMUM=110)
add_test_program(devices120 devices.cpp -DMINIMUM=120)
add_test_program(throwing throwing.cpp)

find_program(GFORTRAN gfortran)
if(GFORTRAN)
  # Stripped, so that diagnose has no symbol to tell the language by.
  add_custom_command(OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/platforms_f90"
    COMMAND "${GFORTRAN}" -s -ffpe-trap=invalid,zero "${CMAKE_CURRENT_SOURCE_DIR}/platforms.f90"
      -o "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/platforms_f90" "${OpenCL_LIBRARY}"
    DEPENDS platforms.f90
    VERBATIM)
  add_custom_target(program_platforms_f90 DEPENDS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/platforms_f90")
  add_dependencies(test_programs program_platforms_f90)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  include(x86.cmake)
endif()
