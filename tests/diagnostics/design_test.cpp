#include <bquad/diagnostics/design.hpp>

#include "support/testing.hpp"

TEST_CASE("an input is tied if its rows share levels and the measure does not", "[diagnostics]") {
  Matrix x = points(unit_cube(3), 40, 1, Design::random);
  x.col(1) = (4 * x.col(1)).array().floor() / 4;
  Matrix probes = points(unit_cube(3), 256, 2);
  const std::vector<detail::TiedAxis> tied = detail::tied_axes(x, probes);
  REQUIRE(tied.size() == 1);
  CHECK(tied[0].axis == 1);
  REQUIRE(tied[0].levels.size() == 4);
  CHECK(std::ssize(tied[0].levels[1]) == (x.col(1).array() == 0.25).count());
  probes.col(1) = (4 * probes.col(1)).array().floor() / 4;
  CHECK(detail::tied_axes(x, probes).empty());
}

TEST_CASE("gaps are the share of the measure that is far from the rows", "[diagnostics]") {
  const Matrix probes = points(unit_cube(2), 1024, 2);
  Matrix x = points(unit_cube(2), 400, GENERATE(1U, 2U, 3U), Design::random);
  CHECK(gap(detail::find_gaps(x, probes, 0.9).share, 0.1) < 0.05);
  x.col(1) /= 2;
  const detail::Gaps gaps = detail::find_gaps(x, probes, 0.9);
  CHECK(gap(gaps.share, 0.53) < 0.05);
  CHECK(gaps.axis == 1);
  CHECK(gap(gaps.cell_masses.sum(), 1) < 1e-13);
}
