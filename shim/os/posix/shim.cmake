target_link_libraries(cltrace_shim PRIVATE ${CMAKE_DL_LIBS} pthread m)
# Bound at load, since the lazy binder is neither small on the stack nor safe in a signal handler.
target_link_options(cltrace_shim PRIVATE
  LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-Bsymbolic,-z,now,-z,nodelete,-z,defs)
set_target_properties(cltrace_shim PROPERTIES
  OUTPUT_NAME cltrace
  C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
