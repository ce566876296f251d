#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <memory>

namespace bquad::detail {

/// The steps of a posterior that touch the N x N matrix, in the order of their use, so that the
/// matrix can stay wherever it was made.
class FactoredGram {
 public:
  FactoredGram() = default;
  FactoredGram(const FactoredGram&) = delete;
  FactoredGram& operator=(const FactoredGram&) = delete;
  virtual ~FactoredGram() = default;

  /// Forms K and returns its diagonal. It refers to both arguments until the next call.
  virtual Vector fill(const AnyKernel& kernel, const Matrix& x) = 0;

  /// Finds L L' = C = K + diag(noise); false if that is not positive definite.
  virtual bool factor(const Vector& noise) = 0;

  [[nodiscard]] virtual double log_determinant() const = 0;
  [[nodiscard]] virtual double smallest_pivot() const = 0;
  /// L^-1 b
  [[nodiscard]] virtual Matrix whiten(Matrix b) const = 0;
  /// L'^-1 b
  [[nodiscard]] virtual Matrix finish_solve(Matrix b) const = 0;
  /// That of C^-1. It leaves L as it was.
  [[nodiscard]] virtual Vector inverse_diagonal() const = 0;

  /// L itself. A device copies it when it is first asked for.
  [[nodiscard]] virtual const CholeskyFactor& on_host() const = 0;
};

/// With the steps of a likelihood's gradient, which a program that never fits need not compile.
class GramSystem : public FactoredGram {
 public:
  /// Forms W = C^-1 - directions directions', and returns its diagonal.
  virtual Vector invert(const Matrix& directions) = 0;

  /// The gradient of sum((W + shift I) * K) in the kernel's parameters.
  virtual Vector gradient(double shift) = 0;
};

/// `Steps` is either of those.
template <class Steps>
class HostGram : public Steps {
 public:
  HostGram() = default;

  /// In place of `fill`, from the lower triangle of K.
  explicit HostGram(Matrix gram) : matrix_(std::move(gram)) {}

  Vector fill(const AnyKernel& kernel, const Matrix& x) override {
    kernel_ = &kernel;
    x_ = &x;
    matrix_ = lower_gram(kernel, x);
    return diagonal_of(matrix_);
  }

  bool factor(const Vector& noise) override {
    for (Index i = 0; i < noise.size(); ++i) {
      matrix_(i, i) += noise[i];
    }
    factor_ = CholeskyFactor(std::move(matrix_));
    return factor_.succeeded();
  }

  [[nodiscard]] double log_determinant() const override { return factor_.log_determinant(); }
  [[nodiscard]] double smallest_pivot() const override { return factor_.smallest_pivot(); }
  [[nodiscard]] Matrix whiten(Matrix b) const override { return factor_.whiten(std::move(b)); }
  [[nodiscard]] Matrix finish_solve(Matrix b) const override {
    return factor_.finish_solve(std::move(b));
  }
  [[nodiscard]] Vector inverse_diagonal() const override { return factor_.inverse_diagonal(); }
  [[nodiscard]] const CholeskyFactor& on_host() const override { return factor_; }

 protected:
  const AnyKernel* kernel_ = nullptr;
  const Matrix* x_ = nullptr;
  Matrix matrix_;
  CholeskyFactor factor_;
};

class HostGramSystem final : public HostGram<GramSystem> {
 public:
  BQUAD_INLINE Vector invert(const Matrix& directions) override;

  BQUAD_INLINE Vector gradient(double shift) override;
};

std::shared_ptr<FactoredGram> factored_gram(const Execution& execution);

std::shared_ptr<GramSystem> gram_system(const Execution& execution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/gram_system.ipp>
#endif
