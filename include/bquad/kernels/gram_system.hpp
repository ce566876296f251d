#pragma once

#include <bquad/kernels/tiled.hpp>
#include <bquad/numerics/cholesky.hpp>

namespace bquad::detail {

/// The steps of a likelihood that touch the N x N matrix, in the order of their use, so that the
/// matrix can stay wherever it was made.
class GramSystem {
 public:
  GramSystem() = default;
  GramSystem(const GramSystem&) = delete;
  GramSystem& operator=(const GramSystem&) = delete;
  virtual ~GramSystem() = default;

  /// Forms K and returns its diagonal. It refers to both arguments until the next call.
  virtual Vector fill(const AnyKernel& kernel, const Matrix& x) = 0;

  /// Finds L L' = C = K + diag(noise); false if that is not positive definite.
  virtual bool factor(const Vector& noise) = 0;

  [[nodiscard]] virtual double log_determinant() const = 0;
  /// L^-1 b
  [[nodiscard]] virtual Vector whiten(const Vector& b) const = 0;
  /// L'^-1 b
  [[nodiscard]] virtual Vector finish_solve(const Vector& b) const = 0;

  /// Forms W = C^-1 - directions directions', and returns its diagonal.
  virtual Vector invert(const Matrix& directions) = 0;

  /// The gradient of sum((W + shift I) * K) in the kernel's parameters.
  virtual Vector gradient(double shift) = 0;
};

class HostGramSystem final : public GramSystem {
 public:
  Vector fill(const AnyKernel& kernel, const Matrix& x) override {
    kernel_ = &kernel;
    x_ = &x;
    matrix_ = lower_gram(kernel, x);
    return matrix_.diagonal();
  }

  bool factor(const Vector& noise) override {
    matrix_.diagonal() += noise;
    factor_ = CholeskyFactor(std::move(matrix_));
    return factor_.succeeded();
  }

  [[nodiscard]] double log_determinant() const override { return factor_.log_determinant(); }
  [[nodiscard]] Vector whiten(const Vector& b) const override { return factor_.whiten(b); }
  [[nodiscard]] Vector finish_solve(const Vector& b) const override {
    return factor_.finish_solve(b);
  }

  Vector invert(const Matrix& directions) override {
    matrix_ = std::move(factor_).inverse();
    add_outer_product(matrix_, directions, As::is, -1);
    return matrix_.diagonal();
  }

  Vector gradient(double shift) override {
    matrix_.diagonal().array() += shift;
    return gram_gradient(*kernel_, *x_, matrix_);
  }

 private:
  const AnyKernel* kernel_ = nullptr;
  const Matrix* x_ = nullptr;
  Matrix matrix_;
  CholeskyFactor factor_;
};

}  // namespace bquad::detail
