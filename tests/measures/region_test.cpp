#include "problems/inputs.hpp"
#include "support/testing.hpp"

namespace {

Matrix rectangle(double left, double bottom, double right, double top) {
  return Matrix{{left, bottom}, {right, bottom}, {right, top}, {left, top}};
}

double shoelace_area(const Matrix& ring) {
  double twice = 0;
  for (Index i = 0, j = ring.rows() - 1; i < ring.rows(); j = i++) {
    twice += ring(j, 0) * ring(i, 1) - ring(i, 0) * ring(j, 1);
  }
  return std::abs(twice) / 2;
}

bool has_crossing(const Matrix& ring) {
  const auto turn = [&](Index a, Index b, Index c) {
    const Vector u = ring.row(b % ring.rows()) - ring.row(a);
    const Vector v = ring.row(c % ring.rows()) - ring.row(a);
    return u[0] * v[1] - u[1] * v[0];
  };
  bool found = false;
  for (Index i = 0; i < ring.rows(); ++i) {
    for (Index j = i + 2; j < ring.rows() - (i == 0 ? 1 : 0); ++j) {
      found = found || (turn(i, i + 1, j) * turn(i, i + 1, j + 1) < 0 &&
                        turn(j, j + 1, i) * turn(j, j + 1, i + 1) < 0);
    }
  }
  return found;
}

/// The mean of f over a ring, by signed triangles about a point where f may have a cusp.
double fan_mean(const Matrix& ring, const Vector& apex,
                const std::function<double(const Vector&)>& f) {
  double total = 0;
  for (Index i = 0, j = ring.rows() - 1; i < ring.rows(); j = i++) {
    const Vector u = ring.row(j).transpose() - apex;
    const Vector v = ring.row(i).transpose() - apex;
    total += (u[0] * v[1] - u[1] * v[0]) *
             simpson(
                 [&](double s) {
                   return s * simpson([&](double t) { return f(apex + s * (u + t * (v - u))); }, 0,
                                      1, 40);
                 },
                 0, 1, 40);
  }
  return total / shoelace_area(ring);
}

}  // namespace

TEST_CASE("a region has holes, islands and parts that touch", "[measures]") {
  const bq::Region region{
      rectangle(0, 0, 4, 4), rectangle(1, 1, 3, 3), rectangle(1.5, 1.5, 2, 2).colwise().reverse(),
      rectangle(4, 1, 6, 2), rectangle(1, 4, 2, 5), Matrix{{6, 2}, {7, 2}, {7, 3}, {6, 2}}};
  CHECK(gap(region.area(), 16 - 4 + 0.25 + 2 + 1 + 0.5) < 1e-13);
  CHECK((region.density(vec({2.5, 2.5})) == 0 &&
         region.density(vec({1.7, 1.7})) == 1 / region.area()));
  const Matrix x = bq::sobol_design(region, 8192);
  CHECK(gap(x.col(0).mean(), (12 * 2 + 0.25 * 1.75 + 2 * 5 + 1.5 + 0.5 * 20 / 3) / region.area()) <
        1e-3);
  for (Index i = 0; i < 200; ++i) {
    CHECK(region.density(x.row(i).transpose()) > 0);
  }
}

TEST_CASE("a random polygon is refused if and only if it crosses itself", "[measures]") {
  bq::Random random(2);
  int simple = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Matrix ring = random.uniforms(4 + trial % 4, 2);
    if (has_crossing(ring)) {
      CHECK_ERROR("crosses itself near", bq::Region{ring});
    } else {
      CHECK(gap(bq::Region{ring}.area(), shoelace_area(ring)) < 1e-13);
      ++simple;
    }
  }
  CHECK(simple > 200);
}

TEST_CASE("the cells of a grid make a region, however it is turned", "[measures]") {
  bq::Random random(3);
  for (const double angle : {0.0, std::numbers::pi / 2, std::numbers::pi / 4, 0.3}) {
    std::vector<Matrix> cells;
    for (int i = 0; i < 12; ++i) {
      for (int j = 0; j < 12; ++j) {
        if (random.uniform() < 0.6) {
          cells.emplace_back(
              rectangle(i, j, i + 1, j + 1) *
              Matrix{{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}});
        }
      }
    }
    CAPTURE(angle);
    CHECK(gap(bq::Region(cells).area(), static_cast<double>(cells.size())) < 1e-9);
  }
}

TEST_CASE("bad polygons are refused", "[measures]") {
  CHECK_ERROR("crosses itself near (1, 1)", bq::Region{Matrix{{0, 0}, {2, 2}, {2, 0}, {0, 2}}});
  CHECK_ERROR("crosses", bq::Region{rectangle(0, 0, 2, 2), rectangle(1, 1, 3, 3)});
  CHECK_ERROR("empty", bq::Region{Matrix{{0, 0}, {1, 1}, {2, 2}}});
  CHECK_ERROR("empty", bq::Region(std::vector<Matrix>()));
  CHECK_ERROR("at least 3 vertices", bq::Region{Matrix{{0, 0}, {1, 1}}});
  CHECK_ERROR("limit of 1000000", bq::Region{Matrix(1'000'001, 2)});
}

TEST_CASE("kernel means over a polygon agree with a cubature by triangles", "[measures]") {
  const Matrix ring = problems::wavy_ring(10, 5, 0.4);
  const bq::Region star{ring};
  const Matrix x{{0.1, 0.2}, {1.1, 0.05}, {-1.9, 1.5}};
  const auto check = [&](const auto& kernel) {
    const bq::Embedding means = bq::embed(kernel, star);
    CHECK(means.method() == "fft");
    for (Index i = 0; i < x.rows(); ++i) {
      const Vector point = x.row(i);
      CHECK(gap(means.at(x)[i],
                fan_mean(ring, point, [&](const Vector& t) { return kernel(t, point); })) < 1e-7);
    }
  };
  check(bq::Rbf({0.5, 0.8}));
  check(bq::Matern12(0.7));
  const bq::Matern52 kernel(0.3);
  const bq::Embedding closed = bq::embed(kernel, bq::Uniform({4e6, 0}, {4e6 + 2, 1}));
  CHECK(gap(bq::embed(kernel, bq::Region{rectangle(4e6, 0, 4e6 + 2, 1)}).total(), closed.total()) <
        1e-8);
}

TEST_CASE("a region on the sphere is weighted by area", "[measures]") {
  constexpr double degree = std::numbers::pi / 180;
  constexpr double radius = 6'371'008.8;
  const bq::Region globe({rectangle(-180, -90, 180, 90)}, {.on_sphere = true});
  CHECK(gap(globe.area() / (4 * std::numbers::pi * radius * radius), 1) < 1e-13);
  CHECK_ERROR("from -90 to 90", bq::Region({rectangle(0, 0, 10, 91)}, {.on_sphere = true}));
  CHECK_ERROR("at most 360", bq::Region({rectangle(-1, 0, 360, 9)}, {.on_sphere = true}));

  // A triangle whose width at the latitude t is 90 - t, with its apex at the pole.
  const bool latitude_first = GENERATE(false, true);
  const Index latitude = latitude_first ? 0 : 1;
  const Matrix ring{{0, -20}, {110, -20}, {0, 90}};
  const bq::Region region({latitude_first ? Matrix(ring.rowwise().reverse()) : ring},
                          {.on_sphere = true, .latitude_first = latitude_first});
  const auto over_latitudes = [&](const std::function<double(double)>& f) {
    return simpson([&](double t) { return f(t) * (90 - t) * std::cos(degree * t); }, -20, 90);
  };
  const double weight = over_latitudes([](double) { return 1; });
  CHECK(gap(region.area() / (weight * std::pow(radius * degree, 2)), 1) < 1e-10);
  CHECK(gap(region.density(vec({30, 30})) * weight, std::cos(30 * degree)) < 1e-10);

  const Matrix x = bq::sobol_design(region, 4096);
  CHECK(gap(x.col(latitude).mean(), over_latitudes([](double t) { return t; }) / weight) < 0.02);
  CHECK(gap(x.col(1 - latitude).mean(),
            over_latitudes([](double t) { return 45 - t / 2; }) / weight) < 0.02);

  const auto wave = [](double t) { return std::sin(t / 25); };
  const Vector y = x.col(latitude).head(48).unaryExpr(wave);
  for (const bq::Method method : {bq::Method::automatic, bq::Method::fft}) {
    const bq::Estimate mean =
        bq::integrate(x.topRows(48), y, region, {.model = {.method = method}});
    CHECK(gap(mean.mean, over_latitudes(wave) / weight) < 1e-4);
  }
}
