# What `cmake --install` copies. Every destination is relative, so that the tree can be moved.
include(GNUInstallDirs)

install(FILES include/cltrace/annotate.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/cltrace")

set(documents "${CMAKE_INSTALL_DOCDIR}")
if(WIN32)
  set(documents docs)
endif()
install(DIRECTORY docs/ DESTINATION "${documents}")
include(cmake/Notices.cmake)

if(WIN32)
  # `cltrace run` looks beside itself, and under x86 for a 32-bit program. Only a 32-bit
  # `doctor` can try 32-bit drivers.
  install(TARGETS cltrace_tool cltrace_shim RUNTIME DESTINATION .)
  if(CLTRACE_ARCH STREQUAL x86_64)
    set(narrow "${PROJECT_BINARY_DIR}/../windows-i386")
    install(PROGRAMS "${narrow}/OpenCL.dll" "${narrow}/cltrace.exe" DESTINATION x86 OPTIONAL)
  endif()
  return()
endif()

install(TARGETS cltrace_tool RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(TARGETS cltrace_shim LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")

# The program that writes the man page and the completions has to run where it is built.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(packaging)
endif()

# The dynamic linker finds a bare name under /usr/local only through its cache.
install(CODE [[
  if("$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}" MATCHES "^/usr/local/?$")
    execute_process(COMMAND /sbin/ldconfig RESULT_VARIABLE failed)
    if(failed)
      message(NOTICE "Run ldconfig as root, or give LD_PRELOAD the full path of libcltrace.so.")
    endif()
  endif()
]])
