#pragma once

#include <cuda.h>

#include <bquad/cuda/status.hpp>

namespace bquad::detail::gpu {

/// Makes a device this thread's own while it lives. Going back by cudaSetDevice would open device
/// 0 for a thread that had none, so it is the thread's context that is put back.
class CurrentDevice {
 public:
  explicit CurrentDevice(int device) noexcept : status_(driver().status) {
    if (status_ == cudaSuccess) {
      driver().get_context(&previous_);
      status_ = cudaSetDevice(device);
    }
  }
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  ~CurrentDevice() {
    if (driver().status == cudaSuccess) {
      driver().set_context(previous_);
    }
  }

  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  /// Found at run time, so that a program starts on a machine with no driver.
  struct Driver {
    decltype(&cuCtxGetCurrent) get_context = nullptr;
    decltype(&cuCtxSetCurrent) set_context = nullptr;
    cudaError_t status = cudaSuccess;

    template <class Function>
    void find(const char* name, Function& function) {
      void* address = nullptr;
#if CUDART_VERSION >= 12050
      const cudaError_t found =
          cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault);
#else
      const cudaError_t found = cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#endif
      function = reinterpret_cast<Function>(address);
      if (address == nullptr) {
        status = found == cudaSuccess ? cudaErrorSymbolNotFound : found;
      }
    }
  };

  static const Driver& driver() noexcept {
    static const Driver functions = [] {
      Driver found;
      found.find("cuCtxGetCurrent", found.get_context);
      found.find("cuCtxSetCurrent", found.set_context);
      return found;
    }();
    return functions;
  }

  cudaError_t status_;
  CUcontext previous_ = nullptr;
};

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current device");
  return device;
}

/// A deleter for what belongs to a device. Any thread may be the one to call it.
template <auto release>
struct ReleaseOn {
  int device = 0;

  template <class Handle>
  void operator()(Handle handle) const {
    const CurrentDevice current(device);
    release(handle);
  }
};

}  // namespace bquad::detail::gpu
