#pragma once

// Margins that fail where they are negative. Those named RP are from TNO's black-box reliability
// challenge, as otbenchmark has them. The probabilities were computed afresh.

#include <bquad/core/random.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/distributions.hpp>
#include <bquad/measures/moments.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <numbers>
#include <vector>

#include "problem.hpp"

namespace problems {

struct PublishedLimit {
  std::string name;
  std::vector<bquad::Marginal> inputs;
  Function margin;
  double probability;
  /// The sd of a probability that was found by sampling.
  double error = 0;
};

inline std::vector<bquad::Marginal> normal_inputs(std::size_t count) {
  return {count, bquad::marginal::normal(0, 1)};
}

/// A margin of standard normal inputs that fails as often. They are permuted and reflected at
/// random, or else rotated.
inline Function turned_margin(const PublishedLimit& limit, std::uint64_t seed, bool rotated) {
  const Index dimension = std::ssize(limit.inputs);
  bquad::Random random(seed, 11);
  Matrix turn = Matrix::Identity(dimension, dimension);
  for (Index axis = 0; axis < dimension; ++axis) {
    turn.col(axis) *= random.uniform() < 0.5 ? 1 : -1;
    turn.col(axis).swap(turn.col(static_cast<Index>(random() % (axis + 1))));
  }
  for (Index axis = 0; rotated && axis < dimension; ++axis) {
    Vector column = random.normals(dimension);
    for (Index earlier = 0; earlier < axis; ++earlier) {
      column -= column.dot(turn.col(earlier)) * turn.col(earlier);
    }
    turn.col(axis) = column.normalized();
  }
  return [=](const Vector& u) {
    return limit.margin(bquad::detail::at_scores(limit.inputs, turn.transpose() * u));
  };
}

/// Two planes that fail equally often. The second is so steep that no value shows it until it is
/// nearly reached.
inline PublishedLimit hidden_plane(std::size_t dimension) {
  const double each = bquad::detail::normal_cdf(-3.5);
  return {"hidden, " + std::to_string(dimension), normal_inputs(dimension),
          [](const Vector& x) { return std::min(3.5 - x[0], 20 * (3.5 - x[1])); },
          each * (2 - each)};
}

inline std::vector<PublishedLimit> published_limits() {
  using namespace bquad::marginal;
  using bquad::Moments;
  using std::abs, std::max, std::min, std::pow, std::numbers::sqrt2;
  return {
      {"RP8",
       {lognormal(Moments{120, 12}), lognormal(Moments{120, 12}), lognormal(Moments{120, 12}),
        lognormal(Moments{120, 12}), lognormal(Moments{50, 10}), lognormal(Moments{40, 8})},
       [](const Vector& x) { return x[0] + 2 * x[1] + 2 * x[2] + x[3] - 5 * x[4] - 5 * x[5]; },
       7.924584e-04,
       1.6e-06},
      {"RP14",
       {uniform(70, 80), normal(39, 0.1), gumbel(Moments{1500, 350}), normal(400, 0.1),
        normal(250000, 35000)},
       [](const Vector& x) {
         return x[0] - 32 / (std::numbers::pi * pow(x[1], 3)) * std::hypot(x[2] * x[3] / 4, x[4]);
       },
       7.724428e-04,
       1.3e-06},
      {"RP22", normal_inputs(2),
       [](const Vector& x) { return 2.5 - (x[0] + x[1]) / sqrt2 + 0.1 * pow(x[0] - x[1], 2); },
       4.207306e-03},
      {"RP24",
       {normal(10, 3), normal(10, 3)},
       [](const Vector& x) {
         return 2.5 - 0.2357 * (x[0] - x[1]) + 0.00463 * pow(x[0] + x[1] - 20, 4);
       },
       2.859966e-03,
       6.7e-07},
      {"RP25", normal_inputs(2),
       [](const Vector& x) { return max(x[0] * x[0] - 8 * x[1] + 16, 32 - 16 * x[0] + x[1]); },
       4.152481e-05, 4.2e-08},
      {"RP28",
       {normal(78064, 11710), normal(0.0104, 0.00156)},
       [](const Vector& x) { return x[0] * x[1] - 146.14; },
       1.454674e-07,
       5.1e-11},
      {"RP31", normal_inputs(2), [](const Vector& x) { return 2 - x[1] + pow(4 * x[0], 4); },
       3.226681e-03},
      {"RP33", normal_inputs(3),
       [](const Vector& x) { return min(3 * std::sqrt(3) - x.sum(), 3 - x[2]); }, 2.575418e-03,
       1.2e-06},
      {"RP35", normal_inputs(2),
       [](const Vector& x) {
         return min(2 - x[1] + std::exp(-0.1 * x[0] * x[0]) + pow(0.2 * x[0], 4),
                    4.5 - x[0] * x[1]);
       },
       3.478882e-03, 2.9e-07},
      {"RP38",
       {normal(350, 35), normal(50.8, 5.08), normal(3.81, 0.381), normal(173, 17.3),
        normal(9.38, 0.938), normal(33.1, 3.31), normal(0.036, 0.0036)},
       [](const Vector& x) {
         return 155900 - x[0] * pow(x[1] / x[2], 3) / 2 *
                             (x[3] * x[3] - 4 * x[4] * x[5] * x[6] * x[6] +
                              x[3] * (x[5] + 4 * x[4] + 2 * x[5] * x[6])) /
                             (x[3] * x[4] * (x[3] + x[5] + 2 * x[5] * x[6]));
       },
       8.056077e-03,
       7.6e-06},
      {"RP53",
       {normal(1.5, 1), normal(2.5, 1)},
       [](const Vector& x) {
         return std::sin(2.5 * x[0]) + 2 - (x[0] * x[0] + 4) * (x[1] - 1) / 20;
       },
       3.131986e-02,
       4.3e-06},
      {"RP54", std::vector(20, exponential(1)), [](const Vector& x) { return x.sum() - 8.951; },
       9.906031e-04},
      {"RP55",
       {uniform(-1, 1), uniform(-1, 1)},
       [](const Vector& x) {
         return min(0.2 + 0.6 * pow(x[0] - x[1], 4) - abs(x[0] - x[1]) / sqrt2,
                    5 / sqrt2 - 2.2 - abs(x[0] - x[1]));
       },
       5.600111e-01,
       3.1e-06},
      {"RP57", normal_inputs(2),
       [](const Vector& x) {
         return min(max(3 - x[0] * x[0] + pow(x[1], 3), 2 - x[0] - 8 * x[1]),
                    pow(x[0] + 3, 2) + pow(x[1] + 3, 2) - 4);
       },
       2.823832e-02, 2.6e-06},
      {"RP60",
       {lognormal(Moments{2200, 220}), lognormal(Moments{2100, 210}), lognormal(Moments{2300, 230}),
        lognormal(Moments{2000, 200}), lognormal(Moments{1200, 480})},
       [](const Vector& x) {
         return min(x[0] - x[4],
                    max(min({x[1], x[2], x[3]}) - x[4] / 2, max(x[3], min(x[1], x[2])) - x[4]));
       },
       4.484113e-02,
       2.9e-06},
      {"RP63", normal_inputs(100),
       [](const Vector& x) { return 0.1 * x.tail(99).squaredNorm() - 4.5 - x[0]; }, 3.769436e-04},
      {"RP75", normal_inputs(2), [](const Vector& x) { return 3 - x[0] * x[1]; }, 9.819299e-03},
      {"RP77",
       {normal(10, 0.5), normal(0, 1), normal(4, 1)},
       [](const Vector& x) { return x[2] <= 5 ? x[0] - x[1] - x[2] : x[2] - x[1]; },
       2.690844e-07},
      {"RP89", normal_inputs(2),
       [](const Vector& x) { return min(8 - x[0] * x[0] - x[1], 6 - x[0] / 5 - x[1]); },
       5.471922e-03, 6.2e-07},
      {"RP91",
       {normal(0.07433, 0.005), normal(0.1, 0.01), normal(13, 60), normal(4751, 48),
        normal(-684, 11)},
       [](const Vector& x) {
         return min(
             {0.847 + 0.96 * x[1] + 0.986 * x[2] - 0.216 * x[3] + 0.077 * x[1] * x[1] +
                  0.11 * x[2] * x[2] + 7 * x[3] * x[3] / 378 - x[1] * x[2] - 0.106 * x[1] * x[3] -
                  0.11 * x[2] * x[3],
              84000 * x[0] / std::sqrt(x[2] * x[2] + x[3] * x[3] - x[2] * x[3] + 3 * x[4] * x[4]) -
                  1,
              84000 * x[0] / abs(x[3]) - 1});
       },
       7.007443e-04,
       8.8e-07},
      {"RP107", normal_inputs(10), [](const Vector& x) { return 5 * std::sqrt(10) - x.sum(); },
       2.866516e-07},
      {"RP110", normal_inputs(2),
       [](const Vector& x) {
         return min(x[0] <= 3.5 ? 0.85 - 0.1 * x[0] : 4 - x[0],
                    x[1] <= 2 ? 2.3 - x[1] : 0.5 - 0.1 * x[1]);
       },
       3.195788e-05},
      {"RP111", normal_inputs(2), [](const Vector& x) { return 12.5 - abs(x[0] * x[1]); },
       8.035086e-07},
      {"four-branch", normal_inputs(2),
       [](const Vector& x) {
         return min(3 + 0.1 * pow(x[0] - x[1], 2) - abs(x[0] + x[1]) / sqrt2,
                    7 / sqrt2 - abs(x[0] - x[1]));
       },
       2.223248e-03, 3.3e-07},
      {"R-S",
       {normal(4, 1), normal(2, 1)},
       [](const Vector& x) { return x[0] - x[1]; },
       7.864960e-02},
      {"axial-beam",
       {lognormal(Moments{300, 30}), normal(75000, 5000)},
       [](const Vector& x) { return x[0] - x[1] / (100 * std::numbers::pi); },
       2.919919e-02,
       1.4e-06},
  };
}

}  // namespace problems
