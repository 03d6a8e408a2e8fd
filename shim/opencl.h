/* The Khronos headers, for their constants and structs. The wrappers cannot include them. */
#ifndef SHIM_OPENCL_H
#define SHIM_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#endif
