# Which of the folders under shim/os and shim/arch, and which *_posix.c or *_windows.c, are built.
if(WIN32)
  set(CLTRACE_OS windows)
  set(CLTRACE_PLATFORM_WARNINGS
    # _GNU_SOURCE brings mingw's C99 printf, but the attribute format(printf) means Microsoft's.
    "-Dformat(kind,...)=format(gnu_printf,__VA_ARGS__)"
    # The thread block is read through a segment register, which GCC 12 takes for a null pointer.
    -Wno-array-bounds)
  add_compile_definitions(WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0601)
  add_link_options(-static)
else()
  set(CLTRACE_OS posix)
endif()

# Asked of the compiler, since a 32-bit system can run on a 64-bit kernel.
include(CheckSymbolExists)
foreach(arch x86_64 i386 aarch64)
  if(NOT CLTRACE_ARCH)
    check_symbol_exists(__${arch}__ "" compiles_for_${arch})
    if(compiles_for_${arch})
      set(CLTRACE_ARCH ${arch})
    endif()
  endif()
endforeach()
if(CLTRACE_ARCH STREQUAL i386)
  # No 64-bit atomic is shared with code from an older GCC, which aligned them differently.
  list(APPEND CLTRACE_PLATFORM_WARNINGS -Wno-psabi)
endif()
if(NOT CLTRACE_ARCH OR CLTRACE_ARCH STREQUAL portable)
  set(CLTRACE_ARCH portable)
  message(NOTICE "The portable shim does not trace callbacks, extension functions or pointers from "
    "dlsym, and records a fault without its registers. See docs/platforms.md.")
endif()

# Drops the other system's files from a list of sources.
function(cltrace_keep_own_sources list)
  set(other posix windows)
  list(REMOVE_ITEM other ${CLTRACE_OS})
  list(FILTER ${list} EXCLUDE REGEX "[_/]${other}\\.[cS]$")
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()
