find_package(PkgConfig REQUIRED)
pkg_check_modules(DECODER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libzstd libdw yajl)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cltrace_decoder STATIC ${sources})
target_link_libraries(cltrace_decoder PUBLIC cltrace_headers PkgConfig::DECODER_LIBRARIES)
# For its demangler. By its full name, it needs no C++ compiler to be installed.
target_link_libraries(cltrace_decoder PUBLIC -l:libstdc++.so.6)
cltrace_strict_warnings(cltrace_decoder)
