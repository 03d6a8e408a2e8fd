cmake_minimum_required(VERSION 3.18)
project(cltrace VERSION 0.1.0 DESCRIPTION "An OpenCL call tracer" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(BUILD_TESTING "Build the tests" ON)

include(cmake/Platform.cmake)
include(cmake/Warnings.cmake)

add_library(cltrace_headers INTERFACE)
target_include_directories(cltrace_headers INTERFACE include .)
target_compile_definitions(cltrace_headers INTERFACE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 CLTRACE_VERSION="${PROJECT_VERSION}")

add_subdirectory(shim)
add_subdirectory(decoder)
add_subdirectory(tools/cltrace)
include(cmake/Install.cmake)
include(cmake/Packages.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
