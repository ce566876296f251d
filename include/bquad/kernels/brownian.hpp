#pragma once

#include <bquad/kernels/batching.hpp>

namespace bquad {

/// Brownian motion from the origin, prod_j min(a_j, b_j), for inputs that are not negative.
class Brownian : public detail::TiledKernel<Brownian> {
 public:
  explicit Brownian(const KernelOptions& options = {})
      : variance_(detail::require_positive("variance", options.variance)) {}

  [[nodiscard]] static std::string name() { return "brownian"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] Brownian factor(Index axis, Index /*dimension*/) const {
    return axis == 0 ? *this : Brownian();
  }
  [[nodiscard]] Brownian scaled(double factor) const {
    return Brownian(KernelOptions{variance_ * factor});
  }

  [[nodiscard]] std::vector<Parameter> parameters(Index /*dimension*/) const {
    return {{Parameter::Role::variance, variance_}};
  }

  [[nodiscard]] static Brownian with_parameters(const Vector& values, Index /*dimension*/) {
    detail::require_parameter_count(values, 1);
    return Brownian(KernelOptions{values[0]});
  }

  static void require_domain(double least) {
    detail::require(least >= 0, "an input is ", least,
                    ", but the Brownian kernel needs inputs and a measure that are not negative");
  }

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const {
    require_domain(std::min(a.minCoeff(), b.minCoeff()));
    out.setConstant(variance_);
    for (Index column = 0; column < b.rows(); ++column) {
      for (Index axis = 0; axis < a.cols(); ++axis) {
        out.col(column).array() *= a.col(axis).array().min(b(column, axis));
      }
    }
  }

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const {
    return Vector::Constant(1,
                            weights.cwiseProduct(detail::tile_of(*this, a, b)).sum() / variance_);
  }

 private:
  double variance_;
};

}  // namespace bquad
