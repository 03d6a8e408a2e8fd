# Always compiled, so that it keeps up with the reports. Only tools/fuzz links it.
add_library(fuzz_objects OBJECT fuzz_trace.c hostile_symbols.c plain.c)
target_link_libraries(fuzz_objects PUBLIC cltrace_decoder)
cltrace_strict_warnings(fuzz_objects)

add_executable(make_seed make_seed.c)
target_link_libraries(make_seed PRIVATE cltrace_decoder)
cltrace_strict_warnings(make_seed)

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_trace)
  target_link_libraries(fuzz_trace PRIVATE fuzz_objects -fsanitize=fuzzer)
endif()
