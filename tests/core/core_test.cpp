#include <atomic>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <future>

#ifdef _OPENMP
#include <omp.h>
#endif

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

TEST_CASE("loops within loops do each task once, and pass exceptions out", "[core]") {
  std::vector<std::atomic<int>> visits(600);
  const auto nest = [&](Index failing) {
    detail::parallel_for(3, 1e9, [&](Index outer) {
      detail::parallel_for(10, 1e9, [&](Index middle) {
        const detail::Lazy<bool> under_a_lock([&] {
          detail::parallel_for(20, 1e9, [&](Index inner) {
            const Index task = 200 * outer + 20 * middle + inner;
            detail::require(task != failing, "task ", task);
            ++visits[task];
          });
          return true;
        });
        under_a_lock();
      });
    });
  };
  nest(-1);
  CHECK(std::count(visits.begin(), visits.end(), 1) == 600);
  CHECK_ERROR("task 437", nest(437));
}

#ifdef _OPENMP
TEST_CASE("a thread that has run out of tasks helps with another's loop", "[core]") {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(2);
  std::promise<void> second_task;
  bool helped = false;
  detail::with_threads_at_hand([&] {
    detail::parallel_for(2, 1e9, [&](Index task) {
      if (task == 1) {
        second_task.set_value();
      } else {  // which can end only if another thread takes that one
        helped =
            second_task.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready;
      }
    });
  });
  omp_set_num_threads(threads);
  CHECK(helped);
}
#endif

TEST_CASE("a lazy value is computed once, on demand", "[core]") {
  int calls = 0;
  const detail::Lazy<int> lazy([&] { return ++calls; });
  CHECK(calls == 0);
  CHECK(lazy() + detail::Lazy<int>(lazy)() == 2);
}

TEST_CASE("a closure keeps its callable until its last copy goes", "[core]") {
  const auto captured = std::make_shared<int>(5);
  detail::Closure<int(int)> copy;
  CHECK(!copy);
  CHECK_THROWS_AS(copy(1), std::bad_function_call);
  {
    const detail::Closure<int(int)> add = [captured](int more) { return *captured + more; };
    copy = add;
  }
  CHECK((copy && copy(1) == 6 && captured.use_count() == 2));
  copy = nullptr;
  CHECK((!copy && captured.use_count() == 1));
}

TEST_CASE("sort_by keeps the order of ties", "[core]") {
  std::vector<std::string> words{"ccc", "bb", "a", "aa", "b"};
  detail::sort_by(words, [](const std::string& word) { return word.size(); });
  CHECK(words == std::vector<std::string>{"a", "b", "bb", "aa", "ccc"});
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

TEST_CASE("advice can be worded in a program's own names", "[core]") {
  const bq::Advice advice{"it is too large",
                          {bq::Remedy::more_memory, bq::Remedy::fft, bq::Remedy::automatic},
                          "ask for less"};
  CHECK(advice.text() ==
        "it is too large; ask for less, or raise memory_budget, or use Fft or Automatic");
  CHECK(advice.text([](bq::Remedy remedy) -> std::string {
    return remedy == bq::Remedy::fft ? "-f" : "";
  }) == "it is too large; ask for less, or use -f");
  try {
    static_cast<void>(bq::sample(bq::Rbf{}, Matrix::Identity(3, 3), {}, bq::Ciq{}));
    FAIL("a draw without noise was certified");
  } catch (const bq::Advised& error) {
    CHECK(error.advice().remedies == std::vector{bq::Remedy::more_noise, bq::Remedy::cholesky});
  }
  CHECK(detail::roughly(99.7) == "100");
}
