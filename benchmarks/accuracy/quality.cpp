// The accuracy and calibration of the default model on standard problems.

#include <bquad/bquad.hpp>
#include <bquad/ensemble/members/lattice.hpp>
#include <cstdio>

#include "problems/genz.hpp"
#include "problems/other_kinds.hpp"
#include "problems/papers.hpp"
#include "problems/users.hpp"
#include "suites.hpp"

namespace problems {
namespace {

void run(Tally& tally, const Problem& problem, const Matrix& x, double noise_sd = 0,
         std::uint64_t seed = 0) {
  const Vector y = values(problem.f, x) + noise_sd * bq::Random(seed, 5).normals(x.rows());
  tally.add(bq::integrate(x, y, problem.measure), y.mean(), problem.truth);
}

template <std::size_t size>
void families(const std::string& title, const std::array<const char*, size>& names,
              Problem (*make)(std::size_t, Index, std::uint64_t), Index count, Design design,
              Seeds seeds) {
  Tally::print_header(title);
  Tally all;
  std::vector<double> ratios;
  for (std::size_t family = 0; family < size; ++family) {
    for (const Index dimension : {2, 4, 6}) {
      const Tally cell = repeat(
          std::string(names[family]) + ", d = " + std::to_string(dimension), seeds,
          [&](Tally& tally, std::uint64_t seed) {
            const Problem problem = make(family, dimension, seed);
            run(tally, problem,
                points(problem.measure, count, 100 * seed + 10 * family + dimension, design));
          });
      ratios.push_back(median(cell.errors) / median(cell.plain_errors));
      all.add(cell);
    }
  }
  all.print("all");
  std::printf("%td of %zu cells beat the plain average; the worst ratio is %.2f\n",
              std::count_if(ratios.begin(), ratios.end(), [](double ratio) { return ratio < 1; }),
              ratios.size(), *std::max_element(ratios.begin(), ratios.end()));
}

/// The lattice model alone, and then for a tenth of the seeds the whole default.
void lattices(Seeds seeds) {
  for (const bool alone : {true, false}) {
    Tally::print_header(alone ? "lattice of 4096, d = 4" : "with the other members");
    for (std::size_t family = 0; family < genz_families.size(); ++family) {
      repeat(genz_families[family], seeds.times(alone ? 10 : 1),
             [&](Tally& tally, std::uint64_t seed) {
               const Problem problem = genz(family, 4, seed);
               const Matrix x = bq::lattice_design(problem.measure, 4096, seed);
               const Vector y = values(problem.f, x);
               tally.add(alone ? bq::detail::integral_by_lattice(
                                     x, y, bq::detail::erase_measure(problem.measure),
                                     bq::detail::Settings(bq::IntegrateOptions()))
                                     .value()
                               : bq::integrate(x, y, problem.measure),
                         y.mean(), problem.truth);
             });
    }
  }
}

/// One function, measured by the mean absolute error of its plain integral, as the FFBQ paper does.
void paper_families(Seeds seeds) {
  std::printf("%-28s %12s %14s %12s\n", "1000 random points", "mean error", "Monte Carlo",
              "95% holds");
  for (std::size_t family = 0; family < table_1_families.size(); ++family) {
    for (const Index dimension : {2, 4, 6}) {
      Tally tally;
      const Problem problem = table_1(family, dimension);
      for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
        run(tally, problem, points(problem.measure, 1000, seed, Design::random));
      }
      const double unit = std::abs(problem.truth) * table_1_volume(family, dimension);
      std::printf("%-21s, d = %td %12.1e %14.1e %7d/%zu\n", table_1_families[family], dimension,
                  unit * bq::Numbers(tally.errors).values().mean(),
                  unit * bq::Numbers(tally.plain_errors).values().mean(), tally.held,
                  tally.errors.size());
      std::fflush(stdout);
    }
  }
}

void users(Seeds seeds) {
  Tally::print_header("users' problems");
  seeds = seeds.times(10);
  for (const Index count : {64, 256}) {
    repeat("borehole, N = " + std::to_string(count), seeds, [&](Tally& tally, std::uint64_t seed) {
      run(tally, borehole(), points(borehole().measure, count, seed));
    });
  }
  repeat("skewed inputs", seeds, [](Tally& tally, std::uint64_t seed) {
    run(tally, skewed_inputs(), points(skewed_inputs().measure, 128, seed));
  });
  repeat("noise", seeds, [](Tally& tally, std::uint64_t seed) {
    run(tally, noisy_signal(), points(unit_cube(2), 40, seed, Design::random).replicate(3, 1), 0.1,
        seed);
  });
  repeat("rough field", seeds, [](Tally& tally, std::uint64_t seed) {
    run(tally, rough_field(seed), points(unit_cube(2), 300, seed, Design::random));
  });
}

/// Places where the answer might get suddenly worse.
void cliffs(Seeds seeds) {
  Tally::print_header("cliffs");
  repeat("borehole, N = 1024", seeds, [](Tally& tally, std::uint64_t seed) {
    run(tally, borehole(), points(borehole().measure, 1024, seed));
  });
  const std::vector<std::pair<std::string, std::function<Problem(std::uint64_t)>>> smooth{
      {"borehole", [](std::uint64_t) { return borehole(); }},
      {"corner peak, d = 4", [](std::uint64_t seed) { return genz(2, 4, seed); }},
      {"two bumps, d = 2", [](std::uint64_t seed) { return other_kind(1, 2, seed); }},
      {"two bumps, d = 4", [](std::uint64_t seed) { return other_kind(1, 4, seed); }}};
  for (const auto& each : smooth) {
    for (const Index count : {4000, 4200}) {
      repeat(
          each.first + ", " + std::to_string(count), seeds, [&](Tally& tally, std::uint64_t seed) {
            const Problem problem = each.second(seed);
            run(tally, problem, points(problem.measure, 4200, seed, Design::random).topRows(count));
          });
    }
  }
}

void calibration(Seeds seeds) {
  Tally::print_header("draws of the model");
  const bq::Matern52 kernel{0.3};
  const auto draws = [&](const std::string& name, const auto& estimate) {
    repeat(name, seeds.times(100), [&](Tally& tally, std::uint64_t seed) {
      const Matrix x = points(unit_cube(2), 64, seed, Design::random);
      const auto draw =
          bq::sample_with_integral(kernel, unit_cube(2), x, 1, {.seed = seed}, bq::Cholesky())[0];
      tally.add_absolute(estimate(x, draw.y), draw.y.mean(), draw.integral);
    });
  };
  draws("true hyperparameters", [&](const Matrix& x, const Vector& y) {
    return bq::Estimator{kernel, unit_cube(2)}.condition(x, y).estimate();
  });
  draws("fitted default",
        [&](const Matrix& x, const Vector& y) { return bq::integrate(x, y, unit_cube(2)); });
}

}  // namespace

std::vector<Suite> quality_suites() {
  return {{"genz",
           [](Seeds seeds) {
             families("Genz, 256 Sobol", genz_families, genz, 256, Design::sobol, seeds);
           }},
          {"genz-random",
           [](Seeds seeds) {
             families("Genz, 256 random", genz_families, genz, 256, Design::random, seeds);
           }},
          {"genz-small",
           [](Seeds seeds) {
             families("Genz, 32 Sobol", genz_families, genz, 32, Design::sobol, seeds);
           }},
          {"other",
           [](Seeds seeds) {
             families("other kinds, 256 Sobol", other_kinds, other_kind, 256, Design::sobol, seeds);
           }},
          {"other-random",
           [](Seeds seeds) {
             families("other kinds, 256 random", other_kinds, other_kind, 256, Design::random,
                      seeds);
           }},
          {"lattices", lattices},
          {"users", users},
          {"cliffs", cliffs},
          {"paper-families", paper_families},
          {"calibration", calibration}};
}

}  // namespace problems
