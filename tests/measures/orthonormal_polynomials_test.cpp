#include <bquad/measures/orthonormal_polynomials.hpp>

#include "support/testing.hpp"

TEST_CASE("a uniform law's orthonormal polynomials are Legendre's", "[measures]") {
  const detail::OrthonormalPolynomials basis(detail::DiscreteLaw(marginal::uniform(-1, 1)), 12);
  const Eigen::ArrayXd t = Eigen::ArrayXd::LinSpaced(9, -1, 1);
  const Matrix table = basis.at(t.matrix(), 12);
  CHECK(gap(table.col(3), (std::sqrt(7) * (5 * t.cube() - 3 * t) / 2).matrix()) < 1e-12);
  CHECK(gap(table(8, 12), 5) < 1e-11);
}

TEST_CASE("polynomials are orthonormal under a skewed law", "[measures]") {
  const bq::Marginal law = marginal::beta(2, 5);
  const detail::OrthonormalPolynomials basis(detail::DiscreteLaw(law), 5);
  const Index a = GENERATE(0, 2, 5);
  const Index b = GENERATE(1, 2, 5);
  const auto product = [&](double t) {
    const Matrix table = basis.at(vec(t), 5);
    return law.density(t) * table(0, a) * table(0, b);
  };
  CHECK(gap(simpson(product, 0, 1), a == b ? 1 : 0) < 1e-9);
}

TEST_CASE("polynomials end where a law's moments do", "[measures]") {
  CHECK(detail::OrthonormalPolynomials(detail::DiscreteLaw(marginal::student_t(5)), 24).degree() ==
        4);
}
