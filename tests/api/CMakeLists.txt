find_package(OpenCL REQUIRED)

# The sharing headers include these, and headers.h has all that they need from them.
foreach(header d3d9.h d3d10.h d3d11.h dxvahd.h wtypes.h va/va.h)
  file(CONFIGURE OUTPUT "sdk/${header}" CONTENT "")
endforeach()
add_library(khronos_headers INTERFACE)
target_include_directories(khronos_headers SYSTEM INTERFACE
  "${CMAKE_CURRENT_BINARY_DIR}/sdk" ${OpenCL_INCLUDE_DIRS})
file(STRINGS "${OpenCL_INCLUDE_DIR}/CL/cl_version.h" knows_3_1 REGEX CL_VERSION_3_1 LIMIT_COUNT 1)
target_compile_definitions(khronos_headers INTERFACE
  CL_TARGET_OPENCL_VERSION=$<IF:$<BOOL:${knows_3_1}>,310,300>)
target_link_libraries(khronos_headers INTERFACE cltrace_headers)

add_library(table_checks OBJECT check_constants.c check_functions.c)
target_link_libraries(table_checks PRIVATE khronos_headers)
cltrace_strict_warnings(table_checks)

add_executable(every_function every_function.c arguments.c conventions.c expectations.c
  ../mock/samples.c)
target_compile_options(every_function PRIVATE -O0)
target_link_libraries(every_function PRIVATE khronos_headers cltrace_decoder ${CMAKE_DL_LIBS})
cltrace_strict_warnings(every_function)
add_dependencies(test_programs every_function)
