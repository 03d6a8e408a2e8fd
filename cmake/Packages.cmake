# What `cpack` makes of the installed files.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(CMAKE_CROSSCOMPILING OR NOT EXISTS /etc/debian_version)
  # A .deb's dependencies are read from this machine's own packages.
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(CPACK_PACKAGE_FILE_NAME "cltrace-${PROJECT_VERSION}-${system}-${CLTRACE_ARCH}")
set(CPACK_PACKAGE_CONTACT
  "Cltrace maintainers <maintainers@users.noreply.cltrace.example>")
set(CPACK_PACKAGE_DESCRIPTION
"Records the arguments, result, time and floating-point state of every OpenCL
call that a program makes, and prints, summarises and compares the traces.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened with dlopen, which dpkg-shlibdeps cannot see. Reading a trace needs no loader.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libunwind8)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/packaging/debian/triggers")

include(CPack)
