#include "support/programs.hpp"

namespace {

/// Of a normal mean and a log rate, with the likelihood zero where the mean is far too high.
double two_parameters(double mean, double rate) {
  return mean > 2 ? -detail::infinity
                  : -50 * std::pow(mean - 0.3, 2) - 50 * std::pow(std::log(rate) + 0.2, 2);
}

Outcome with_prior(int (*program)(int, const char* const*), std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--evidence", "--measure", "<mean>=normal(0,1)", "--measure",
                                     "rate=lognormal(0,1)"});
  return run_program(program, arguments);
}

}  // namespace

TEST_CASE("evidence from batches that bquad-suggest chose", "[programs]") {
  std::string table = "<mean>,rate,log_l\n2.5,1,-inf\n2.6,2,-1e30\n";
  for (int batch = 0; batch < 8; ++batch) {
    const ScratchFile runs(table);
    const Outcome next =
        with_prior(programs::suggest_main, {runs.path(), "--count", "10", "--max-runs", "80"});
    CAPTURE(next.err);
    REQUIRE(next.status == 0);
    std::istringstream lines(next.out.substr(next.out.find('\n') + 1));
    for (std::string line; std::getline(lines, line);) {
      table += detail::text(
          line, ",", two_parameters(std::stod(line), std::stod(line.substr(line.find(',') + 1))),
          "\n");
    }
  }
  const ScratchFile runs(table);
  const ScratchFile draws("");
  const ScratchFile page("");
  const nlohmann::json json =
      with_prior(programs::integrate_main,
                 {runs.path(), "--json", "--posterior", draws.path(), "--report", page.path()})
          .json();
  CHECK(gap(json["mean"], -std::log(101) - 0.13 / 2.02) < 1e-3);
  CHECK(json["n"] == 82);
  CHECK(json["warnings"].empty());
  CHECK(gap(json["posterior"][1]["mean"], std::exp(-0.2 / 1.01 + 0.5 / 101)) < 0.005);
  CHECK(gap(json["posterior"][0]["sd"], 1 / std::sqrt(101)) < 0.005);
  const std::string csv = draws.content();
  CHECK((csv.starts_with("<mean>,rate\n") && std::count(csv.begin(), csv.end(), '\n') == 10'001));
  check_mentions(page.content(), "Corner plot");
  CHECK(page.content().find("<mean>") == std::string::npos);
  check_mentions(with_prior(programs::integrate_main, {runs.path()}).out,
                 "ln Z             -4.679");
}

TEST_CASE("what --evidence refuses", "[programs]") {
  const ScratchFile nothing("<mean>,rate,log_l\n0.1,1.5,-inf\n1.5,0.2,-inf\n0.7,1.3,-Inf\n");
  const Outcome none = with_prior(programs::integrate_main, {nothing.path()});
  CHECK((none.status == 1 && none.out.empty()));
  check_mentions(none.err, "finite at only 0 of 3");
  const ScratchFile broken("<mean>,rate,log_l\n0.1,1.5,-1\n1.5,0.2,nan\n");
  check_mentions(with_prior(programs::integrate_main, {broken.path()}).err, "line 3");
  check_mentions(with_prior(programs::integrate_main, {broken.path(), "--spread"}).err,
                 "--spread does not go with --evidence");
  check_mentions(
      with_prior(programs::integrate_main, {broken.path(), "--posterior", broken.path()}).err,
      "would overwrite");
  check_mentions(run_program(programs::integrate_main, {broken.path(), "--measure", "normal(0,1)",
                                                        "--posterior", nothing.path()})
                     .err,
                 "needs --evidence");
}
