#pragma once

#include <bquad/models/solution.hpp>

namespace bquad {

/// A Gaussian process that has seen the data, as `Estimator` returns it. It is a value: it refers
/// to nothing of the caller's.
template <class K>
class Posterior {
 public:
  /// For the library's use.
  Posterior(K kernel, detail::Solution solution)
      : kernel_(std::move(kernel)), solution_(std::move(solution)) {}

  /// The integral, with its error bar and any warnings.
  [[nodiscard]] const Estimate& estimate() const { return solution_.estimate; }

  /// The quadrature rule, with a weight for each point: the estimate's mean is weights . y.
  [[nodiscard]] const Vector& weights() const { return solution_.weights; }

  /// After `condition`, the kernel as given. After `fit`, it has the learned variance and
  /// lengthscales, in the units of your data.
  [[nodiscard]] const K& kernel() const { return kernel_; }

  /// The function's value at each row of x, without noise. Throws `std::invalid_argument` if x has
  /// the wrong number of columns or is not finite.
  [[nodiscard]] Prediction predict(const detail::Points& x) const {
    detail::require_points("x", x, solution_.kernel.dimension());
    return detail::with_normal_interval(solution_.predict(x));
  }

  /// Each value of y as the others predict it, with an sd that includes the noise. Empty after
  /// `condition`.
  [[nodiscard]] const Prediction& leave_one_out() const { return solution_.leave_one_out; }

  /// A low-rank model's frequencies or inducing points, one in each row; empty for an exact one.
  [[nodiscard]] const Matrix& basis() const { return solution_.basis; }

 private:
  K kernel_;
  detail::Solution solution_;
};

}  // namespace bquad
