#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/models/lattice_model.hpp>

#include "calibration/trials.hpp"
#include "support/testing.hpp"

namespace {

/// The kernel less 1 between two points of a lattice, from the polynomials as tables give them.
double periodic_kernel(const detail::Rank1Lattice& lattice, int degree, const Vector& weights,
                       Index steps) {
  double product = 1;
  for (Index axis = 0; axis < weights.size(); ++axis) {
    const double t =
        static_cast<double>(steps * static_cast<Index>(lattice.generator[axis]) % lattice.size) /
        static_cast<double>(lattice.size);
    product *= 1 + weights[axis] * (degree == 2
                                        ? 6 * (t * t - t + 1.0 / 6)
                                        : -30 * (t * t * t * t - 2 * t * t * t + t * t - 1.0 / 30));
  }
  return product - 1;
}

Vector exponentials(const Matrix& x) { return x.rowwise().sum().array().exp(); }

double exponential_mean(Index dimension) { return std::pow(std::numbers::e - 1, dimension); }

Matrix to_nine_digits(const Matrix& x) {
  return x.unaryExpr([](double value) { return std::stod(detail::roughly(value, 9)); });
}

bool has_lattice_member(const bq::Surrogate& surrogate) {
  const std::vector<bq::MemberSummary> members = surrogate.members();
  return std::any_of(members.begin(), members.end(), [](const bq::MemberSummary& member) {
    return member.name.starts_with("lattice");
  });
}

}  // namespace

TEST_CASE("A lattice's spectrum is that of its dense Gram matrix", "[ensemble]") {
  const Index size = GENERATE(31, 32);
  const int degree = GENERATE(2, 4);
  const detail::Rank1Lattice lattice{size, detail::lattice_generator(size, 3), Vector::Zero(3)};
  const Vector weights = vec({0.9, 0.3, 2});
  const Matrix gram = Matrix::NullaryExpr(size, size, [&](Index i, Index j) {
    return periodic_kernel(lattice, degree, weights, std::abs(i - j));
  });
  detail::RealFft room({size});
  const Eigen::ArrayXd spectrum = detail::lattice_spectrum(lattice, degree, weights, room);
  for (Index k = 0; k < spectrum.size(); ++k) {
    const Vector wave = (detail::two_pi * static_cast<double>(k) / static_cast<double>(size) *
                         detail::lattice_indices(0, size))
                            .cos();
    CHECK(gap(gram.lazyProduct(wave) / gram.trace(), spectrum[k] * wave) < 1e-14);
  }
  CHECK(gap(detail::lattice_error(lattice, weights),
            detail::lattice_spectrum(lattice, 2, weights, room)[0]) < 1e-14);
}

TEST_CASE("The fast search finds each entry of the generator that trying all would", "[ensemble]") {
  const Index size = GENERATE(8, 256);
  const Vector generator = detail::lattice_generator(size, 5);
  for (Index used = 2; used <= 5; ++used) {
    detail::Rank1Lattice lattice{size, generator.head(used), Vector::Zero(used)};
    const Vector weights = Vector::Constant(used, detail::neutral_lattice_weight(5));
    const double found = detail::lattice_error(lattice, weights);
    for (Index entry = 1; entry < size; entry += 2) {
      lattice.generator[used - 1] = static_cast<double>(entry);
      CHECK(found <= detail::lattice_error(lattice, weights) + 1e-13);
    }
  }
}

TEST_CASE("A lattice design gives each input the midpoints of equally likely cells", "[ensemble]") {
  const Index size = GENERATE(1, 2, 7, 100, 128);
  Matrix x = bq::lattice_design(bq::Uniform({0, 10}, {1, 12}), size, 3);
  const Vector midpoints = (detail::lattice_indices(0, size) + 0.5) / static_cast<double>(size);
  for (auto column : x.colwise()) {
    std::sort(column.begin(), column.end());
  }
  CHECK(gap(x.col(0), midpoints) < 1e-14);
  CHECK(gap(x.col(1), 10 + 2 * midpoints.array()) < 1e-14);
}

TEST_CASE("A lattice design refuses what it cannot serve", "[ensemble]") {
  CHECK_ERROR("count is 0", bq::lattice_design(unit_cube(2), 0));
  CHECK_ERROR("at most 16777216", bq::lattice_design(unit_cube(2), 1 << 25));
  CHECK_ERROR("fewer points", bq::lattice_design(unit_cube(1000), 1 << 24));
  CHECK_ERROR("use sobol_design", bq::lattice_design(bq::Samples(Matrix::Identity(3, 3)), 16));
}

TEST_CASE("A large lattice stands alone, though shuffled and rounded", "[ensemble]") {
  const Index size = GENERATE(5000, 5003, 1 << 14);
  const bq::Uniform measure({-1, 0, 0}, {0, 1, 2});
  const Matrix design = bq::lattice_design(measure, size, 1);
  const Matrix x =
      to_nine_digits(detail::select_rows(design, detail::random_subset(size, size, 1)));
  const bq::Surrogate fitted = bq::fit(x, to_nine_digits(exponentials(x)), measure);
  const bq::Estimate integral = fitted.integral();
  CHECK(integral.method == "lattice");
  CHECK(fitted.members().size() == 1);
  CHECK(gap(integral.mean, exponential_mean(2) * std::sinh(1)) < 3 * integral.sd);
  CHECK(integral.sd < 1e-4);
  CHECK(integral.n == size);
  CHECK(gap(fitted.x(), x) == 0);
}

TEST_CASE("A lattice that stands alone still answers every question", "[ensemble]") {
  const Matrix x = bq::lattice_design(unit_cube(2), 8192);
  const bq::Surrogate fitted = bq::fit(x, x.col(0) + 2 * x.col(1), unit_cube(2));
  CHECK(gap(fitted.predict(row({0.25, 0.5})).mean[0], 1.25) < 1e-8);
  CHECK(gap(fitted.sensitivity().first[1].value, 0.8) < 1e-3);
  CHECK(gap(fitted.integral(bq::Uniform({0, 0}, {0.5, 0.5})).mean, 0.75) < 1e-8);
  CHECK(fitted.integral().method == "lattice");
}

TEST_CASE("A small lattice adds a member", "[ensemble]") {
  const Matrix x = bq::lattice_design(unit_cube(2), 128, 5);
  const Vector y = (x.array() - 0.3).abs().rowwise().prod();
  const bq::Surrogate fitted = bq::fit(x, y, unit_cube(2));
  double total = 0;
  double mean = 0;
  for (const bq::MemberSummary& member : fitted.members()) {
    total += member.weight;
    mean += member.weight * member.mean;
  }
  CHECK(has_lattice_member(fitted));
  CHECK(fitted.members().size() > 1);
  CHECK(gap(total, 1) < 1e-12);
  CHECK(gap(mean, fitted.integral().mean) < 1e-12);
  CHECK(gap(mean, 0.29 * 0.29) < 3 * fitted.integral().sd);
  CHECK(!has_lattice_member(
      bq::fit(x, y, unit_cube(2), {.model = {.kernel = bq::NamedKernel("rbf", 1)}})));
}

const Trials lattice_trials(
    "The lattice's intervals hold for smooth, kinked and noisy functions", [] {
      problems::Tally tally;
      for (std::uint64_t seed = 0; seed < 75; ++seed) {
        const auto kind = static_cast<int>(seed % 3);
        const Matrix x = bq::lattice_design(unit_cube(4), 8192, seed);
        const Vector y = kind == 1
                             ? Vector((x.array() - 0.3).abs().rowwise().prod())
                             : exponentials(x) + kind * 0.01 * bq::Random(seed).normals(x.rows());
        const bq::Estimate integral = bq::integrate(x, y, unit_cube(4));
        tally.add(integral, y.mean(), kind == 1 ? std::pow(0.29, 4) : exponential_mean(4));
        CHECK(integral.sd < detail::column_spreads(y)[0] / 3000);  // the plain sd is 33 times this
        if (kind == 2) {
          CHECK(gap(std::sqrt(integral.fit.noise_variance), 0.02) < 0.004);
        }
      }
      return tally;
    });

TEST_CASE("A lattice is recognised through any continuous marginals and a copula", "[ensemble]") {
  const bq::Copula measure({marginal::lognormal(0, 0.3), marginal::beta(2, 5)},
                           Matrix{{1, 0.6}, {0.6, 1}});
  const Matrix x = to_nine_digits(bq::lattice_design(measure, 8192, 2));
  const bq::Estimate integral = bq::integrate(x, x.rowwise().sum(), measure);
  CHECK(integral.method == "lattice");
  CHECK(gap(integral.mean, std::exp(0.045) + 2.0 / 7) < 3 * integral.sd);

  const bq::Gaussian normal(vec({1, 2}), Matrix{{4, -1}, {-1, 1}});
  CHECK(detail::recognise_lattice(bq::lattice_design(normal, 64), detail::erase_measure(normal)));
}

TEST_CASE("Other rows are not taken for a lattice", "[ensemble]") {
  const detail::AnyMeasure cube = detail::erase_measure(unit_cube(2));
  const Matrix x = bq::lattice_design(unit_cube(2), 1024);
  CHECK(detail::recognise_lattice(x, cube));
  CHECK(!detail::recognise_lattice(x.topRows(1023), cube));
  CHECK(!detail::recognise_lattice(x, detail::erase_measure(bq::Uniform({0, 0}, {1, 1.01}))));
  CHECK(!detail::recognise_lattice(bq::sobol_design(unit_cube(2), 1024), cube));
  Matrix swapped = x;
  std::swap(swapped(500, 1), swapped(900, 1));
  CHECK(!detail::recognise_lattice(swapped, cube));

  const Matrix diagonal = x.col(0).head(1024).replicate(1, 2);
  CHECK(bq::integrate(diagonal, diagonal.col(0), unit_cube(2)).method != "lattice");
}

TEST_CASE("A measure that is nearly the design's widens the interval", "[ensemble]") {
  const Matrix x = bq::lattice_design(unit_cube(2), 8192);
  const bq::Estimate integral = bq::integrate(x, x.col(0), bq::Uniform({0, 0}, {1 + 5e-6, 1}));
  CHECK(integral.method == "lattice");
  CHECK(holds(integral, 0.5 + 2.5e-6));
}

TEST_CASE("A stream is held if it is a lattice, and goes on if it is not", "[ensemble]") {
  const bool is_longer = GENERATE(false, true);
  const Matrix design = bq::lattice_design(unit_cube(2), 8192);
  const Matrix x =
      is_longer ? detail::stack_rows(design, bq::sobol_design(unit_cube(2), 3000)) : design;
  Matrix table(x.rows(), 3);
  table << x, x.rowwise().sum();
  Index next = 0;
  const bq::RowStream stream{.read = [&]() -> Matrix {
    const Index count = std::min<Index>(1000, table.rows() - next);
    return table.middleRows(std::exchange(next, next + count), count);
  }};
  const bq::Estimate integral = bq::fit_stream(stream, unit_cube(2)).front().integral();
  CHECK((integral.method == "lattice") == !is_longer);
  CHECK(integral.n == x.rows());
  CHECK(gap(integral.mean, 1) < 1e-6);
}

TEST_CASE("A lattice is not said to miss part of its measure", "[ensemble]") {
  const Matrix x = bq::lattice_design(unit_cube(4), 4096, 5005);
  CHECK(bq::integrate(x, x.rowwise().squaredNorm(), unit_cube(4)).warnings.empty());
}

TEST_CASE("failed points and a stated lengthscale leave the lattice model in", "[ensemble]") {
  for (const Index size : {128, 8192}) {
    const Matrix x = bq::lattice_design(unit_cube(2), size);
    const Vector y = (x.col(0) - x.col(1)).cwiseAbs();
    const bq::Estimate plain = bq::integrate(x, y, unit_cube(2));
    const bq::Estimate told = bq::integrate(x, y, unit_cube(2), {.failed_points = row({0.5, 0.5})});
    CHECK(told.mean == plain.mean);
    CHECK(told.sd == plain.sd);
    CHECK(warns(told, "failed_runs"));
    CHECK(bq::integrate(x, y, unit_cube(2), {.fixed_lengthscales = {{0, 0.5}}}).method ==
          "lattice");
  }
}
