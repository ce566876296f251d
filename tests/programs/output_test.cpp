// Regions in degrees, and what the programs print and write.

#include "report/answers.hpp"
#include "support/programs.hpp"

namespace {

Outcome integrate_text(const std::string& table, std::vector<std::string> arguments) {
  const ScratchFile file(table);
  arguments.insert(arguments.begin(), file.path());
  return run_program(programs::integrate_main, arguments);
}

/// 30 - latitude / 2 about the band from 45 to 80 degrees north, which lies on the diagonal.
std::string arctic_rows(const std::string& header, bool latitude_first) {
  std::string table = header + ",t\n";
  const Matrix places = points(bq::Uniform(35, {85, 85}), 30, 1);
  for (Index i = 0; i < places.rows(); ++i) {
    table += detail::text(places(i, 0), ",", places(i, 1), ",",
                          30 - places(i, latitude_first ? 0 : 1) / 2, "\n");
  }
  return table;
}

constexpr const char* arctic_band =
    R"({"type":"Polygon","coordinates":[[[40,45],[70,45],[70,80],[40,80],[40,45]]]})";

std::string ramp_rows(const std::string& header) {
  std::string table = header + "\n";
  for (int i = 0; i <= 20; ++i) {
    table += detail::text(i / 20.0, ",", -10 * std::pow(i / 20.0 - 0.5, 2), "\n");
  }
  return table;
}

}  // namespace

TEST_CASE("a region in degrees is on the sphere, in either order", "[programs]") {
  constexpr double degree = std::numbers::pi / 180;
  const double sines = std::sin(80 * degree) - std::sin(45 * degree);
  const double mean =
      simpson([&](double t) { return (30 - t / 2) * std::cos(degree * t); }, 45, 80) * degree /
      sines;
  const double area = 30 * degree * sines * 6'371'008.8 * 6'371'008.8;
  const ScratchFile region(
      GENERATE(std::string(arctic_band), "Lat,Lon\n45,40\n45,70\n80,70\n80,40\n"));
  for (const auto& [header, latitude_first] : {std::pair{"longitude,latitude", false},
                                               {"latitude,longitude", true},
                                               {"LAT,lng", true},
                                               {"siteLat (deg),long_dd", true}}) {
    CAPTURE(header);
    const std::string table = arctic_rows(header, latitude_first);
    const auto mean_with = [&](const std::string& flag) {
      return integrate_text(table, {"--region", region.path(), "--json", flag})
          .json()["mean"]
          .get<double>();
    };
    CHECK(gap(mean_with("--spread"), mean) < 1e-6);
    CHECK(gap(mean_with("--total") / area, mean) < 1e-6);
    CHECK(gap(mean_with("--flat"), -1.25) < 1e-6);
    check_mentions(integrate_text(table, {"--region", region.path()}).out, "on the sphere");
  }
  const nlohmann::json projected =
      integrate_text(arctic_rows("northing,easting", true), {"--region", region.path(), "--json"})
          .json();
  CHECK(gap(projected["mean"].get<double>(), -1.25) < 1e-6);
  CHECK(!projected.contains("sphere"));
}

TEST_CASE("a region's map is clipped to it", "[programs]") {
  const ScratchFile region(arctic_band);
  const ScratchFile plot("");
  const ScratchFile page("");
  CHECK(integrate_text(arctic_rows("lat,lon", true),
                       {"--region", region.path(), "--plot", plot.path(), "--report", page.path()})
            .status == 0);
  check_mentions(plot.content(), "<g clip-path=");
  check_mentions(page.content(), "on the sphere");
}

TEST_CASE("a slip is named by its row and line in the file", "[programs]") {
  std::string table = "# a note\nx,y\n";
  for (int i = 1; i <= 30; ++i) {
    table +=
        detail::text(i / 30.0, ",",
                     i == 3 ? "NA" : detail::text((i == 17 ? 1000 : 1) * std::exp(i / 30.0)), "\n");
  }
  const nlohmann::json warnings =
      integrate_text(table, {"--measure", "uniform(0,1)", "--skip-missing", "--spread", "--json"})
          .json()["warnings"];
  const auto is_slip = [](const nlohmann::json& each) { return each["code"] == "slip"; };
  REQUIRE(std::count_if(warnings.begin(), warnings.end(), is_slip) == 1);
  const nlohmann::json& slip = *std::find_if(warnings.begin(), warnings.end(), is_slip);
  CHECK(slip["rows"] == nlohmann::json::array({17}));
  check_mentions(slip["message"], "row 17 (line 19): the value 1762.");
}

TEST_CASE("an output replaces only a file of its own kind", "[programs]") {
  const auto written = [](const std::string& option, const ScratchFile& file) {
    return integrate_text(ramp_rows("x,y"), {"--measure", "uniform(0,1)", option, file.path(),
                                             option == "--posterior" ? "--evidence" : "--spread"});
  };
  const std::array options{"--plot", "--report", "--posterior"};
  for (const std::string first : options) {
    for (const std::string& content : {ramp_rows("x,y"), std::string("#!/bin/sh\necho 1\n")}) {
      const ScratchFile other(content);
      check_mentions(written(first, other).err, "would overwrite");
      CHECK(other.content() == content);
    }
    const ScratchFile output("");
    CHECK(written(first, output).status == 0);
    for (const std::string second : options) {
      CHECK((written(second, output).status == 0) == (second == first));
    }
  }
}

TEST_CASE("an interval's nearer end sets its digits", "[programs]") {
  const auto shown = [](double value, double lower, double upper) {
    const programs::QuantityText text(value, {lower, upper});
    return text.value + " (" + text.interval + ")";
  };
  CHECK(shown(22'971, 20'307, 446'075) == "23000 (20300 to 446000)");
  CHECK(shown(-22'971, -446'075, -20'307) == "-23000 (-446000 to -20300)");
  CHECK(shown(1.23456, 1.2, 1.27) == "1.235 (1.200 to 1.270)");
  CHECK(shown(3.14e-9, 2e-10, 0.02) == "3.1e-09 (2e-10 to 0.0200)");
  CHECK(shown(0, 0, 0.0234) == "0.000 (0.000 to 0.023)");
}

TEST_CASE("what is printed is plain text", "[programs]") {
  const std::string name = "a\x1b[2J\x7f\xc2\x9b\xef\xbf\xbf";
  const ScratchFile page("");
  for (const std::vector<std::string>& arguments :
       {std::vector<std::string>{"--measure", "uniform(0,9)", "--report", page.path()},
        {"--measure", "uniform(0,1)", "--evidence", "--report", page.path()},
        {"--measure", "uniform(0,1)", "--target", "nothing"}}) {
    const Outcome outcome = integrate_text(ramp_rows(name + ",y" + name), arguments);
    const std::string all = outcome.out + outcome.err;
    check_mentions(all, "[2J");
    for (const char* control : {"\x1b", "\x7f", "\xc2\x9b"}) {
      CHECK(all.find(control) == std::string::npos);
    }
  }
  check_mentions(
      integrate_text("kind,y\na,1\na,2\na,4\n", {"--measure", "categorical(a:0,b:1)"}).err,
      "with 100% of the weight");
}

TEST_CASE("a user's words in a warning are not taken for the library's", "[programs]") {
  const Outcome outcome =
      integrate_text(ramp_rows("it's Fft or noise_variance,y"), {"--measure", "uniform(0,9)"});
  check_mentions(outcome.err, "'it's Fft or noise_variance'");
}
