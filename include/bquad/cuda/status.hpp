#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cusolverDn.h>

#include <bquad/core/errors.hpp>

namespace bquad {

/// There is no usable device, or a call to CUDA failed.
struct CudaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail::gpu {

inline void check(cudaError_t status, std::string_view action) {
  if (status != cudaSuccess) {
    cudaGetLastError();  // or the next launch would report it again
    fail<CudaError>("CUDA could not ", action, ": ", cudaGetErrorString(status));
  }
}

inline void check(cublasStatus_t status, std::string_view action) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail<CudaError>("cuBLAS could not ", action, ": ", cublasGetStatusString(status));
  }
}

// The other two libraries have no text for a status.

inline void check(cusolverStatus_t status, std::string_view action) {
  require<CudaError>(status == CUSOLVER_STATUS_SUCCESS, "cuSOLVER could not ", action, ": status ",
                     static_cast<int>(status),
                     status == CUSOLVER_STATUS_ALLOC_FAILED ? ", out of device memory" : "");
}

inline void check(cufftResult status, std::string_view action) {
  require<CudaError>(status == CUFFT_SUCCESS, "cuFFT could not ", action, ": status ",
                     static_cast<int>(status),
                     status == CUFFT_ALLOC_FAILED ? ", out of device memory" : "");
}

}  // namespace detail::gpu
}  // namespace bquad
