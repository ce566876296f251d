// Tables that hold a mistake, or that cannot show what is asked of them.

#include <bquad/diagnostics/collinearity.hpp>
#include <bquad/diagnostics/slips.hpp>

#include "support/testing.hpp"

namespace {

using RowList = std::vector<std::ptrdiff_t>;

RowList slipped_rows(const std::vector<bq::Warning>& warnings) {
  const auto found = std::ranges::find(warnings, "slip", &bq::Warning::code);
  return found == warnings.end() ? RowList() : found->rows;
}

template <class F>
Vector at_each_row(const Matrix& x, F f) {
  Vector y(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    y[i] = f(x.row(i).transpose());
  }
  return y;
}

}  // namespace

TEST_CASE("a slip in one of 60 rows is named, and a sound table has none", "[diagnostics]") {
  const std::vector<double (*)(const Vector&)> functions{
      [](const Vector& x) { return 300 + x[0] + x[1] * x[2]; },
      [](const Vector& x) { return std::sin(7 * x[0]) + x[1] - x[2]; },
      [](const Vector& x) { return std::exp(6 * x[0] + 3 * x[1]); },
      [](const Vector& x) { return std::pow(1 + 4 * x.sum(), -4); },
      [](const Vector& x) { return x[0] > 0.7 ? x[1] + 1 : 0; }};
  const Matrix probes = points(unit_cube(3), 1024, 0);
  int named = 0;
  int false_alarms = 0;
  for (Index table = 0; table < 40; ++table) {
    Matrix x = points(unit_cube(3), 60, table + 1, Design::random);
    Vector y = at_each_row(x, functions[table / 2 % functions.size()]);
    false_alarms += detail::slip_warnings(x, y, probes, {}).empty() ? 0 : 1;
    Index slipped = table;
    while (y[slipped] == 0) {
      ++slipped;
    }
    (table % 2 == 0 ? y[slipped] : x(slipped, table % 3)) *= 1000;
    named += slipped_rows(detail::slip_warnings(x, y, probes, {})) == RowList{slipped} ? 1 : 0;
  }
  CHECK(named >= 38);
  CHECK(false_alarms <= 2);
}

TEST_CASE("a fit names slips of any size, in tables of any length", "[diagnostics]") {
  const bq::Uniform box({100, 0}, {200, 1});
  Matrix x = points(box, GENERATE(40, 300), 3, Design::random);
  Vector y = at_each_row(x, [](const Vector& at) { return at[0] * (1 + at[1]); });
  x(4, 0) /= 1000;
  y[9] *= 100;
  y[30] *= 1e6;
  const bq::Estimate estimate = bq::integrate(x, y, box, {.input_names = {"load", "gap"}});
  CHECK(slipped_rows(estimate.warnings) == RowList{4, 9, 30});
  check_mentions(std::ranges::find(estimate.warnings, "slip", &bq::Warning::code)->message,
                 "Row 4, row 9, row 30 (counting from 0): 'load' is 0.1");
}

TEST_CASE("inputs that move together in the rows leave the integral open", "[diagnostics]") {
  Matrix x = points(unit_cube(GENERATE(2, 6)), 60, 1, Design::random);
  const int relation = GENERATE(range(0, 5));
  for (Index i = 0; i < x.rows(); ++i) {
    const double t = x(i, 0);
    x(i, 1) = std::array{t, 1 - t, t * t * t, 4 * t * (1 - t), std::round(50 * t) / 50}[relation];
  }
  const Vector y = x.col(0).cwiseProduct(x.col(1));
  const bq::Estimate estimate = bq::integrate(x, y, unit_cube(x.cols()));
  CAPTURE(x.cols(), relation, estimate.mean, estimate.sd);
  CHECK((estimate.interval().lower < 0.25 && estimate.interval().upper > 0.25));
  CHECK(warns(estimate, "collinear_inputs"));
  // The rows do show all of a measure that keeps to them.
  CHECK(bq::integrate(x, y, bq::Samples(x)).sd < 1e-3);
}

TEST_CASE("a sum of inputs is collinear, and random rows are not", "[diagnostics]") {
  const Matrix probes = points(unit_cube(4), 1024, 0);
  for (Index count = 3; count < 40; ++count) {
    Matrix x = points(unit_cube(4), count, count, Design::random);
    CHECK(detail::find_collinearity(x, probes).axes.empty());
    x.col(3) = (x.col(0) + x.col(2)) / 2;
    CHECK((count < 8 || detail::find_collinearity(x, probes).axes == std::vector<Index>{0, 2, 3}));
  }
}

TEST_CASE("a chain's chi-square is not taken for a log-likelihood", "[diagnostics]") {
  const Index dimension = GENERATE(1, 3);
  const bq::Uniform prior(-5, Vector::Constant(dimension, 5));
  const Matrix chain = 1 + 0.2 * bq::Random(1).normals(120, dimension).array();
  const auto chi_square = [](const Vector& at) {
    return 40 + 25 * (at.array() - 1).square().sum();
  };
  const Vector misfits = at_each_row(chain, chi_square);
  CHECK(warns(bq::log_evidence(chain, misfits, prior), "wrong_sign"));
  const bq::Evidence right = bq::log_evidence(chain, Vector(-misfits / 2), prior);
  CHECK(!warns(right, "wrong_sign"));
  CHECK(gap(right.mean, -20 + static_cast<double>(dimension) *
                                  std::log(0.02 * std::sqrt(2 * std::numbers::pi))) < 0.01);

  // Draws of the prior gather at its centre, whatever the likelihood is there.
  const bq::Gaussian normal(Vector::Zero(dimension), Matrix::Identity(dimension, dimension));
  const Matrix draws = bq::Random(2).normals(120, dimension);
  const Vector bowl = draws.rowwise().squaredNorm() / 8;
  CHECK(!warns(bq::log_evidence(draws, bowl, normal), "wrong_sign"));
}
