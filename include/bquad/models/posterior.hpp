#pragma once

#include <bquad/models/solution.hpp>

namespace bquad {

/// A Gaussian process that has seen the data. It is a value: it refers to nothing of the caller's.
template <class K>
class Posterior {
 public:
  Posterior(K kernel, detail::Solution solution)
      : kernel_(std::move(kernel)), solution_(std::move(solution)) {}

  [[nodiscard]] const Estimate& estimate() const { return solution_.estimate; }

  /// The quadrature rule: the estimate's mean is weights . y.
  [[nodiscard]] const Vector& weights() const { return solution_.weights; }

  /// After `fit`, with the learned variance and lengthscales in the user's units.
  [[nodiscard]] const K& kernel() const { return kernel_; }

  [[nodiscard]] Prediction predict(const detail::Points& x) const {
    detail::require_points("x", x, solution_.kernel.dimension());
    return solution_.predict(x);
  }

  /// Each value as the others predict it, noise included. Empty after `condition`.
  [[nodiscard]] const Prediction& leave_one_out() const { return solution_.leave_one_out; }

  /// A low-rank model's frequencies or inducing points, one in each row; empty for an exact one.
  [[nodiscard]] const Matrix& basis() const { return solution_.basis; }

 private:
  K kernel_;
  detail::Solution solution_;
};

}  // namespace bquad
