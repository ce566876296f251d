#include <future>

#include "support/testing.hpp"

TEST_CASE("Numbers takes a number, a list or a vector", "[core]") {
  CHECK(gap(vec(3), Vector{{3}}) == 0);
  CHECK(gap(vec({0, 0}), Vector::Zero(2)) == 0);
  CHECK(gap(vec(Eigen::RowVector2d(1, 2)), vec(std::vector{1.0, 2.0})) == 0);
  CHECK_FALSE(bq::Numbers().given());
  CHECK_ERROR("2 x 2 matrix", bq::Numbers(Matrix::Zero(2, 2)));
}

TEST_CASE("random streams repeat, differ and have the right moments", "[core]") {
  CHECK(gap(bq::Random(1).normals(9), bq::Random(1).normals(20).topRows(9)) == 0);
  CHECK(bq::Random(1)() != bq::Random(2)());
  CHECK(bq::Random(1, 0)() != bq::Random(1, 1)());
  bq::Random random(7);
  const Eigen::ArrayXd normals = random.normals(100'000);
  CHECK(gap(normals.mean(), 0) < 0.013);
  CHECK(gap(normals.square().mean(), 1) < 0.02);
  CHECK(gap(normals.square().square().mean(), 3) < 0.13);
  for (const double shape : {0.5, 2.5}) {
    const Eigen::ArrayXd draws =
        Eigen::ArrayXd::NullaryExpr(50'000, [&] { return random.gamma(shape); });
    CHECK(gap(draws.mean(), shape) < 0.03);
    CHECK(gap((draws - shape).square().mean(), shape) < 0.1);
  }
}

TEST_CASE("an exception in a parallel task reaches the caller", "[core]") {
  CHECK_ERROR("task 5", detail::parallel_for(20, 1e9, [](Index task) {
                detail::require(task != 5, "task ", task);
              }));
}

TEST_CASE("a lazy value is computed once, on demand", "[core]") {
  int calls = 0;
  const detail::Lazy<int> lazy([&] { return ++calls; });
  CHECK(calls == 0);
  CHECK(lazy() + detail::Lazy<int>(lazy)() == 2);
}

TEST_CASE("shared progress is passed on by one thread, and cancels all", "[core]") {
  int calls = 0;
  const bq::Progress shared =
      detail::shared_among_threads([&](std::string_view, double) { return ++calls < 2; });
  const auto elsewhere = [&] {
    return std::async(std::launch::async, shared, "fitting", 0.0).get();
  };
  CHECK((elsewhere() && calls == 0));
  CHECK((shared("fitting", 0) && !shared("fitting", 0) && !elsewhere() && calls == 2));
}
