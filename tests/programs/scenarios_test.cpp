// Several outputs, curves, scenarios and saved fits.

#include "report/curve/curve.hpp"
#include "support/programs.hpp"
#include "table/names.hpp"

namespace {

/// On the unit cube in a, b and c: t0 to t9 hold a + t b / 3, and top holds 2c.
std::string fan_table() {
  const Matrix x = bq::sobol_design(unit_cube(3), 32);
  std::string csv = "a,b,c,top,t0,t1,t2,t3,t4,t5,t6,t7,t8,t9\n";
  for (Index i = 0; i < x.rows(); ++i) {
    csv += programs::text(x(i, 0), ",", x(i, 1), ",", x(i, 2), ",", 2 * x(i, 2));
    for (int t = 0; t < 10; ++t) {
      csv += programs::text(",", x(i, 0) + t * x(i, 1) / 3);
    }
    csv += "\n";
  }
  return csv;
}

Outcome asking_fan(std::vector<std::string> flags, const std::string& measure = "uniform(0,1)") {
  const ScratchFile file(fan_table());
  flags.insert(flags.end(), {file.path(), "--inputs", "a,b,c", "--measure", measure});
  return run_program(programs::integrate_main, flags);
}

void check_answer(const nlohmann::json& answer, double truth) {
  CAPTURE(answer, truth);
  CHECK(gap(answer["value"].get<double>(), truth) < 3e-3);
  CHECK((answer["lower"] <= answer["value"] && answer["value"] <= answer["upper"]));
}

}  // namespace

TEST_CASE("a pattern chooses columns in the table's order", "[programs]") {
  using Places = std::vector<std::size_t>;
  const std::vector<std::string> names{"day2", "x", "day10", "Day3", "u*", "up", "é1"};
  const auto chosen = [&](const char* given) {
    return programs::names_chosen_by("--target", given, names, "columns");
  };
  CHECK(chosen("day*") == Places{0, 2});
  CHECK(chosen("DAY?") == Places{0, 3});
  CHECK(chosen("*a*0") == Places{2});
  CHECK(chosen("?1") == Places{6});
  CHECK(chosen("u*") == Places{4});
  CHECK_ERROR("\"night*\", which matches none", chosen("night*"));
}

TEST_CASE("a curve's positions are the numbers in its names, or else their order", "[programs]") {
  using Names = std::vector<std::string>;
  for (const auto& [names, positions] : std::map<Names, std::vector<double>>{
           {{"day10", "day110", "day100"}, {10, 110, 100}},
           {{"day-1", "day-2", "day-10"}, {1, 2, 10}},
           {{"day.1", "day.2", "day.10"}, {1, 2, 10}},
           {{"x=-0.5", "x=-0.25", "x=-0.75"}, {-0.5, -0.25, -0.75}},
           {{"co2 at 1.5 m", "co2 at 2.5 m", "co2 at 10.5 m"}, {1.5, 2.5, 10.5}},
           {{"t_jan", "t_feb", "t_mar"}, {1, 2, 3}}}) {
    CHECK(programs::Curve::of(names, true)->positions == positions);
  }
  CHECK(!programs::Curve::of({"gain", "phase", "q3"}, false));
}

TEST_CASE("the yield is that of all the limits at once", "[programs]") {
  // a < 0.5 and a + b < 1 leave a trapezium, and c is independent of both.
  const nlohmann::json json =
      asking_fan({"--within", "t0=:0.5", "--within", "t3=:1", "--within", "top=0.5:1.5", "--json"})
          .json();
  REQUIRE(json["results"].size() == 3);
  check_answer(json["yield"], 0.375 / 2);
  for (const nlohmann::json& limit : json["yield"]["limits"]) {
    check_answer(limit, 0.5);
  }
  CHECK(json["yield"]["limits"][2]["target"] == "top");
  check_answer(asking_fan({"--within", "top=0.5:1", "--json"}).json()["yield"], 0.25);
  check_mentions(asking_fan({"--within", "top=0.5:"}).out, "for top from 0.5 up");
}

TEST_CASE("every answer follows a held input, and a group has its inputs' share", "[programs]") {
  const ScratchFile points("c,a\n0.5,0.5\n");
  const nlohmann::json held =
      asking_fan({"--target", "t3", "--target", "t6", "--given", "b=0.25", "--within", "t6=:1",
                  "--quantile", "0.9", "--predict", points.path(), "--json"})
          .json();
  CHECK(gap(held["results"][0]["mean"].get<double>(), 0.75) < 1e-6);
  CHECK(gap(held["results"][1]["predictions"][0]["mean"].get<double>(), 1.0) < 1e-6);
  check_answer(held["results"][0]["quantiles"][0], 1.15);
  check_answer(held["yield"], 0.5);
  // The integral runs over a and c alone.
  CHECK(gap(asking_fan({"--target", "t3", "--given", "b=0.25", "--json"}, "lebesgue(0,0.5)")
                .json()["mean"]
                .get<double>(),
            0.5 / 4) < 1e-6);

  const nlohmann::json groups = asking_fan({"--target", "t6", "--sensitivity", "--group",
                                            "most=b, c", "--group", "all=*", "--json"})
                                    .json()["groups"];
  CHECK(groups[0]["name"] == "most");
  check_answer(groups[0]["first"], 0.8);
  check_answer(groups[1]["total"], 1);
}

TEST_CASE("a bad scenario is refused by flag", "[programs]") {
  for (const auto& [part, flags] : std::map<std::string, std::vector<std::string>>{
           {"\"day*\", which matches none of the columns", {"--target", "day*"}},
           {"\"t2\", which matches none of the outputs", {"--target", "t1", "--within", "t2=0:1"}},
           {"--within for \"t1\" is \"2:1\"", {"--within", "t1=2:1"}},
           {"must be NAME=LOW:HIGH", {"--within", "0:1"}},
           {"twice for \"t1\"", {"--target", "t?", "--within", "t?=0:", "--within", "t1=:1"}},
           {"\"b\" at 1.5, which is outside its law, uniform(0,1)", {"--given", "b=1.5"}},
           {"\"b\" at \"high\"", {"--given", "b=high"}},
           {"--given names \"d\"", {"--given", "d=1"}},
           {"--group names \"d\"", {"--sensitivity", "--group", "g=a,d"}},
           {"has \"a\" twice", {"--sensitivity", "--group", "g=a,a"}},
           {"requires --sensitivity", {"--group", "g=a"}},
           {"excludes", {"--load", "fit.bquad"}}}) {
    const Outcome outcome = asking_fan(flags);
    CHECK((outcome.status != 0 && outcome.out.empty()));
    check_mentions(outcome.err, part);
  }
}

TEST_CASE("a curve is reported as a whole, from its table or its saved fit", "[programs]") {
  const ScratchFile fit("");
  const ScratchFile page("");
  const nlohmann::json json =
      asking_fan({"--target", "t?", "--save", fit.path(), "--within", "t9=:3", "--json"}).json();
  REQUIRE(json["results"].size() == 10);
  for (int t = 0; t < 10; ++t) {
    CHECK(gap(json["results"][t]["mean"].get<double>(), 0.5 + t / 6.0) < 1e-6);
  }
  const auto loaded = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--load", fit.path()});
    return run_program(programs::integrate_main, flags);
  };
  check_answer(loaded({"--target", "t9", "--within", "t9=:3", "--json"}).json()["yield"], 5.0 / 6);
  check_mentions(loaded({"--report", page.path(), "--within", "t9=:3"}).out,
                 "Integrals of t0 to t9");
  for (const char* part : {"5% to 95% band", "First-order indices", "uniform(0,1)", "limit at 3"}) {
    check_mentions(page.content(), part);
  }
}

TEST_CASE("a saved fit keeps its names, categories and dates", "[programs]") {
  std::string csv = "day,metal,y\n";
  for (int day = 1; day <= 21; ++day) {
    csv +=
        programs::text("2024-03-", day < 10 ? "0" : "", day, day % 2 == 0 ? ",brass," : ",steel,",
                       day + (day % 2 == 0 ? 100 : 0), "\n");
  }
  const ScratchFile table(csv + "2024-03-02,steel,NA\n");
  const ScratchFile fit("");
  const ScratchFile page("");
  const ScratchFile points("day\n2024-03-05\n");
  const auto asked = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--given", "metal=brass", "--predict", points.path(), "--report",
                               page.path(), "--json"});
    return run_program(programs::integrate_main, flags).json();
  };
  const nlohmann::json fresh =
      asked({table.path(), "--measure", "day=uniform(2024-03-01,2024-03-21)", "--measure",
             "metal=categorical(steel:3,brass:1)", "--skip-missing", "--save", fit.path()});
  const nlohmann::json again = asked({"--load", fit.path()});
  CHECK(gap(again["mean"].get<double>(), 111.0) < 1e-3);
  CHECK(gap(again["predictions"][0]["mean"].get<double>(), 105.0) < 1e-3);
  for (const char* key : {"target", "inputs", "n", "skipped", "plain_average", "warnings"}) {
    CHECK(again[key] == fresh[key]);
  }
  check_mentions(page.content(), "uniform(2024-03-01,2024-03-21)");
  check_mentions(run_program(programs::integrate_main, {"--load", fit.path()}).out,
                 "Integral of y over day, metal");
  check_mentions(asking_fan({"--save", table.path()}).err, "would overwrite");
  CHECK(run_program(programs::integrate_main, {"--load", table.path()}).status == 1);
}
