#include <bquad/numerics/nufft.hpp>

#include "harness.hpp"

namespace speed {
namespace {

void add_likelihood(Index size) {
  add(name("likelihood/N=", size), std::pow(size, 3), [=] {
    const Matrix x = shared_points(size, 4);
    return [data = bq::detail::checked_observations(x, shared_values(x), 0.01, 4)] {
      Vector gradient;
      const double loss = bq::detail::exact_likelihood({bq::Matern52{0.5}, 4}, 0, data, &gradient);
      return loss + gradient.segment(1, 4).sum();
    };
  });
}

void add_fits() {
  for (const Index size : {256, 1024}) {
    add(name("borehole/N=", size), 1, [=] {
      const problems::Problem problem = problems::borehole();
      const bq::Box box = problem.measure.support(0);
      const Matrix x = (shared_points(size, 8) * (box.upper - box.lower).asDiagonal()).rowwise() +
                       box.lower.transpose();
      return [=, y = problems::values(problem.f, x)] {
        return bq::Estimator{bq::Rbf{}, problem.measure}.fit(x, y).estimate().mean;
      };
    });
  }
  for (const bool by_default : {false, true}) {
    add(by_default ? "genz/default" : "genz/rbf", 6, [=] {
      return [=, x = problems::points(unit_cube(6), 256, 1)] {
        double total = 0;
        for (std::size_t family = 0; family < problems::genz_families.size(); ++family) {
          const Vector y = problems::values(problems::genz(family, 6, 1).f, x);
          total += by_default ? bq::integrate(x, y, unit_cube(6)).mean
                              : bq::Estimator{bq::Rbf{}, unit_cube(6)}.fit(x, y).estimate().mean;
        }
        return total;
      };
    });
  }
}

/// The answer is the half-width of the 95% interval.
void add_lattice(Index size) {
  add(name("lattice/N=", size), static_cast<double>(size), [=] {
    const Matrix x = bq::lattice_design(unit_cube(4), size, 1);
    return [=, y = shared_values(x)] {
      const bq::Interval interval = bq::integrate(x, y, unit_cube(4)).interval(0.95);
      return (interval.upper - interval.lower) / 2;
    };
  });
  add(name("lattice-design/N=", size), static_cast<double>(size),
      [=] { return [=] { return bq::lattice_design(unit_cube(4), size, 1)(0, 0); }; });
}

/// A fit of 256 rows of 8 inputs, alone and with every question after it.
void add_questions(const std::string& label, const problems::Problem& problem) {
  for (const bool asked : {false, true}) {
    add(name("questions/", label, asked ? "/fit-and-ask" : "/fit"), 1, [=] {
      const Matrix x = problems::points(problem.measure, 256, 1);
      return [=, y = problems::values(problem.f, x)] {
        const bq::Surrogate s = bq::fit(x, y, problem.measure);
        return asked ? s.spread().value + s.quantile(0.95).value + s.probability_above(y[0]).value +
                           s.probability_below(y[1]).value + s.sensitivity().total[0].value
                     : s.integral().mean;
      };
    });
  }
}

/// Accumulates and solves.
template <class K, class Policy>
void add_low_rank(const std::string& label, Index size, Index dimension, double items_each,
                  const K& kernel, const Policy& policy) {
  add(name(label, "/N=", size), items_each * static_cast<double>(size), [=] {
    const Matrix x = shared_points(size, dimension);
    return [=, y = shared_values(x)] {
      bq::Accumulator sums{kernel, unit_cube(dimension), policy};
      sums.add(x, y);
      return sums.condition(0.01).estimate().mean;
    };
  });
}

/// The answer is the error in units of the sd. The time includes making the data.
void add_generated(const std::string& label, Index size) {
  add(name(label, "/N=", size), static_cast<double>(size), [=] {
    return [=] {
      constexpr Index rows = 500'000;
      bq::Accumulator sums{bq::Rbf{0.1}, unit_cube(2), bq::Equispaced{}};
      bq::Random random(1);
      for (Index done = 0; done < size; done += rows) {
        const Matrix x = random.uniforms(rows, 2);
        sums.add(x, x.rowwise().squaredNorm() +
                        std::sqrt(0.12) * (random.uniforms(rows).array() - 0.5).matrix());
      }
      const bq::Estimate estimate = sums.condition(0.01).estimate();
      return (estimate.mean - 2.0 / 3) / estimate.sd;
    };
  });
}

/// Type 1 gives the real part of mode (1, 2); type 2 that wave at the first point.
void add_nufft(int type) {
  add(name("nufft/type=", type), 1e6, [=] {
    const Matrix turns = shared_points(1'000'000, 2);
    return [=, strengths = shared_values(turns)] {
      const bq::detail::NufftPlan plan({64, 64}, 1e-9);
      const bq::detail::Modes mode = bq::detail::Modes{{1}, {2}};
      return type == 1
                 ? plan.sums(plan.spread(turns, strengths), mode)[0].real()
                 : plan.interpolate(plan.series_grid(mode, Eigen::VectorXcd::Ones(1)), turns)(0, 0);
    };
  });
}

}  // namespace

void add_models() {
  add_likelihood(1000);
  add_likelihood(4000);
  add_fits();
  add_lattice(1 << 20);
  add_questions("borehole", problems::borehole());
  for (std::size_t family = 0; family < problems::genz_families.size(); ++family) {
    add_questions(name(problems::genz_families[family]), problems::genz(family, 8, 1));
  }
  const bq::Cosines shared{8 * shared_points(100, 4).array() - 4};
  for (const Index size : {200'000, 2'000'000}) {
    add_low_rank("ssbq", size, 4, 200 * 200, shared, bq::SparseSpectrum{});
    add_low_rank("nystrom", size, 4, 2 * 200 * 200, bq::Matern52{1}, bq::Nystrom{{.rank = 200}});
  }
  add_low_rank("equispaced", 1'000'000, 2, 1, bq::Rbf{0.1}, bq::Equispaced{});
  add_low_rank("huge/ssbq-500", 1'000'000, 2, 1e6, bq::Rbf{0.1},
               bq::SparseSpectrum{{.frequencies = 500}});
  add_generated("generated", 10'000'000);
  add_generated("huge/generated", 100'000'000);
  add_generated("huge/generated", 1'000'000'000);
  add_nufft(1);
  add_nufft(2);
}

}  // namespace speed
