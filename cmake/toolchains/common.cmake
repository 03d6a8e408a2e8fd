# Debian's cross compiler for `triplet`, with the libraries that `tools/cross` gathers for `target`.
set(CMAKE_C_COMPILER ${triplet}-gcc)
get_filename_component(sysroot "${CMAKE_CURRENT_LIST_DIR}/../../build/cross/sysroots/${target}"
  ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH "${sysroot}")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

if(CMAKE_SYSTEM_NAME STREQUAL Windows)
  set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${sysroot}/include")
else()
  set(CMAKE_LIBRARY_ARCHITECTURE ${multiarch})
  set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
    "${sysroot}/usr/include" "${sysroot}/usr/include/${multiarch}")
  set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-L\"${sysroot}/usr/lib/${multiarch}\" -Wl,--allow-shlib-undefined")
endif()
