enable_language(ASM)

set(os posix)
set(arch x86_64)

# Static and hidden, so that it cannot meet another zstd in the traced program.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c act/*.c entry/*.c record/*.c os/${os}/*.c arch/${arch}/*.[cS])
add_library(cltrace_shim SHARED ${sources})
target_include_directories(cltrace_shim PRIVATE os/${os} arch/${arch})
# Last on the path, so that a cross build takes nothing else from the host's headers.
find_path(OPENCL_HEADERS CL/cl.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
target_compile_options(cltrace_shim PRIVATE "SHELL:-idirafter \"${OPENCL_HEADERS}\"")
target_link_libraries(cltrace_shim PRIVATE cltrace_headers ${ZSTD_ARCHIVE} ${CMAKE_DL_LIBS} pthread)
# Exceptions and thread cancellation unwind through the wrappers.
target_compile_options(cltrace_shim PRIVATE -fasynchronous-unwind-tables)
# Bound at load, since the lazy binder is neither small on the stack nor safe in a signal handler.
target_link_options(cltrace_shim PRIVATE
  LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-Bsymbolic,-z,now,-z,nodelete,-z,defs)
set_target_properties(cltrace_shim PROPERTIES
  OUTPUT_NAME cltrace
  C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
cltrace_strict_warnings(cltrace_shim)
