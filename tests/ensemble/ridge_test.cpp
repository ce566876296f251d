#include <bquad/ensemble/search/ridge_search.hpp>
#include <cmath>

#include "support/testing.hpp"

TEST_CASE("a ridge finds the one sum that a function takes", "[ensemble]") {
  const bq::Gaussian inputs{Vector::Zero(8), 1};
  const Vector direction = bq::Random(1).normals(8).normalized();
  const auto f = [&](const Vector& x) { return std::cos(2 * x.dot(direction)); };
  const Matrix x = points(inputs, 100, 1, Design::random);
  const detail::Settings settings({});
  const detail::AnyMeasure measure = detail::erase_measure(inputs);
  const auto found_in = [&](const Vector& y) {
    return detail::find_ridge(detail::standardised_observations(x, y, settings.fit, 8), measure, 1,
                              settings);
  };
  const std::optional<detail::Ridge> ridge = found_in(values(f, x));
  REQUIRE(ridge);
  CHECK(std::abs(ridge->map->changes()
                     .sums.weights.col(0)
                     .cwiseQuotient(ridge->map->changes().sums.scales)
                     .normalized()
                     .dot(direction)) > 0.9999);
  CHECK_FALSE(found_in(bq::Random(2).normals(100)));

  const bq::Surrogate s = bq::fit(x, values(f, x), inputs);
  const bq::Estimate mean = s.integral();
  CHECK(gap(mean.mean, std::exp(-2)) < std::min(3 * mean.sd, 0.01));
  CHECK(mean.fit.lengthscales.size() == 8);
  const Matrix fresh = points(inputs, 100, 2, Design::random);
  CHECK((s.predict(fresh).mean - values(f, fresh)).norm() / 10 < 0.03);
}
