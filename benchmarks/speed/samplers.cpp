#include "harness.hpp"

namespace speed {
namespace {

/// The answer is the draw's bound on the total variation.
template <class Sampler>
void add_draw(const std::string& label, Index size, double items_each,
              const std::function<Matrix(Index)>& make_points, double lengthscale, double noise,
              const Sampler& sampler) {
  add(name(label, "/n=", size), items_each * static_cast<double>(size), [=] {
    return [=, x = make_points(size)] {
      return bq::sample(bq::Rbf{lengthscale}, x, {.noise_variance = noise}, sampler)
          .total_variation_bound;
    };
  });
}

}  // namespace

void add_samplers() {
  const auto square = [](Index size) { return shared_points(size, 2); };
  const auto poster = [](Index size) {
    return Matrix(bq::Random(1).normals(size, 2) / std::numbers::sqrt2);
  };
  for (const Index size : {20'000, 200'000}) {
    add_draw(
        "rff", size, 2048, [](Index count) { return shared_points(count, 4); }, 0.5, 0.01,
        bq::Rff{});
  }
  add_draw("square/ciq", 4096, 1, square, 0.1, 0.01, bq::Ciq{});
  add("square/ciq-64/n=4096", 64, [=] {
    return [x = square(4096)] {
      return bq::sample_many(bq::Rbf{0.1}, x, 64, {.noise_variance = 0.01}, bq::Ciq{})
          .back()
          .total_variation_bound;
    };
  });
  add_draw("square/pciq", 4096, 1, square, 0.1, 0.01, bq::PreconditionedCiq{});
  for (const Index size : {4096, 1'000'000, 10'000'000}) {
    add_draw("square/nufft", size, 1, square, 0.1, 0.01, bq::Nufft{});
  }
  for (const Index size : {1000, 4000}) {
    add_draw("poster/cholesky", size, std::pow(size, 2) / 3, poster, 1, 1e-3, bq::Cholesky{});
    add_draw("poster/ciq", size, 1, poster, 1, 1e-3, bq::Ciq{});
  }
  for (const Index size : {10'000, 100'000}) {
    add_draw("poster/pciq", size, 1, poster, 1, 1e-3, bq::PreconditionedCiq{});
    add_draw("poster/rff", size, 1, poster, 1, 1e-3, bq::Rff{});
    add_draw("poster/nufft", size, 1, poster, 1, 1e-3, bq::Nufft{});
  }
}

}  // namespace speed
