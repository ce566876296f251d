#pragma once

// Posteriors that are far from one Gaussian, each under the prior N(0, I).

#include <array>

#include "evidence.hpp"

namespace problems {

struct PosteriorProblem : EvidenceProblem {
  std::string name;
  Index dimension;
  Index budget;
};

inline PosteriorProblem posterior_problem(std::string name, Index dimension, Function f,
                                          double truth) {
  return {{std::move(f), truth}, std::move(name), dimension, 50 * (dimension + 2)};
}

/// On each pair of axes, a parabola's floor of the given width.
inline PosteriorProblem curved_valley(Index pairs = 2, double length = 0.5, double width = 0.2) {
  const auto f = [=](const Vector& t) {
    double total = 0;
    for (Index pair = 0; pair < pairs; ++pair) {
      const double a = 3 * t[2 * pair];
      total -=
          (std::pow((a - 1) / length, 2) + std::pow((3 * t[2 * pair + 1] - a * a) / width, 2)) / 2;
    }
    return total;
  };
  // The second axis of a pair integrates in closed form.
  const double variance = 9 + width * width;
  const double one_pair = log_normal_mean([=](double t) {
    return -(std::pow((3 * t - 1) / length, 2) + std::pow(3 * t, 4) / variance +
             std::log(variance / (width * width))) /
           2;
  });
  return posterior_problem("curved valley", 2 * pairs, f, static_cast<double>(pairs) * one_pair);
}

/// A mixture of round Gaussians, with a centre in each row.
inline PosteriorProblem gaussian_peaks(std::string name, const Matrix& centres, const Vector& sds,
                                       const Vector& shares) {
  const auto mixture = [=](const Vector& t, double more_variance) {
    const Eigen::ArrayXd variances = sds.array().square() + more_variance;
    const Eigen::ArrayXd terms =
        shares.array().log() -
        (centres.rowwise() - t.transpose()).rowwise().squaredNorm().array() / (2 * variances) -
        static_cast<double>(t.size()) / 2 * (bquad::detail::two_pi * variances).log();
    return terms.maxCoeff() + std::log((terms - terms.maxCoeff()).exp().sum());
  };
  return posterior_problem(
      std::move(name), centres.cols(), [=](const Vector& t) { return mixture(t, 0); },
      mixture(Vector::Zero(centres.cols()), 1));
}

inline PosteriorProblem two_peaks() {
  return gaussian_peaks("two peaks", Matrix{{0.8, 0.8}, {-0.7, -0.7}}, Vector{{0.15, 0.1}},
                        Vector{{0.6, 0.4}});
}

/// Student's t with 3 degrees of freedom on each axis.
inline PosteriorProblem student_tails(const Vector& centres = Vector::LinSpaced(5, -0.4, 0.4),
                                      double scale = 0.1) {
  const auto student = [=](double t) { return -2 * std::log1p(std::pow(t / scale, 2) / 3); };
  double truth = 0;
  for (const double centre : centres) {
    truth += log_normal_mean([&](double t) { return student(t - centre); });
  }
  return posterior_problem(
      "heavy tails", centres.size(),
      [=](const Vector& t) { return (t - centres).unaryExpr(student).sum(); }, truth);
}

/// A Gaussian that is cut off at 4 sds, with the value `sea` beyond.
inline PosteriorProblem island(double sea) {
  const auto f = [=](const Vector& t) {
    const double r = (t.array() - 0.5).matrix().norm();
    return r < 0.6 ? -r * r / (2 * 0.15 * 0.15) : sea;
  };
  // Over a sphere of radius r about c, the prior's density averages N(c) exp(-r^2/2) sinh(r c)/(r
  // c).
  const double c = std::sqrt(0.75);
  double total = 0;
  for (int node = 0; node < 6000; ++node) {
    const double r = 1e-4 * (node + 0.5);
    total += 1e-4 * 2 * r / c * std::sinh(r * c) * std::exp(-r * r / (2 * 0.15 * 0.15)) *
             bquad::detail::normal_density(std::hypot(r, c));
  }
  return posterior_problem("island", 3, f, std::log(total));
}

/// The Lotka-Volterra equations, fitted to the Hudson's Bay Company's pelts of 1900 to 1920. Each
/// parameter is a typical value times exp(spread t).
inline Function predator_and_prey(double spread) {
  return [=](const Vector& t) {
    constexpr std::array hares{30.0, 47.2, 70.2, 77.4, 36.3, 20.6, 18.1, 21.4, 22.0, 25.4, 27.1,
                               40.3, 57.0, 76.6, 52.3, 19.5, 11.2, 7.6,  14.6, 16.2, 24.7};
    constexpr std::array lynx{4.0, 6.1,  9.8,  35.2, 59.4, 41.7, 19.0, 13.0, 8.3,  9.1, 7.4,
                              8.0, 12.3, 19.5, 45.7, 51.1, 29.7, 15.8, 9.7,  10.1, 8.6};
    constexpr int steps = 20;
    using Pair = Eigen::Array2d;
    const Eigen::ArrayXd p =
        Vector{{0.7, 0.03, 0.7, 0.03, 30, 5, 0.3, 0.3}}.array() * (spread * t.array()).exp();
    const auto change = [&](const Pair& y) -> Pair {
      return y * Pair(p[0] - p[1] * y[1], p[3] * y[0] - p[2]) / steps;
    };
    Pair y(p[4], p[5]);
    const Pair sds(p[6], p[7]);
    double total = 0;
    for (std::size_t year = 0; year < hares.size(); ++year) {
      total -= (((Pair(hares[year], lynx[year]) / y).log() / sds).square() / 2 + sds.log()).sum() +
               std::log(bquad::detail::two_pi);
      for (int step = 0; step < steps; ++step) {
        const Pair k1 = change(y);
        const Pair k2 = change(y + k1 / 2);
        const Pair k3 = change(y + k2 / 2);
        y += (k1 + 2 * k2 + 2 * k3 + change(y + k3)) / 6;
      }
    }
    return bquad::detail::is_finite(total) ? total : -1e100;
  };
}

/// These two truths are by importance sampling, and are good to 0.002.
inline PosteriorProblem hares_and_lynx() {
  return posterior_problem("hares and lynx", 8, predator_and_prey(0.5), -12.613);
}

inline PosteriorProblem hares_and_lynx_vague() {
  PosteriorProblem problem =
      posterior_problem("the same, vague prior", 8, predator_and_prey(1.5), -20.680);
  problem.budget *= 2;
  return problem;
}

}  // namespace problems
