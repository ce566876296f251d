#include "support/programs.hpp"

namespace {

Outcome integrate_on_square(const std::string& table, std::vector<std::string> arguments) {
  const ScratchFile file(table);
  arguments.insert(arguments.end(), {file.path(), "--measure", "uniform(0,1)"});
  return run_program(programs::integrate_main, arguments);
}

/// A line for each of so many points, from a function of its two inputs.
std::string lines_at(Index count, const std::function<std::string(double, double)>& rest) {
  const Matrix x = points(unit_cube(2), count, count);
  std::string table;
  for (Index i = 0; i < count; ++i) {
    table += detail::text(x(i, 0), ",", x(i, 1), ",", rest(x(i, 0), x(i, 1)), "\n");
  }
  return table;
}

const double sine_mean = std::sin(2.5) * std::sin(1.5) / 1.5 * std::sin(1);

}  // namespace

TEST_CASE("--gradient reads derivatives, of which some may be blank", "[programs]") {
  const std::string table = "a,b,y,dy/db,dy/da\n" + lines_at(14, [](double a, double b) {
                              const double phase = 3 * a + 2 * b;
                              return detail::text(std::sin(phase), ",", 2 * std::cos(phase), ",",
                                                  a > 0.9 ? "" : detail::text(3 * std::cos(phase)));
                            });
  const nlohmann::json json =
      integrate_on_square(table, {"--gradient", "a=dy/da", "--gradient", "b=dy/db", "--json"})
          .json();
  CHECK(gap(json["mean"], sine_mean) < 1e-4);
  CHECK(json["target"] == "y");
  CHECK(json["n"] == 14);
  check_mentions(integrate_on_square(table, {"--gradient", "dy/da"}).err, "INPUT=COLUMN");
  check_mentions(integrate_on_square(table, {"--gradient", "a=slope"}).err, "slope");
  check_mentions(integrate_on_square(table, {"--gradient", "a=dy/da", "--gradient", "b=dy/da"}).err,
                 "named twice");
}

TEST_CASE("--level takes the highest number as the finest", "[programs]") {
  const auto at_level = [](Index rows, int level, double factor) {
    return lines_at(rows, [=](double a, double b) {
      return detail::text(level, ",", factor * std::sin(3 * a + 2 * b) + (1 - factor) * a);
    });
  };
  const std::string table = "a,b,mesh,y\n" + at_level(7, 64, 1) + at_level(64, 8, 0.9);
  const nlohmann::json json = integrate_on_square(table, {"--level", "mesh", "--json"}).json();
  CHECK(gap(json["mean"], sine_mean) < 1e-4);
  CHECK(json["levels"][0]["level"] == 8);
  CHECK(gap(json["levels"][0]["mean"], 0.9 * sine_mean + 0.05) < 1e-4);
  CHECK(json["levels"][1]["n"] == 7);
  check_mentions(
      integrate_on_square(table, {"--level", "mesh", "--cost", "8=1", "--cost", "64=100"}).out,
      "gains most for its cost");
  check_mentions(integrate_on_square(table, {"--level", "mesh", "--cost", "8=1"}).err,
                 "not given for level 64");
  check_mentions(integrate_on_square(table + "0.5,0.5,99,1\n", {"--level", "mesh"}).err,
                 "level 99");
  check_mentions(integrate_on_square(table, {"--level", "a"}).err, "at most 16 levels");
}

TEST_CASE("--gpu is refused by a program that has no CUDA", "[programs]") {
  check_mentions(integrate_on_square("0,1\n1,2\n", {"--gpu"}).err, "--gpu is given, but");
}
