#include <bquad/core/rows.hpp>

#include "support/kernels.hpp"

namespace {

double exp_of_sum(const Vector& x) { return std::exp(x.sum()); }

}  // namespace

TEST_CASE("greedy points lower the variance more than Sobol's", "[active]") {
  const auto check = [](const auto& kernel, const auto& measure) {
    const auto sd = [&](const Matrix& x) {
      return bq::Estimator{kernel, measure}
          .condition(x, Vector::Zero(x.rows()), {.noise_variance = 1e-8})
          .estimate()
          .sd;
    };
    const Matrix batch = bq::greedy_design(kernel, measure, 24, {}, {.noise_variance = 1e-8});
    CHECK(sd(batch) < sd(bq::sobol_design(measure, 24)));
    CHECK(gap(bq::greedy_design(kernel, measure, 4, batch.topRows(20), {.noise_variance = 1e-8}),
              batch.bottomRows(4)) < 1e-12);
  };
  check(bq::Rbf{0.4}, unit_cube(2));
  check(bq::Matern32{1}, bq::Independent{marginal::gamma(2, 1), marginal::normal(0, 1)});
  check(OwnRbf{0.3}, bq::Density{[](const Vector& x) { return x[0]; }, 0, {1, 1}});
}

TEST_CASE("a smooth integral in few evaluations, all of them returned", "[active]") {
  Index calls = 0;
  const bq::ActiveEstimate result =
      bq::integrate([&](const Vector& x) { return ++calls, exp_of_sum(x); }, unit_cube(3),
                    {.max_evaluations = 60});
  CHECK(gap(result.mean / std::pow(std::expm1(1), 3), 1) < 1e-9);
  CHECK(calls == 60);
  CHECK(result.stopped == bq::Stop::max_evaluations);
  CHECK(gap(result.y, values(exp_of_sum, result.x)) == 0);
}

TEST_CASE("a run stops at either tolerance, and says which", "[active]") {
  const bq::Gaussian normal{{0, 0}, 0.25};
  const auto relative =
      bq::integrate(exp_of_sum, normal, {.max_evaluations = 300, .relative_tolerance = 1e-3});
  CHECK(relative.stopped == bq::Stop::relative_tolerance);
  CHECK(relative.n < 100);
  CHECK(gap(relative.mean, std::exp(0.25)) < 1e-7);
  CHECK(bq::integrate(exp_of_sum, normal, {.absolute_tolerance = 1e-2}).stopped ==
        bq::Stop::absolute_tolerance);
  CHECK(
      warns(bq::integrate(exp_of_sum, normal, {.max_evaluations = 20, .absolute_tolerance = 1e-14}),
            "tolerance_missed"));
  // Nothing but zeros is no reason to stop.
  CHECK(bq::integrate([](const Vector& x) { return x[0] > 0.99 ? 1 : 0; }, unit_cube(1),
                      {.max_evaluations = 130, .absolute_tolerance = 1e-4})
            .mean > 0);
}

TEST_CASE("no evaluation is lost to a failure or a cancellation", "[active]") {
  for (const bool throws : {true, false}) {
    int calls = 0;
    const auto failing = [&](const Vector& x) {
      detail::require<std::runtime_error>(++calls < 20 || !throws, "the solver diverged");
      return calls < 20 ? exp_of_sum(x) : std::nan("");
    };
    bq::Evaluations kept;
    try {
      bq::integrate(failing, unit_cube(2));
    } catch (const bq::EvaluationError& error) {
      check_mentions(error.what(), "failed at (0.");
      check_mentions(error.what(), throws ? "the solver diverged" : "returned nan");
      kept = error.evaluations();
    }
    REQUIRE(kept.y.size() == 19);
    const auto resumed =
        bq::integrate(exp_of_sum, unit_cube(2), {.max_evaluations = 11, .known = kept});
    CHECK(resumed.n == 30);
    CHECK(holds(resumed, std::pow(std::expm1(1), 2)));
  }
  const auto cancelled =
      bq::integrate(exp_of_sum, unit_cube(2),
                    {.progress = [](std::string_view, double share) { return share < 0.25; }});
  CHECK(cancelled.stopped == bq::Stop::cancelled);
  CHECK(cancelled.y.size() == 25);
  CHECK_ERROR("6 inputs need at least 14",
              bq::integrate(exp_of_sum, unit_cube(6), {.max_evaluations = 5}));
}

TEST_CASE("ask and tell keep no state but the data", "[active]") {
  bq::Planner planner(unit_cube(2));
  CHECK_ERROR("no values", planner.estimate());
  const Matrix first = planner.ask(10);
  const Matrix x = detail::stack_rows(first, planner.ask(6));
  CHECK(gap(x, bq::sobol_design(unit_cube(2), 16)) == 0);
  planner.tell(x, values(exp_of_sum, x));
  CHECK_ERROR("y is nan", planner.tell(row({0, 0}), vec(std::nan(""))));
  bq::Planner restarted(unit_cube(2));
  restarted.tell(planner.x(), planner.y());
  const Matrix next = planner.ask(4);
  CHECK(gap(next, restarted.ask(4)) == 0);
  CHECK(detail::nearest_distances(planner.ask(4), detail::stack_rows(x, next)).minCoeff() > 1e-6);
  planner.tell(next, values(exp_of_sum, next));
  CHECK(planner.estimate().n == 20);
  CHECK(planner.estimate().mean == bq::integrate(planner.x(), planner.y(), unit_cube(2)).mean);
}

TEST_CASE("a few points at a time keep no state either", "[active]") {
  bq::Planner planner(unit_cube(2));
  for (const Index count : {16, 1, 1}) {
    const Matrix x = planner.ask(count);
    planner.tell(x, values(exp_of_sum, x));
  }
  bq::Planner restarted(unit_cube(2));
  restarted.tell(planner.x(), planner.y());
  CHECK(gap(planner.ask(), restarted.ask()) == 0);
}

TEST_CASE("a stop needs two settled standings that agree", "[active]") {
  bq::StoppingRule rule(0, 0.1);
  const auto review = [&](double value, double half_width, bool is_settled = true) {
    return rule.review({value, {value - half_width, value + half_width}, is_settled});
  };
  CHECK(!review(1, 0.01));
  CHECK(!review(2, 0.01));
  CHECK(!review(2, 0.01, false));
  CHECK(!review(2, 0.01));
  CHECK(!review(2, 0.3));
  CHECK(review(2.1, 0.2) == bq::Stop::relative_tolerance);
  CHECK_ERROR("absolute_tolerance is -1", bq::StoppingRule(-1, 0));
}
