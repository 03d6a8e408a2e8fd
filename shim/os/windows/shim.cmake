target_link_libraries(cltrace_shim PRIVATE ntdll)
# 32-bit backtraces follow frame pointers.
target_compile_options(cltrace_shim PRIVATE $<$<STREQUAL:${CLTRACE_ARCH},i386>:-fno-omit-frame-pointer>)
# Programs import the 32-bit functions without stdcall's @N.
target_link_options(cltrace_shim PRIVATE LINKER:--kill-at,--gc-sections)
set_target_properties(cltrace_shim PROPERTIES
  PREFIX "" OUTPUT_NAME OpenCL RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
