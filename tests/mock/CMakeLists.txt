set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(names "${PROJECT_SOURCE_DIR}/decoder/api")
add_library(mock_driver OBJECT calls.c entries.c samples.c values.c counter_posix.c
  "${names}/constants.c" "${names}/names.c" "${names}/structs.c")
target_link_libraries(mock_driver PUBLIC cltrace_headers)
# The table's hundreds of entry points are slow to optimise.
target_compile_options(mock_driver PRIVATE -O0)
cltrace_strict_warnings(mock_driver)

# bin/libmock_NAME.so is a platform called NAME, with version 0.9.PATCH of command buffers.
function(add_mock_platform name patch reports_versions)
  add_library(mock_${name} SHARED identity.c)
  target_compile_definitions(mock_${name} PRIVATE
    MOCK_NAME="${name}" MOCK_PATCH=${patch} MOCK_REPORTS_VERSIONS=${reports_versions})
  target_link_libraries(mock_${name} PRIVATE mock_driver)
  cltrace_strict_warnings(mock_${name})
  add_dependencies(test_programs mock_${name})
endfunction()

add_mock_platform(current 8 true)
add_mock_platform(early 0 true)
add_mock_platform(unversioned 0 false)
