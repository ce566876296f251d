#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/radial.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace bquad {

struct NamedKernelOptions {
  /// Of "periodic", and of the first component of "spectral-mixture", in the units of the inputs.
  double period = 1;
};

/// A built-in kernel that is chosen while the program runs, such as from a setting. It is as fast
/// as the kernel's own type. A pairing that cannot work throws `Unsupported`, where the type would
/// have failed to compile.
class NamedKernel {
 public:
  /// `lengthscales` is one for every input, or one for each. Throws `std::invalid_argument` if the
  /// name is not among `names()`.
  explicit NamedKernel(std::string_view name, const Numbers& lengthscales = 1,
                       const NamedKernelOptions& options = {});

  explicit NamedKernel(detail::AnyKernel kernel);

  /// Every name, such as "rbf" and "matern32".
  [[nodiscard]] static std::vector<std::string> names();

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The covariance of the function's values at two points.
  [[nodiscard]] double operator()(const Vector& a, const Vector& b) const;

  /// As for any `TrainableKernel`.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;
  [[nodiscard]] NamedKernel with_parameters(const Vector& values, Index dimension) const;

  /// With its variance multiplied by `factor`.
  [[nodiscard]] NamedKernel scaled(double factor) const;

  [[nodiscard]] detail::AnyKernel erased(Index dimension) const { return make_(dimension); }

 private:
  std::string name_;
  detail::Closure<detail::AnyKernel(Index)> make_;
};

template <>
struct detail::Checked<NamedKernel> {
  using Type = Rbf;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/named.ipp>
#endif
