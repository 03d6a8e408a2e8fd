# What all the code is compiled with: the project's headers, and those of its libraries.
add_library(cltrace_headers INTERFACE)
target_include_directories(cltrace_headers INTERFACE include .)
target_compile_definitions(cltrace_headers INTERFACE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 CLTRACE_VERSION="${PROJECT_VERSION}")

function(require_header library header package)
  find_path(${library}_INCLUDE_DIR ${header})
  if(NOT ${library}_INCLUDE_DIR)
    message(SEND_ERROR "${header} was not found. Install ${package} (as Debian names it), or add "
      "its prefix to CMAKE_PREFIX_PATH.")
    return()
  endif()
  target_include_directories(cltrace_headers SYSTEM INTERFACE "${${library}_INCLUDE_DIR}")
endfunction()

# A cross build has its headers from the toolchain file.
if(NOT CMAKE_CROSSCOMPILING)
  require_header(OpenCL CL/cl.h opencl-c-headers)
  require_header(ZSTD zstd.h libzstd-dev)
  require_header(XXHASH xxhash.h libxxhash-dev)
  require_header(UTHASH uthash.h uthash-dev)
  require_header(YAJL yajl/yajl_gen.h libyajl-dev)
  if(NOT WIN32)
    require_header(DW elfutils/libdwfl.h libdw-dev)
    require_header(UNWIND libunwind.h libunwind-dev)
  endif()
endif()
