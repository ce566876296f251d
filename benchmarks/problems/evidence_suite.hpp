#pragma once

// Log-likelihoods on which methods for the evidence are often compared, as they were published and
// with other constants.

#include <array>
#include <bquad/measures/distributions.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <numbers>
#include <numeric>
#include <vector>

#include "problem.hpp"

namespace problems {

struct StandardPosterior {
  std::string name;
  std::vector<bquad::Marginal> prior;
  Function log_likelihood;
  double log_evidence;
};

inline double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

inline double log_normal_density(double x, double mean, double sd) {
  return -std::pow((x - mean) / sd, 2) / 2 - std::log(sd * std::sqrt(2 * std::numbers::pi));
}

/// The middles of so many even steps.
inline std::vector<double> midpoints(double lower, double upper, int count) {
  std::vector<double> points;
  for (int i = 0; i < count; ++i) {
    points.push_back(lower + (upper - lower) * (i + 0.5) / count);
  }
  return points;
}

/// The logarithm of the mean of exp(f) over an interval.
inline double log_mean(const std::function<double(double)>& f, double lower, double upper,
                       int count = 4000) {
  double total = std::numeric_limits<double>::lowest();
  for (const double x : midpoints(lower, upper, count)) {
    total = log_sum(total, f(x));
  }
  return total - std::log(count);
}

inline std::vector<bquad::Marginal> uniform_prior(Index dimension, double lower, double upper) {
  return {static_cast<std::size_t>(dimension), bquad::marginal::uniform(lower, upper)};
}

/// Thin rings about (offset, 0) and (-offset, 0).
inline StandardPosterior two_shells(double offset = 3.5, double radius = 2, double width = 0.1) {
  return {"two shells", uniform_prior(2, -6, 6),
          [=](const Vector& x) {
            return log_sum(log_normal_density(std::hypot(x[0] + offset, x[1]), radius, width),
                           log_normal_density(std::hypot(x[0] - offset, x[1]), radius, width));
          },
          std::log(4 * std::numbers::pi * radius / 144)};
}

inline StandardPosterior eggbox(double lower = 0, double upper = 4 * std::numbers::pi,
                                double power = 5) {
  const auto f = [=](double a, double b) {
    return std::pow(2 + std::cos(a / 2) * std::cos(b / 2), power);
  };
  constexpr int count = 300;
  const auto along = [=](double a) {
    return log_mean([=](double b) { return f(a, b); }, lower, upper, count);
  };
  return {"eggbox", uniform_prior(2, lower, upper), [=](const Vector& x) { return f(x[0], x[1]); },
          log_mean(along, lower, upper, count)};
}

/// Neal's (2003): the first parameter is the logarithm of the others' variance.
inline StandardPosterior funnel(Index dimension = 3, double sd = 3, double bound = 30) {
  std::vector<bquad::Marginal> prior = uniform_prior(dimension, -bound, bound);
  prior[0] = bquad::marginal::uniform(-10, 10);
  const auto along = [=](double v) {
    const double inside = std::erf(bound / std::sqrt(2 * std::exp(v))) / (2 * bound);
    return log_normal_density(v, 0, sd) + static_cast<double>(dimension - 1) * std::log(inside);
  };
  return {"funnel", prior,
          [=](const Vector& x) {
            double total = log_normal_density(x[0], 0, sd);
            for (Index axis = 1; axis < dimension; ++axis) {
              total += log_normal_density(x[axis], 0, std::exp(x[0] / 2));
            }
            return total;
          },
          log_mean(along, -10, 10)};
}

inline StandardPosterior rosenbrock(Index dimension = 5, double steepness = 100, double bound = 5) {
  const auto link = [=](double a, double b) {
    return -steepness * std::pow(b - a * a, 2) - std::pow(1 - a, 2);
  };
  // The parameters form a chain, so they are integrated one at a time, from the last.
  constexpr int count = 1000;
  const std::vector<double> grid = midpoints(-bound, bound, count);
  std::vector<double> beyond(count, 1);
  for (Index axis = 1; axis < dimension; ++axis) {
    std::vector<double> here(count, 0);
    for (int a = 0; a < count; ++a) {
      for (int b = 0; b < count; ++b) {
        const double height = link(grid[a], grid[b]);
        here[a] += height > -40 ? std::exp(height) * beyond[b] / count : 0;
      }
    }
    beyond = here;
  }
  return {"Rosenbrock", uniform_prior(dimension, -bound, bound),
          [=](const Vector& x) {
            double total = 0;
            for (Index axis = 1; axis < dimension; ++axis) {
              total += link(x[axis - 1], x[axis]);
            }
            return total;
          },
          std::log(std::accumulate(beyond.begin(), beyond.end(), 0.0) / count)};
}

/// Four peaks, at `low` or `high` on each of the first two axes. Half of the axes are skewed.
inline StandardPosterior log_gamma_peaks(Index dimension = 6, double low = 1.0 / 3,
                                         double high = 2.0 / 3, double scale = 1.0 / 30) {
  const auto along = [=](Index axis, double x) {
    const auto peak = [&](double centre) {
      const double score = (x - centre) / scale;
      return axis != 1 && 2 * axis <= dimension ? score - std::exp(score) - std::log(scale)
                                                : log_normal_density(x, centre, scale);
    };
    return axis < 2 ? log_sum(peak(low), peak(high)) - std::log(2) : peak(high);
  };
  double truth = 0;
  for (Index axis = 0; axis < dimension; ++axis) {
    truth += log_mean([=](double x) { return along(axis, x); }, 0, 1);
  }
  return {"log-gamma", uniform_prior(dimension, 0, 1),
          [=](const Vector& x) {
            double total = 0;
            for (Index axis = 0; axis < dimension; ++axis) {
              total += along(axis, x[axis]);
            }
            return total;
          },
          truth};
}

/// A round Gaussian whose centre is on or beyond some of the prior's bounds.
inline StandardPosterior peak_at_a_corner(const std::vector<double>& centre = {0, -0.04, 1, 0.5},
                                          double sd = 0.02) {
  double truth = 0;
  for (const double mean : centre) {
    truth += log_mean([=](double x) { return -std::pow((x - mean) / sd, 2) / 2; }, 0, 1, 40000);
  }
  return {"corner", uniform_prior(std::ssize(centre), 0, 1),
          [=](const Vector& x) {
            double total = 0;
            for (Index axis = 0; axis < x.size(); ++axis) {
              total -= std::pow((x[axis] - centre[axis]) / sd, 2) / 2;
            }
            return total;
          },
          truth};
}

/// The strength of radiata pine against its density, from Williams (1959).
inline double radiata_pine(const Vector& x) {
  constexpr std::array strengths{3040, 2470, 3610, 3480, 3810, 2330, 1800, 3110, 3160, 2310, 4360,
                                 1880, 3670, 1740, 2250, 2650, 4970, 2620, 2900, 1670, 2540, 3840,
                                 3800, 4600, 1900, 2530, 2920, 4990, 1670, 3310, 3450, 3600, 2850,
                                 1590, 3770, 3850, 2480, 3570, 2620, 1890, 3030, 3030};
  constexpr std::array densities{29.2, 24.7, 32.3, 31.3, 31.5, 24.5, 19.9, 27.3, 27.1, 24.0, 33.8,
                                 21.5, 32.2, 22.5, 27.5, 25.6, 34.5, 26.2, 26.7, 21.1, 24.1, 30.7,
                                 32.7, 32.6, 22.1, 25.3, 30.8, 38.9, 22.1, 29.2, 30.1, 31.4, 26.7,
                                 22.1, 30.3, 32.0, 23.2, 30.3, 29.9, 20.8, 33.2, 28.2};
  const double middle = std::accumulate(densities.begin(), densities.end(), 0.0) / densities.size();
  double total = 0;
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    total += log_normal_density(strengths[i], x[0] + x[1] * (densities[i] - middle),
                                1 / std::sqrt(x[2]));
  }
  return total;
}

/// Rubin's (1981) coaching effects, not centred, with a half-Cauchy spread between the schools.
inline double eight_schools(const Vector& x) {
  constexpr std::array effects{28, 8, -3, 7, -1, 1, 18, 12};
  constexpr std::array errors{15, 10, 16, 11, 9, 11, 10, 18};
  const double spread = 5 * std::tan(std::numbers::pi * x[1] / 2);
  double total = 0;
  for (Index i = 0; i < std::ssize(effects); ++i) {
    total += log_normal_density(effects[i], x[0] + spread * x[i + 2], errors[i]);
  }
  return total;
}

inline std::vector<StandardPosterior> published_posteriors() {
  using namespace bquad::marginal;
  std::vector<bquad::Marginal> schools(10, normal(0, 1));
  schools[0] = normal(0, 5);
  schools[1] = uniform(0, 1);
  return {two_shells(),
          eggbox(),
          funnel(),
          rosenbrock(),
          log_gamma_peaks(),
          peak_at_a_corner(),
          {"radiata pine",
           {normal(3000, 1000), normal(185, 100), gamma(3, 1 / 180000.0)},
           radiata_pine,
           -309.924328},
          {"eight schools", schools, eight_schools, -31.311347}};
}

/// Four Gaussians of unlike weights and widths.
inline StandardPosterior scattered_peaks(Index dimension, bquad::Random& random) {
  const Matrix centres = 8 * random.uniforms(4, dimension).array() - 4;
  const Matrix sds = 0.2 + 0.2 * random.uniforms(4, dimension).array();
  const Vector weights = 0.5 + random.uniforms(4).array();
  return {"scattered peaks", uniform_prior(dimension, -6, 6),
          [=](const Vector& x) {
            double total = std::numeric_limits<double>::lowest();
            for (Index peak = 0; peak < weights.size(); ++peak) {
              double height = std::log(weights[peak]);
              for (Index axis = 0; axis < dimension; ++axis) {
                height += log_normal_density(x[axis], centres(peak, axis), sds(peak, axis));
              }
              total = log_sum(total, height);
            }
            return total;
          },
          std::log(weights.sum()) - static_cast<double>(dimension) * std::log(12)};
}

/// Posteriors of the same kinds, with constants and dimensions that the seed picks.
inline std::vector<StandardPosterior> varied_posteriors(std::uint64_t seed) {
  bquad::Random random(seed, 12);
  const Vector levels = random.uniforms(20);
  const auto pick = [&](Index level, double lower, double upper) {
    return lower + (upper - lower) * levels[level];
  };
  const auto more = static_cast<Index>(seed % 3);
  return {
      two_shells(pick(0, 2.8, 3.4), pick(1, 1.3, 2.1), pick(2, 0.07, 0.14)),
      eggbox(pick(3, -2, 1), pick(4, 11, 14), pick(5, 4, 5)),
      funnel(2 + more, pick(6, 2, 3), pick(7, 20, 40)),
      rosenbrock(2 + more, pick(8, 30, 100), pick(9, 4, 6)),
      log_gamma_peaks(3 + 2 * more, pick(10, 0.2, 0.4), pick(11, 0.6, 0.8), pick(12, 0.02, 0.04)),
      peak_at_a_corner({pick(13, -0.05, 0.02), pick(14, 0.98, 1.05), pick(15, 0, 1)},
                       pick(16, 0.01, 0.04)),
      scattered_peaks(3 + more, random)};
}

/// The same evidence, over standard normal parameters that are a random rotation of the scores.
inline StandardPosterior rotated(const StandardPosterior& posterior, std::uint64_t seed) {
  const Index dimension = std::ssize(posterior.prior);
  Matrix turn = bquad::Random(seed, 11).normals(dimension, dimension);
  for (Index axis = 0; axis < dimension; ++axis) {
    for (Index earlier = 0; earlier < axis; ++earlier) {
      turn.col(axis) -= turn.col(axis).dot(turn.col(earlier)) * turn.col(earlier);
    }
    turn.col(axis).normalize();
  }
  return {posterior.name,
          {posterior.prior.size(), bquad::marginal::normal(0, 1)},
          [=](const Vector& u) {
            Vector x(dimension);
            for (Index axis = 0; axis < dimension; ++axis) {
              const double level = bquad::detail::normal_cdf(turn.col(axis).dot(u));
              x[axis] = posterior.prior[axis].quantile(std::clamp(level, 1e-16, 1 - 1e-16));
            }
            return posterior.log_likelihood(x);
          },
          posterior.log_evidence};
}

/// With its parameters in a random order, and some of the uniform ones reflected.
inline StandardPosterior permuted(StandardPosterior posterior, std::uint64_t seed) {
  bquad::Random random(seed, 13);
  const Index dimension = std::ssize(posterior.prior);
  const std::vector<Index> places = bquad::detail::random_subset(dimension, dimension, seed);
  const std::vector<bquad::Marginal> prior = posterior.prior;
  std::vector<bool> reflected;
  for (Index axis = 0; axis < dimension; ++axis) {
    posterior.prior[places[axis]] = prior[axis];
    reflected.push_back(bquad::detail::local_law(prior[axis]).has_closed_forms() &&
                        random.uniform() < 0.5);
  }
  posterior.log_likelihood = [=, f = posterior.log_likelihood](const Vector& moved) {
    Vector x(dimension);
    for (Index axis = 0; axis < dimension; ++axis) {
      const double value = moved[places[axis]];
      x[axis] = reflected[axis] ? 2 * prior[axis].quantile(0.5) - value : value;
    }
    return f(x);
  };
  return posterior;
}

}  // namespace problems
