// The accuracy and calibration of each kind of input, and what a long boundary costs.

#include "problems/inputs.hpp"

#include <chrono>

#include "suites.hpp"

namespace problems {
namespace {

void kinds_of_input(Seeds seeds) {
  Tally::print_header("64 random rows");
  for (const InputKind& kind : input_kinds()) {
    repeat(kind.name, seeds.times(10), [&](Tally& tally, std::uint64_t seed) {
      const InputTrial trial = kind.run(64, seed);
      tally.add(trial.estimate, trial.plain_average, trial.truth);
    });
  }
}

void chains(Seeds seeds) {
  Tally::print_header("chains, correlation 0.95", "no own error");
  const bq::Gaussian normal({0, 0}, 1);
  const Matrix x = 1.3 * bq::sobol_design(normal, 64);
  const auto f = [](const Vector& t) { return t[0] + 0.3 * t[1] * t[1] + std::sin(t[1]); };
  const bq::Surrogate surrogate = bq::fit(x, values(f, x), normal);
  for (const Index length : {500, 2000, 10'000}) {
    repeat(std::to_string(length) + " rows", seeds.times(10),
           [&](Tally& tally, std::uint64_t seed) {
             const Matrix chain = autoregressive_chain(length, 2, 0.95, seed);
             tally.add_absolute(surrogate.integral(bq::Samples(chain, 1, {.chain = true})),
                                values(f, chain).mean(), 0.3);
           });
  }
}

void long_boundaries(Seeds seeds) {
  std::printf("\nSeconds to fit 500 rows  %10s %10s %10s\n", "box", "coast", "star");
  const bq::Uniform box({-1.5, -1.5}, 1.5);
  const Matrix x = bq::sobol_design(box, 500, seeds.first);
  const SmoothPair smooth(seeds.first);
  const Vector noise = bq::Random(seeds.first).normals(500);
  const Vector clean = values([&](const Vector& t) { return smooth(t[0], t[1]); }, x);
  const Vector kinked = clean + x.rowwise().sum().cwiseAbs();
  for (const auto& [name, y] :
       {std::pair{"smooth", clean}, {"kinked", kinked}, {"noisy", clean + 0.1 * noise}}) {
    const auto seconds = [&, &y = y](const auto& make) {
      const auto start = std::chrono::steady_clock::now();
      static_cast<void>(bq::integrate(x, y, make()));
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::printf("%-24s %10.2f %10.2f %10.2f\n", name, seconds([&] { return bq::Uniform(box); }),
                seconds([] { return bq::Region{wavy_ring(10'000, 40, 0.2)}; }),
                seconds([] { return bq::Region{wavy_ring(10'000, 5000, 0.2)}; }));
  }
}

}  // namespace

std::vector<Suite> input_suites() {
  return {{"inputs", kinds_of_input}, {"chains", chains}, {"boundaries", long_boundaries}};
}

}  // namespace problems
