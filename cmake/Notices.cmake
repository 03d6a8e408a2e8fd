# The notices of the libraries that are compiled into the binaries, whose licences ask for that.
# They are the copyright files of this system's own packages.

# install_notice(LIBRARY DEBIAN-PACKAGE [FOLDER...]): other systems use /usr/share/licenses/FOLDER.
function(install_notice library package)
  set(variable CLTRACE_NOTICE_${library})
  list(TRANSFORM ARGN PREPEND /usr/share/licenses/)
  find_file(${variable} NAMES copyright LICENSE COPYING PATHS /usr/share/doc/${package} ${ARGN}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "The file with the licence of ${library}")
  if(${variable})
    get_filename_component(file "${${variable}}" REALPATH)
    install(FILES "${file}" DESTINATION "${documents}/notices" RENAME ${library}.txt)
  else()
    install(CODE "message(WARNING \"The licence of ${library} was not found. Before you pass these \
binaries on, configure with -D${variable}=FILE.\")")
  endif()
endfunction()

install_notice(zstd libzstd-dev libzstd zstd)
install_notice(xxhash libxxhash-dev xxhash-libs xxhash)
install_notice(uthash uthash-dev uthash-devel uthash)
if(WIN32)
  install_notice(yajl libyajl-dev yajl)
  # The start-up code, printf and winpthreads.
  install_notice(mingw-w64 mingw-w64-common)
endif()
