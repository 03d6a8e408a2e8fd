# The programs that are built for every target, with a driver that stands in for the whole of
# OpenCL. They need nothing of the target but its C library.
set(bin "${CMAKE_CURRENT_BINARY_DIR}/bin")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${bin}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${bin}")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
find_package(Threads REQUIRED)
add_custom_target(cross_programs ALL)

# Wine reads no later version of DWARF than 4.
function(prepare_cross_target target)
  target_compile_options(${target} PRIVATE -O0 -gdwarf-4 -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
  target_link_libraries(${target} PRIVATE cltrace_headers)
  cltrace_strict_warnings(${target})
  target_compile_options(${target} PRIVATE -Wno-unused-parameter)
  add_dependencies(cross_programs ${target})
endfunction()

add_library(cross_driver SHARED driver.c)
prepare_cross_target(cross_driver)
if(WIN32)
  set_target_properties(cross_driver PROPERTIES PREFIX "" OUTPUT_NAME driver)
  target_link_options(cross_driver PRIVATE LINKER:--kill-at)
  # As to an SDK's import library, which has every function whatever the machine's OpenCL.dll has.
  set(opencl $<TARGET_FILE:cltrace_shim> $<$<STREQUAL:${CLTRACE_ARCH},i386>:-Wl,--enable-stdcall-fixup>)
else()
  set_target_properties(cross_driver PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1)
  set(opencl cross_driver)
endif()

function(add_cross_program name source)
  add_executable(cross_${name} ${source})
  set_target_properties(cross_${name} PROPERTIES OUTPUT_NAME ${name})
  prepare_cross_target(cross_${name})
  target_link_libraries(cross_${name} PRIVATE ${ARGN} ${CMAKE_DL_LIBS})
  add_dependencies(cross_${name} cltrace_shim)
endfunction()

add_cross_program(twin ../programs/twin.c ${opencl})
add_cross_program(twin_dyn ../programs/twin.c)
target_compile_definitions(cross_twin_dyn PRIVATE DYNAMIC)
add_cross_program(client client.c ${opencl} Threads::Threads)
if(WIN32)
  add_cross_program(windows_client windows_client.c ${opencl})
endif()

if(WIN32 AND CLTRACE_ARCH STREQUAL x86_64)
  set(source "${PROJECT_SOURCE_DIR}/tests/programs/twin.pas")
  add_custom_command(OUTPUT "${bin}/twin_fpc.exe"
    COMMAND fpc -n -l- -v0e -Twin64 "-Fu${PROJECT_BINARY_DIR}/../pascal" -FU.
      "-o${bin}/twin_fpc.exe" "${source}"
    DEPENDS "${source}" ../programs/twin_api.inc
    VERBATIM)
  add_custom_target(cross_twin_fpc DEPENDS "${bin}/twin_fpc.exe")
  add_dependencies(cross_programs cross_twin_fpc)
endif()

configure_file(scenarios.cmake.in scenarios.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY
  TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/scenarios.cmake")
