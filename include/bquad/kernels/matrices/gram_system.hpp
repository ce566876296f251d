#pragma once

#include <bquad/kernels/erased/any_kernel.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <memory>

namespace bquad::detail {

/// The steps of a likelihood or a posterior that touch the N x N matrix, in the order of their use,
/// so that the matrix can stay wherever it was made.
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
  [[nodiscard]] virtual double smallest_pivot() const = 0;
  /// L^-1 b
  [[nodiscard]] virtual Matrix whiten(Matrix b) const = 0;
  /// L'^-1 b
  [[nodiscard]] virtual Matrix finish_solve(Matrix b) const = 0;
  /// That of C^-1. It leaves L as it was.
  [[nodiscard]] virtual Vector inverse_diagonal() const = 0;

  /// L itself. A device copies it when it is first asked for.
  [[nodiscard]] virtual const CholeskyFactor& on_host() const = 0;

  /// Forms W = C^-1 - directions directions', and returns its diagonal.
  virtual Vector invert(const Matrix& directions) = 0;

  /// The gradient of sum((W + shift I) * K) in the kernel's parameters.
  virtual Vector gradient(double shift) = 0;
};

class HostGramSystem final : public GramSystem {
 public:
  HostGramSystem() = default;

  /// In place of `fill`, from the lower triangle of K.
  explicit HostGramSystem(Matrix gram) : matrix_(std::move(gram)) {}

  Vector fill(const AnyKernel& kernel, const Matrix& x) override;

  bool factor(const Vector& noise) override;

  [[nodiscard]] double log_determinant() const override;
  [[nodiscard]] double smallest_pivot() const override;
  [[nodiscard]] Matrix whiten(Matrix b) const override;
  [[nodiscard]] Matrix finish_solve(Matrix b) const override;
  [[nodiscard]] Vector inverse_diagonal() const override;

  [[nodiscard]] const CholeskyFactor& on_host() const override { return factor_; }

  Vector invert(const Matrix& directions) override;

  Vector gradient(double shift) override;

 private:
  const AnyKernel* kernel_ = nullptr;
  const Matrix* x_ = nullptr;
  Matrix matrix_;
  CholeskyFactor factor_;
};

std::shared_ptr<GramSystem> gram_system(const Execution& execution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/matrices/gram_system.ipp>
#endif
