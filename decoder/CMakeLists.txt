file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
cltrace_keep_own_sources(sources)

# The report's page. Each script comes after those that it imports.
set(scripts text dom run sections tables calls tracks painter timeline against main)
list(TRANSFORM scripts REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/page/web/\\0.js")
set(page "${CMAKE_CURRENT_SOURCE_DIR}/page/web/page.html")
set(style "${CMAKE_CURRENT_SOURCE_DIR}/page/web/page.css")
add_custom_command(OUTPUT page_template.c
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DSTYLE=${style}" "-DSCRIPTS=${scripts}"
    -DOUTPUT=page_template.c -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake"
  DEPENDS "${page}" "${style}" ${scripts} "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake" VERBATIM)

add_library(cltrace_decoder STATIC ${sources} page_template.c)
target_link_libraries(cltrace_decoder PUBLIC cltrace_headers)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(YAJL_LIBRARY yajl REQUIRED)
target_link_libraries(cltrace_decoder PUBLIC ${ZSTD_LIBRARY} ${YAJL_LIBRARY})
if(WIN32)
  # pthread has clock_gettime.
  target_link_libraries(cltrace_decoder PUBLIC dbghelp pthread)
else()
  find_library(DW_LIBRARY dw REQUIRED)
  find_library(ELF_LIBRARY elf REQUIRED)
  # libstdc++ is for its demangler. By its full name, it needs no C++ compiler to be installed.
  target_link_libraries(cltrace_decoder PUBLIC ${DW_LIBRARY} ${ELF_LIBRARY} -l:libstdc++.so.6 m)
endif()
cltrace_strict_warnings(cltrace_decoder)
