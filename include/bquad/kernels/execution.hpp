#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/sums/set_sums.hpp>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace bquad {
namespace detail {

class GramSystem;
class RealFft;

/// K(a, b) v, for the points `a` that it was made with.
using KernelProduct = Closure<Matrix(const Points& b, const ConstBlock& v)>;

/// Sets of equally weighted points, centre + factor t. Each t_j is a standard normal quantile if
/// that input `is_normal`, and otherwise a uniform one about 0.
struct RandomSets {
  Vector centre;
  Matrix factor;
  Vector is_normal;
  std::vector<Index> sizes{};
  /// Those of the `Random` whose `uniforms` give each set its levels.
  std::vector<std::uint64_t> states{};
};

/// For a matrix F of features, each row with its precision, and a matrix S of strengths.
struct FeatureSums {
  Vector gram;      // the lower triangle of F' diag(precisions) F, a column after another
  Matrix products;  // F'S
};

/// A job that reports its progress hands a device so many rows at a time, which hides the cost of
/// each call.
inline constexpr Index rows_for_a_device = Index{1} << 22U;

/// The work that an accelerator takes over. Any thread may call it.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Whether it can evaluate the kernel itself.
  [[nodiscard]] virtual bool serves(const AnyKernel& kernel) const = 0;

  /// The result refers to `a`. Every kernel that a device serves has positive values.
  [[nodiscard]] virtual KernelProduct kernel_product(const AnyKernel& kernel,
                                                     const Points& a) const = 0;

  /// It draws the points itself.
  [[nodiscard]] virtual std::shared_ptr<const SetSums> random_set_sums(const AnyKernel& kernel,
                                                                       RandomSets sets) const = 0;

  [[nodiscard]] virtual std::shared_ptr<GramSystem> gram_system() const = 0;

  /// As the function of this name.
  [[nodiscard]] virtual Vector sum_of_cosines(const Points& x, const Matrix& frequencies,
                                              const Vector& amplitudes,
                                              const Vector& offsets) const = 0;

  /// F is the Fourier features of x - origin, times `scale`. The last column of `strengths` is the
  /// precisions, which are positive.
  [[nodiscard]] virtual FeatureSums feature_sums(const Points& x, const Vector& origin,
                                                 const Matrix& frequencies, double scale,
                                                 const Matrix& strengths) const = 0;

  /// As the function and the member of these names.
  virtual void circular_convolution(RealFft& signal, RealFft& filter) const = 0;
  virtual void backward(RealFft& fft) const = 0;
};

}  // namespace detail

/// Where the heavy part of a job runs: on the CPU, unless this was made from a `Cuda`. Work that
/// the GPU cannot do throws `Unsupported`, and does not fall back to the CPU.
class Execution {
 public:
  /// The CPU.
  Execution() = default;

  /// For the library's use.
  explicit Execution(std::shared_ptr<const detail::Device> device) : device_(std::move(device)) {}

  /// Null for the CPU.
  [[nodiscard]] const detail::Device* device() const { return device_.get(); }

 private:
  std::shared_ptr<const detail::Device> device_;
};

namespace detail {

/// The result refers to `kernel` and `a`.
KernelProduct kernel_product(const Execution& execution, const AnyKernel& kernel, const Points& a);

Vector sum_of_cosines(const Execution& execution, const Points& x, const Matrix& frequencies,
                      const Vector& amplitudes, const Vector& offsets);

/// For work that no device has, so that it does not go to the CPU unasked.
void require_host(const Execution& execution, std::string_view work);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/execution.ipp>
#endif
