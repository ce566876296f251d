#pragma once

#include <bquad/kernels/execution.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/spectra/features.hpp>

namespace bquad::detail {

BQUAD_INLINE KernelProduct kernel_product(const Execution& execution, const AnyKernel& kernel,
                                          const Points& a) {
  if (const Device* device = execution.device()) {
    return device->kernel_product(kernel, a);
  }
  return [&](const Points& b, const ConstBlock& v) { return kernel_times(kernel, a, b, v); };
}

BQUAD_INLINE Vector sum_of_cosines(const Execution& execution, const Points& x,
                                   const Matrix& frequencies, const Vector& amplitudes,
                                   const Vector& offsets) {
  const Device* device = execution.device();
  return device != nullptr ? device->sum_of_cosines(x, frequencies, amplitudes, offsets)
                           : sum_of_cosines(x, frequencies, amplitudes, offsets);
}

BQUAD_INLINE void require_host(const Execution& execution, std::string_view work) {
  require<Unsupported>(execution.device() == nullptr, "execution is set, but ", work,
                       " runs only on the CPU; leave it unset there");
}

}  // namespace bquad::detail
