enable_language(ASM)

set(os ${CLTRACE_OS})
set(arch ${CLTRACE_ARCH})

# Static and hidden, so that it cannot meet another zstd in the traced program.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c act/*.c entry/*.c record/*.c os/${os}/*.c arch/${arch}/*.[cS])
cltrace_keep_own_sources(sources)
add_library(cltrace_shim SHARED ${sources})
target_include_directories(cltrace_shim PRIVATE os/${os} arch/${arch})
target_link_libraries(cltrace_shim PRIVATE cltrace_headers ${ZSTD_ARCHIVE})
# Exceptions and thread cancellation unwind through the wrappers.
target_compile_options(cltrace_shim PRIVATE -fasynchronous-unwind-tables)
if(arch STREQUAL i386)
  # Keeps the shim off the x87; see arch/i386/atomics.c.
  target_compile_options(cltrace_shim PRIVATE -mgeneral-regs-only)
elseif(arch STREQUAL portable)
  target_compile_definitions(cltrace_shim PRIVATE ARCH_HAS_THUNKS=0)
endif()
include(os/${os}/shim.cmake)
cltrace_strict_warnings(cltrace_shim)
