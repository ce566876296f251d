#pragma once

// Likelihoods whose evidence is known by other means.

#include <bquad/numerics/functions/special.hpp>

#include <Eigen/Cholesky>
#include <Eigen/LU>

#include "problem.hpp"

namespace problems {

struct EvidenceProblem {
  Function log_likelihood;
  double log_evidence;
};

/// Three coefficients under N(0, I). The truth is a trapezoid rule on 25^3 nodes around the mode.
inline EvidenceProblem logistic_regression(Index observations, std::uint64_t seed) {
  bquad::Random random(seed, 3);
  Matrix signed_rows = random.normals(observations, 3);
  signed_rows.col(0).setOnes();
  for (Index row = 0; row < observations; ++row) {
    const double chance =
        1 / (1 + std::exp(-signed_rows.row(row).dot(Eigen::Vector3d(0.5, 1, -1))));
    signed_rows.row(row) *= random.uniform() < chance ? 1 : -1;
  }
  const Function log_likelihood = [=](const Vector& beta) {
    return -(1 + (-signed_rows * beta).array().exp()).log().sum();
  };
  Eigen::Vector3d mode = Eigen::Vector3d::Zero();
  Eigen::Matrix3d precision;
  for (int newton_step = 0; newton_step < 20; ++newton_step) {
    const Eigen::ArrayXd miss = 1 / (1 + (signed_rows * mode).array().exp());
    precision =
        Eigen::Matrix3d::Identity() + signed_rows.transpose().lazyProduct(
                                          (miss * (1 - miss)).matrix().asDiagonal() * signed_rows);
    mode += precision.inverse() * (signed_rows.transpose() * miss.matrix() - mode);
  }
  const Eigen::Matrix3d step = 0.6 * Eigen::Matrix3d(precision.inverse().llt().matrixL());
  const auto height = [&](const Vector& beta) {
    return log_likelihood(beta) - beta.squaredNorm() / 2;
  };
  const double top = height(mode);
  double total = 0;
  for (int node = 0; node < 25 * 25 * 25; ++node) {
    total += std::exp(
        height(mode + step * Eigen::Vector3i(node % 25 - 12, node / 25 % 25 - 12, node / 625 - 12)
                                 .cast<double>()) -
        top);
  }
  return {log_likelihood,
          top + std::log(total * step.determinant()) - 1.5 * std::log(bquad::detail::two_pi)};
}

/// The logarithm of the integral of exp(f) against N(0, 1).
inline double log_normal_mean(const std::function<double(double)>& f) {
  double total = 0;
  for (int node = -10000; node <= 10000; ++node) {
    total += 1e-3 * bquad::detail::normal_density(1e-3 * node) * std::exp(f(1e-3 * node));
  }
  return std::log(total);
}

/// A log-likelihood that is a sum over two axes, turned by an angle, under N(0, I).
inline EvidenceProblem turned(double angle, const std::function<double(double)>& first,
                              const std::function<double(double)>& second) {
  return {[=](const Vector& x) {
            return first(std::cos(angle) * x[0] + std::sin(angle) * x[1]) +
                   second(std::cos(angle) * x[1] - std::sin(angle) * x[0]);
          },
          log_normal_mean(first) + log_normal_mean(second)};
}

/// Few Poisson counts on each of two log rates, rotated, under N(0, I): steep on one side only.
inline EvidenceProblem skewed_counts(std::uint64_t seed) {
  bquad::Random random(seed, 4);
  const double angle = 3 * random.uniform();
  const auto first = [count = 1 + 2 * random.uniform()](double t) {
    return count * 3 * t - std::exp(3 * t);
  };
  const auto second = [count = 2 + 6 * random.uniform()](double t) {
    return count * 2 * t - 3 * std::exp(2 * t);
  };
  return turned(angle, first, second);
}

/// Student's t with 3 degrees of freedom on each of two axes.
inline EvidenceProblem heavy_tails(std::uint64_t seed) {
  bquad::Random random(seed, 4);
  const double centre = random.uniform() - 0.5;
  const double scale = 0.1 + 0.2 * random.uniform();
  const auto student = [=](double t) {
    return -2 * std::log1p(std::pow((t - centre) / scale, 2) / 3);
  };
  return turned(3 * random.uniform(), student, student);
}

/// Two equal peaks of the given sd, at -1 and 1 on the first of two axes, under N(0, I).
inline EvidenceProblem two_modes(double sd) {
  const auto peak = [=](double t) { return -t * t / (2 * sd * sd); };
  const auto pair = [=](double t) {
    return peak(std::abs(t) - 1) + std::log1p(std::exp(-2 * std::abs(t) / (sd * sd)));
  };
  return turned(0, pair, peak);
}

}  // namespace problems
