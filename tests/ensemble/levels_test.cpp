#include "calibration/trials.hpp"
#include "problems/cheap_data.hpp"
#include "support/testing.hpp"

namespace {

bq::Level level_of(const problems::Function& f, Index rows, std::uint64_t seed, double cost = 1) {
  const Matrix x = points(unit_cube(2), rows, seed);
  return {x, values(f, x), cost};
}

double fine_wave(const Vector& t) { return std::sin(7 * t[0]) * std::cos(4 * t[1]) + t[1]; }

double coarse_wave(const Vector& t) { return 0.7 * fine_wave(t) + t[0] - 2; }

double fine_wave_mean() { return (1 - std::cos(7)) / 7 * std::sin(4) / 4 + 0.5; }

}  // namespace

TEST_CASE("a cheap level at other points serves every question of the fine one", "[ensemble]") {
  const bq::Level fine = level_of(fine_wave, 10, 1);
  const bq::Surrogate fitted = bq::fit_levels({level_of(coarse_wave, 128, 2), fine}, unit_cube(2));
  const bq::Estimate integral = fitted.integral();
  CHECK(gap(integral.mean, fine_wave_mean()) < 3 * integral.sd);
  CHECK(integral.sd < bq::integrate(fine.x, fine.y, unit_cube(2)).sd / 100);
  CHECK(gap(fitted.y(), fine.y) == 0);

  const bq::Level many = level_of(fine_wave, 1 << 14, 3);
  CHECK(gap(fitted.predict(many.x.topRows(50)).mean, many.y.head(50)) < 0.01);
  CHECK(gap(fitted.spread().value, detail::column_spreads(many.y)[0]) < 1e-3);
  CHECK(gap(fitted.probability_above(1).value, (many.y.array() > 1).cast<double>().mean()) < 5e-3);
  CHECK(gap(fitted.integral(bq::Uniform({0, 0}, {1, 0.5})).mean,
            (1 - std::cos(7)) / 7 * std::sin(2) / 2 + 0.25) < 1e-3);
  const bq::Sensitivity direct =
      bq::fit(many.x.topRows(128), many.y.head(128), unit_cube(2)).sensitivity();
  CHECK(gap(fitted.sensitivity().total[0].value, direct.total[0].value) < 0.01);
}

const Trials level_trials("a cheap level's own doubt is in the interval, and says where to run",
                          [] {
                            problems::Tally tally;
                            for (std::uint64_t seed = 0; seed < 8; ++seed) {
                              bq::Level cheap = level_of(coarse_wave, 100, seed + 100);
                              cheap.y += 0.05 * bq::Random(seed).normals(100);
                              const bq::Surrogate fitted = bq::fit_levels(
                                  {cheap, level_of(fine_wave, 12, seed, 1000)}, unit_cube(2));
                              const std::vector<bq::LevelSummary> levels = fitted.levels();
                              tally.add(fitted.integral(), 0, fine_wave_mean());
                              CHECK(fitted.integral().sd > levels[0].sd);
                              CHECK(gap(levels[0].variance_share + levels[1].variance_share, 1) <
                                    1e-9);
                              CHECK(levels[0].priority > levels[1].priority);
                            }
                            return tally;
                          });

TEST_CASE("three levels are used in turn", "[ensemble]") {
  const auto coarsest = [](const Vector& t) {
    return coarse_wave(t) + 0.2 * std::sin(3 * t.sum());
  };
  const bq::Surrogate fitted = bq::fit_levels(
      {level_of(coarsest, 128, 1), level_of(coarse_wave, 28, 2), level_of(fine_wave, 8, 3)},
      unit_cube(2));
  CHECK(fitted.levels().size() == 3);
  CHECK(gap(fitted.levels()[1].mean, 0.7 * fine_wave_mean() - 1.5) < 1e-3);
  CHECK(gap(fitted.integral().mean, fine_wave_mean()) < 2e-3);
}

TEST_CASE("an unrelated level changes next to nothing, and is mostly warned of", "[ensemble]") {
  const auto unrelated = [](const Vector& t) { return std::cos(15 * t[0] * t[1]); };
  int warned = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const bq::Level fine = level_of(fine_wave, 32, seed);
    const bq::Estimate both =
        bq::fit_levels({level_of(unrelated, 128, seed + 50), fine}, unit_cube(2)).integral();
    const bq::Estimate alone = bq::integrate(fine.x, fine.y, unit_cube(2));
    warned += warns(both, "levels_unrelated") ? 1 : 0;
    CHECK(gap(both.mean, alone.mean) < alone.sd / 10);
  }
  CHECK(warned >= 3);
}

TEST_CASE("a bad level is named", "[ensemble]") {
  const bq::Level good = level_of(fine_wave, 8, 1);
  CHECK_ERROR("levels is empty", bq::fit_levels({}, unit_cube(2)));
  CHECK_ERROR("levels[1]: cost is 0",
              bq::fit_levels({good, level_of(fine_wave, 8, 1, 0)}, unit_cube(2)));
  CHECK_ERROR("levels[0]: ", bq::fit_levels({{good.x, good.y.head(7)}, good}, unit_cube(2)));
  CHECK_ERROR("in each Level", bq::fit_levels({good}, unit_cube(2), {.gradients = good.x}));
}
