find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(unit_support STATIC ${support_sources})
target_link_libraries(unit_support PUBLIC cltrace_decoder PkgConfig::CMOCKA)
target_compile_definitions(unit_support PUBLIC TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
cltrace_strict_warnings(unit_support)

add_custom_target(unit_tests)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(unit_${name} "${source}")
  target_link_libraries(unit_${name} PRIVATE unit_support)
  cltrace_strict_warnings(unit_${name})
  add_dependencies(unit_tests unit_${name})
  add_test(NAME unit.${name} COMMAND unit_${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT ${TEST_TIME_LIMIT})
endforeach()

# It looks up its own lines, whatever the build type.
target_compile_options(unit_symbols PRIVATE -g)
target_link_options(unit_symbols PRIVATE -Wl,--build-id)
