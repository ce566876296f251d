#pragma once

#include <algorithm>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace bquad::detail {

/// The likelihood of a Matern 5/2 kernel of x W, with the amplitude profiled out. A point of the
/// search holds W by columns, and then the log nugget.
class RidgeLikelihood {
 public:
  RidgeLikelihood(Matrix x, Vector y) : x_(std::move(x)), y_(std::move(y)) {}

  [[nodiscard]] Matrix weights(const Vector& point) const {
    return Matrix::Map(point.data(), x_.cols(), point.size() / x_.cols());
  }

  /// With M = C^-1 - a a'/v and H = M k'(r)/r, the gradient in the sums Z is (diag(H 1) - H) Z.
  double operator()(const Vector& point, Vector* gradient, Vector* errors = nullptr) const {
    const Index rows = x_.rows();
    const Matrix sums = times(x_, weights(point));
    const double nugget = std::exp(point[point.size() - 1]);
    Matrix slopes(rows, rows);
    CholeskyFactor factor(covariance(sums, nugget, slopes));
    if (!factor.succeeded()) {
      return infinity;
    }
    const Vector solved = factor.solve(y_);
    const double amplitude = solved.dot(y_) / static_cast<double>(rows);
    const double loss =
        (static_cast<double>(rows) * std::log(amplitude) + factor.log_determinant()) / 2;
    if (gradient == nullptr) {
      return loss;
    }
    const Matrix inverse = std::move(factor).inverse();
    Matrix pulls = Matrix::Zero(rows, sums.cols());
    double trace = 0;
    for (Index j = 0; j < rows; ++j) {
      const double scaled = solved[j] / amplitude;
      trace += inverse(j, j) - solved[j] * scaled;
      for (Index k = 0; k < sums.cols(); ++k) {
        double total = 0;
        for (Index i = j + 1; i < rows; ++i) {
          const double pull =
              (inverse(i, j) - solved[i] * scaled) * slopes(i, j) * (sums(i, k) - sums(j, k));
          pulls(i, k) += pull;
          total += pull;
        }
        pulls(j, k) -= total;
      }
      if (errors != nullptr) {
        (*errors)[j] = solved[j] / inverse(j, j);
      }
    }
    *gradient = packed(transpose_times(x_, pulls), nugget * trace / 2);
    return loss;
  }

  /// Of each row, as the others predict it.
  [[nodiscard]] Vector errors(const Vector& point) const {
    Vector gradient;
    Vector errors = y_;
    (*this)(point, &gradient, &errors);
    return errors;
  }

  [[nodiscard]] Minimum descend(const Minimum& from, Index steps, const Progress& progress) const {
    constexpr double greatest_weight = 30;    // a lengthscale of a thirtieth of an input's sd
    constexpr double least_log_nugget = -18;  // well clear of rounding
    constexpr double least_gain = 0.01;
    Box bounds{Vector::Constant(from.point.size(), -greatest_weight),
               Vector::Constant(from.point.size(), greatest_weight)};
    bounds.lower[from.point.size() - 1] = least_log_nugget;
    return minimise(std::cref(*this), bounds, from.point, Bfgs{steps}, least_gain, progress,
                    from.inverse_hessian);
  }

  /// Unit directions along which the values may vary: the least-squares slope, and the two in which
  /// what it leaves bends most (the principal Hessian directions of Li, 1992).
  [[nodiscard]] std::vector<Vector> directions(const Vector& values) const {
    Matrix gram = transpose_times(x_, x_);
    for (Index j = 0; j < gram.rows(); ++j) {
      gram(j, j) += 1;
    }
    const Vector slope = CholeskyFactor(std::move(gram)).solve(transpose_times(x_, values));
    const Vector line = times(x_, slope);
    Matrix weighted = x_;
    for (Index j = 0; j < x_.cols(); ++j) {
      for (Index i = 0; i < x_.rows(); ++i) {
        weighted(i, j) *= values[i] - line[i];
      }
    }
    const Eigensystem bends = symmetric_eigensystem(transpose_times(x_, weighted));
    return {slope.normalized(), bends.vectors.col(0), bends.vectors.col(x_.cols() - 1)};
  }

  [[nodiscard]] static Vector packed(const Matrix& weights, double last) {
    Vector point(weights.size() + 1);
    std::copy_n(weights.data(), weights.size(), point.data());
    point[weights.size()] = last;
    return point;
  }

 private:
  /// The lower triangles of C, and of k'(r)/r.
  [[nodiscard]] Matrix covariance(const Matrix& sums, double nugget, Matrix& slopes) const {
    const Index rows = x_.rows();
    const Index last = sums.cols() - 1;
    Matrix values = Matrix::Zero(rows, rows);
    Vector exponents = Vector::Zero(rows);
    Vector decays(rows);
    for (Index j = 0; j < rows; ++j) {
      for (Index i = j; i < rows; ++i) {
        exponents[i] = -std::sqrt(square(sums(i, 0) - sums(j, 0)) +
                                  (last > 0 ? square(sums(i, last) - sums(j, last)) : 0));
      }
      decays.tail(rows - j) = exponents.tail(rows - j).array().exp();
      for (Index i = j; i < rows; ++i) {
        const double r = -exponents[i];
        values(i, j) = (1 + r + r * r / 3) * decays[i];
        slopes(i, j) = -(1 + r) / 3 * decays[i];
      }
      values(j, j) += nugget;
    }
    return values;
  }

  Matrix x_;
  Vector y_;
};

}  // namespace bquad::detail
