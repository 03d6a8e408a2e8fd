# Scenarios find programs and libraries here, by name.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
set(TEST_TIME_LIMIT 180)

add_subdirectory(cross)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_subdirectory(programs)
add_subdirectory(mock)
add_subdirectory(api)
add_subdirectory(probes)
add_subdirectory(unit)
add_subdirectory(fuzz)

# CTest lists the scenarios each time it starts, so a new one needs no new configuration.
configure_file(harness/scenarios.cmake.in scenarios.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY
  TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/scenarios.cmake")
