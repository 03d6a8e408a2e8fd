file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
cltrace_keep_own_sources(sources)
add_executable(cltrace_tool ${sources})
set_target_properties(cltrace_tool PROPERTIES
  OUTPUT_NAME cltrace RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(cltrace_tool PRIVATE cltrace_decoder pthread)
cltrace_strict_warnings(cltrace_tool)

# `cltrace run` finds its library from its own place, so an installation can be moved.
include(GNUInstallDirs)
file(RELATIVE_PATH libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(cltrace_tool PRIVATE LIBDIR_FROM_BINDIR="${libdir}")

if(WIN32)
  enable_language(RC)
  add_library(cltrace_manifest OBJECT windows.rc)
  target_link_libraries(cltrace_tool PRIVATE cltrace_manifest ntdll)
  # The stack that Linux gives.
  target_link_options(cltrace_tool PRIVATE LINKER:--stack,8388608)
endif()
