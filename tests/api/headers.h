/* Every Khronos header, on a system that has no Direct3D or VA-API, and with the types that
 * older headers lack. C lets a typedef be repeated, so newer headers check those too. */
#ifndef TESTS_API_HEADERS_H
#define TESTS_API_HEADERS_H

#include <stdint.h>

#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

typedef unsigned UINT, D3DFORMAT, DXGI_FORMAT, VASurfaceID;
typedef void *HANDLE;
typedef struct opaque ID3D10Buffer, ID3D10Texture2D, ID3D10Texture3D, ID3D11Buffer, ID3D11Texture2D,
    ID3D11Texture3D, IDirect3DSurface9;
typedef struct {
    uint32_t fields[12];
} VAImageFormat;

#include <CL/cl_d3d10.h>
#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>
#include <CL/cl_icd.h>
#include <CL/cl_va_api_media_sharing_intel.h>

typedef cl_uint cl_command_buffer_update_type_khr, cl_icdl_info, cl_image_requirements_info_ext,
    cl_perf_hint_qcom, cl_svm_pointer_info_khr;
typedef cl_ulong cl_mem_device_address_ext;
typedef cl_bitfield cl_svm_capabilities_khr, cl_svm_free_flags_khr;
typedef cl_properties cl_command_properties_khr, cl_semaphore_reimport_properties_khr,
    cl_svm_alloc_properties_khr, cl_svm_free_properties_khr;
typedef struct _cl_mutable_base_config_khr cl_mutable_base_config_khr; // NOLINT: Khronos names it

#endif
