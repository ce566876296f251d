#include <bquad/ensemble/search/screening.hpp>

#include "support/testing.hpp"

TEST_CASE("the inputs that matter are found among many, and a weak one is not lost", "[ensemble]") {
  const bq::Uniform cube = unit_cube(40);
  const Matrix x = bq::Random(3).uniforms(500, 40);
  const Vector strong = (-3 * (x.col(4).array() - 0.3).abs()).exp() * (1 + x.col(17).array());
  const detail::Observations data = detail::standardised_observations(x, strong, {}, 40);
  const auto view = detail::view_of(data, *detail::input_map(detail::erase_measure(cube)), {4, 17});
  // A few idle inputs may stay, since they can stand in for the kink.
  const std::vector<Index> kept = detail::inputs_that_matter(*view, {});
  CHECK(std::ranges::includes(kept, std::vector<Index>{4, 17}));
  CHECK(kept.size() < 15);

  const detail::Hyperparameters blind{view->adapted({bq::Matern32(0.5), 2}), std::log(1e-4)};
  CHECK(detail::overlooked_inputs(blind, data).empty());
  const Vector y = strong.array() + 0.1 * (x.col(30).array() - 0.5).square();
  CHECK(detail::overlooked_inputs(blind, detail::standardised_observations(x, y, {}, 40)) ==
        std::vector<Index>{30});

  const bq::Estimate estimate = bq::integrate(x, y, cube);
  CHECK(gap(estimate.mean, (2 - std::exp(-0.9) - std::exp(-2.1)) / 2 + 0.1 / 12) < 3 * estimate.sd);
  CHECK(estimate.sd < 1e-4);
  CHECK((detail::all_finite(estimate.fit.lengthscales) && estimate.fit.lengthscales[0] > 1e3));
}
