#include "support/programs.hpp"

namespace {

using Arguments = std::vector<std::string>;

Outcome on_table(int (*program)(int, const char* const*), const std::string& content,
                 Arguments arguments) {
  const ScratchFile file(content);
  arguments.insert(arguments.begin(), file.path());
  return run_program(program, arguments);
}

Outcome integrated(const std::string& content, Arguments arguments) {
  arguments.emplace_back("--json");
  return on_table(programs::integrate_main, content, arguments);
}

/// flux = 1 + depth^2 at 21 depths from 0 to 1, whose mean is 4/3.
std::string flux_rows(const std::function<std::string(int, double, double)>& line) {
  std::string rows;
  for (int i = 0; i <= 20; ++i) {
    rows += line(i, i / 20.0, 1 + i * i / 400.0) + "\n";
  }
  return rows;
}

std::string flux_rows(const std::string& separator = ",", const std::string& twice = "") {
  return flux_rows([&](int i, double depth, double flux) {
    return detail::text(
        depth, separator,
        !twice.empty() && i % 13 == 0 ? (twice == " " ? "" : twice) : detail::text(flux));
  });
}

nlohmann::json check_four_thirds(const std::string& content,
                                 const Arguments& arguments = {"--measure", "uniform(0,1)"}) {
  CAPTURE(content);
  nlohmann::json result = integrated(content, arguments).json();
  CHECK(gap(result["mean"].get<double>(), 4.0 / 3) < 1e-7);
  CHECK((result["target"] == "flux" && result["inputs"][0] == "depth"));
  return result;
}

}  // namespace

TEST_CASE("units, comment signs and Geo-EAS headers leave the names", "[programs]") {
  for (const std::string head :
       {"depth,flux\nm,W/m2\n", "depth,flux\ncm,%\n", "Site A, June\ndepth,flux\n",
        "% depth flux\n", "// depth, flux\n", "! a note, and more\n!depth flux\n",
        "A survey\n2\ndepth\nflux\n", "\n2 1 1\ndepth\nflux\n"}) {
    check_four_thirds(head + flux_rows());
  }
  check_four_thirds("%depth flux\n" + flux_rows(" "));
  check_four_thirds("depth,flux\nfathoms,langleys\n" + flux_rows(),
                    {"--measure", "depth=uniform(0,1)"});
  const std::string geo_eas = "Title\n3\nZ\tmetres\nV variable, in ppm\nU variable, in ppm\n" +
                              flux_rows([](int, double depth, double flux) {
                                return detail::text(depth, "\t ", flux, "  1E31");
                              });
  const nlohmann::json result = integrated(geo_eas, {"--measure", "Z=uniform(0,1)", "--target", "V",
                                                     "--ignore", "U variable, in ppm"})
                                    .json();
  CHECK((result["target"] == "V variable, in ppm" && result["n"] == 21));
}

TEST_CASE("a last column of remarks is named as the cause", "[programs]") {
  const std::string table = "depth,flux,remarks\n0,1,checked\n1,2,\n";
  check_mentions(integrated(table, {"--measure", "depth=uniform(0,1)"}).err,
                 "\"remarks\" would be the target, but it holds text such as \"checked\"");
}

TEST_CASE("rows of totals are left out, and said to be", "[programs]") {
  for (const std::string last :
       {"10.5,28.175\n", "10.5,28.18\n", "Total,28.175\n", "sum,28.175\nmean,1.3417\n"}) {
    CHECK(check_four_thirds("depth,flux\n" + flux_rows() + last)["warnings"][0]["code"] ==
          "summary_row");
  }
  const std::string labelled = ",depth,flux\n" + flux_rows([](int i, double depth, double flux) {
                                 return detail::text(i, ",", depth, ",", flux);
                               });
  CHECK(check_four_thirds(labelled + "mean,0.5,1.341667\nmax,1,2\n")["n"] == 21);
  CHECK(integrated("x,y\n0,0\n1,2\n2,4\n3,6\n", {"--measure", "uniform(0,3)"}).json()["n"] == 4);
}

TEST_CASE("fill values and failed runs are refused, or left out on request", "[programs]") {
  for (const std::string fill : {"-999", "-9999.0", "1e20", "1E31"}) {
    const std::string table = "depth,flux\n" + flux_rows(",", fill);
    check_mentions(integrated(table, {"--measure", "uniform(0,1)"}).err, "give --missing ");
    CHECK(check_four_thirds(table, {"--measure", "uniform(0,1)", "--missing", fill})["skipped"] ==
          2);
    CHECK(integrated(table, {"--measure", "uniform(0,1)", "--missing", "none"}).json()["n"] == 21);
  }
  for (const std::string mark : {"NA", "nan", "failed", " ", "#DIV/0!"}) {
    const std::string table = "depth,flux\n" + flux_rows(",", mark);
    check_mentions(integrated(table, {"--measure", "uniform(0,1)"}).err, "--skip-missing");
    const nlohmann::json result =
        check_four_thirds(table, {"--measure", "uniform(0,1)", "--skip-missing"});
    CHECK((result["skipped"] == 2 && result["warnings"].back()["code"] == "failed_runs"));
  }
  const nlohmann::json two =
      integrated("x,a,b\n0,0,NA\n0.3,0.3,1\n,1,1\n0.6,0.6,2\n1,1,3\n",
                 {"--measure", "uniform(0,1)", "--target", "a", "--target", "b", "--skip-missing"})
          .json();
  CHECK((two["results"][0]["skipped"] == 1 && two["results"][1]["skipped"] == 2));
}

TEST_CASE("dates and times are inputs and bounds", "[programs]") {
  const auto dated = [](const std::string& before, const std::string& after) {
    return "depth;flux\n" + flux_rows([&](int i, double, double flux) {
             return detail::text(before, i < 9 ? "0" : "", i + 1, after, ";", flux);
           });
  };
  const Arguments march{"--measure", "depth=uniform(2024-03-01,2024-03-21)"};
  for (const auto& [before, after] : {std::pair{"2024-03-", ""},
                                      {"2024/3/", " 00:00"},
                                      {"", ".03.2024"},
                                      {"", "/03/2024"},
                                      {"3/", "/2024 12:00 AM"},
                                      {"", "-Mar-2024"},
                                      {"March ", ", 2024"},
                                      {"2024-03-", "T05:30:00.0+05:30"}}) {
    check_four_thirds(dated(before, after), march);
  }
  check_four_thirds(dated("", ":00"), {"--measure", "uniform(01:00,21:00)"});
  check_mentions(integrated(dated("2024-03-", "") + "2023-02-29;1\n", march).err,
                 "line 23, column 1 (depth): \"2023-02-29\" is an impossible date");
  check_mentions(integrated("depth,flux\n01/02/2024,1\n01/03/2024,2\n", march).err,
                 "the day or the month first");
  check_mentions(integrated(dated("2024-03-", ""), {"--measure", "uniform(0,1)"}).err,
                 "holds dates");
  const ScratchFile points("depth\n2024-03-11T12:00\n");
  check_mentions(on_table(programs::integrate_main, dated("2024-03-", ""),
                          {march[0], march[1], "--predict", points.path()})
                     .out,
                 "2024-03-11T12:00:00,1.2756");
}

TEST_CASE("suggested categories and dates read back", "[programs]") {
  const Arguments law{"--measure", "metal=categorical(mild steel:0.7,brass:0.3)",
                      "--measure", "teeth=discrete(10:1,12:2,20:1)",
                      "--measure", "day=uniform(2024-01-01,2024-12-31)"};
  const auto with = [&](Arguments more) {
    more.insert(more.end(), law.begin(), law.end());
    return more;
  };
  std::istringstream lines(run_program(programs::suggest_main, with({"--n", "020"})).out);
  std::string table;
  for (std::string line; std::getline(lines, line);) {
    table += line + (table.empty() ? ",y\n" : (line.starts_with("brass") ? ",5\n" : ",2\n"));
  }
  const nlohmann::json result = integrated(table, with({"--sensitivity"})).json();
  CHECK((gap(result["mean"].get<double>(), 2.9) < 1e-7 && result["n"] == 20));
  CHECK(gap(result["sensitivity"][0]["total"]["value"].get<double>(), 1) < 0.01);
  check_mentions(integrated(table + "tin,10,2024-02-02,1\n", law).err,
                 "the measure lacks the category \"tin\"");
  const ScratchFile report("");
  CHECK(integrated(table, with({"--report", report.path()})).status == 0);
  check_mentions(report.content(), "<td>mild steel</td>");
}

TEST_CASE("laws are given by moments, far in a tail, and with correlations", "[programs]") {
  const std::string table = "x,y\n" + flux_rows([](int, double t, double) {
                              return detail::text(5 + t, ",", (5 + t) * (5 + t));
                            });
  const auto mean_under = [&](const std::string& spec) {
    return integrated(table, {"--measure", spec}).json()["mean"].get<double>();
  };
  CHECK(gap(mean_under("truncated_normal(60,1,5,6)"), 35.7786146) < 1e-6);
  for (const std::string spec : {"x=lognormal(mean=5.5,sd=0.1)", "gumbel(sd=0.1, mean=5.5)",
                                 "beta(mean=5.5,sd=0.1,lower=5,upper=6)"}) {
    CHECK(gap(mean_under(spec), 30.26) < 1e-6);
  }
  check_mentions(integrated(table, {"--measure", "lognormal(400,200)"}).err, "mean= and sd=");
  check_mentions(integrated(table, {"--measure", "lognormal(5.5,0.3)"}).out, "mean= and sd=");

  std::string products = "a,b,y\n";
  for (const Matrix x = bq::Random(1).normals(30, 2); const auto& point : x.rowwise()) {
    products +=
        detail::text(std::setprecision(17), point[0], ",", point[1], ",", point.prod(), "\n");
  }
  const nlohmann::json result =
      integrated(products, {"--measure", "normal(0,1)", "--correlation", "a,b=0.5", "--shapley"})
          .json();
  CHECK(gap(result["mean"].get<double>(), 2 * std::sin(std::numbers::pi / 12)) < 1e-5);
  CHECK(gap(result["shapley"][1]["value"].get<double>(), 0.5) < 0.02);
  check_mentions(integrated(products, {"--measure", "normal(0,1)", "--correlation", "a,b=0.5",
                                       "--sensitivity"})
                     .err,
                 "use --shapley");
}

TEST_CASE("a region comes from GeoJSON or from vertices", "[programs]") {
  std::string table = "east,north,z\n";
  for (const Matrix x = 4 * bq::sobol_design(unit_cube(2), 32); const auto& point : x.rowwise()) {
    table += detail::text(std::setprecision(17), point[0], ",", point[1], ",", point[0], "\n");
  }
  const auto over = [&](const std::string& region, Arguments more = {}) {
    const ScratchFile file(region);
    more.insert(more.end(), {"--region", file.path(), "--total"});
    return integrated(table, more);
  };
  const std::string outer = "[[0,0],[4,0],[4,2],[0,2],[0,0]]";
  const std::string hole = "[[1,0.5,9],[2,0.5,9],[2,1.5,9],[1,1.5,9],[1,0.5,9]]";
  const ScratchFile plot("");
  for (
      const std::string& region : Arguments{
          R"({"type":"FeatureCollection","features":[{"type":"Feature","geometry":null},{"type":"Feature","properties":{"a":"\"[["},"geometry":{"type":"Polygon","coordinates":[)" +
              outer + "," + hole + "]}}]}",
          "0 0\n4 0\n4 2\n0 2\n0 0\n\n1 .5\n2 .5\n2 1.5\n1 1.5\n",
          "x,y\n0,0\n4,0\n4,2\n0,2\nNaN,NaN\n1,.5\n2,.5\n2,1.5\n1,1.5\n",
          "ring,north,east\nout,0,0\nout,0,4\nout,2,4\nout,2,0\nin,.5,1\nin,.5,2\nin,1.5,2\nin,1.5,"
          "1\n"}) {
    CAPTURE(region);
    CHECK(gap(over(region, {"--plot", plot.path()}).json()["mean"].get<double>(), 16 - 1.5) < 1e-6);
    check_mentions(plot.content(), "class='region'");
  }
  // The last vertex is the sum of the others. The height is 1 + x, and past x = 1 it is 4 - 2x.
  const Outcome pentagon = over("1 0\n0 0\n#5 5\n0 1\n1 2\n2 3\n");
  CHECK(gap(pentagon.json()["mean"].get<double>(), 5.0 / 6 + 4.0 / 3) < 1e-6);
  check_mentions(pentagon.out, "line 3");
  check_mentions(over("0 0\n4 0\n4 2\n0 2\n\n1 .5\n2 .5\n2 1.5\n").err,
                 "may or may not end a ring");
  check_mentions(
      over(R"({"type":"MultiPolygon","coordinates":[[)" + outer + "],[" + hole + "]]}").err,
      "overlap");
  check_mentions(over(R"({"type":"Point","coordinates":[0,0]})").err, "no Polygon");
  check_mentions(over(R"({"type":"Polygon"})").err, "not valid GeoJSON");
  check_mentions(over("{" + std::string(100'000, '[')).err, "deeper than the limit");
}

TEST_CASE("samples may be a chain, and may keep their weights' sum", "[programs]") {
  const ScratchFile samples("depth,w\n" + flux_rows([](int, double depth, double) {
                              return detail::text(depth, ",2\n", 1 - depth, ",2");
                            }));
  const auto over = [&](const std::string& flag) {
    return integrated("depth,flux\n" + flux_rows(),
                      {"--samples", samples.path(), "--weight", "w", flag})
        .json();
  };
  CHECK(gap(over("--total")["mean"].get<double>(), 4 * 28.175) < 1e-6);
  CHECK(over("--chain")["sd"] > 0.02);
  CHECK(run_program(programs::suggest_main, {"--samples", samples.path(), "--weight", "w"})
            .out.starts_with("depth\n"));
}

TEST_CASE("a failed point is not suggested again, whatever the targets", "[programs]") {
  std::string table = "x,a,b\n";
  std::vector<std::string> seen;
  for (int run = 0; run < 6; ++run) {
    const std::string out =
        on_table(programs::suggest_main, table,
                 {"--measure", "x=discrete(1,2,3,4,5,6)", "--target", "a", "--target", "b"})
            .out;
    CHECK(std::count(seen.begin(), seen.end(), out) == 0);
    seen.push_back(out);
    table += out.substr(2, 1) + std::array{",failed,1\n", ",,\n", ",1,2\n"}[run % 3];
  }
}

TEST_CASE("advice names flags that work", "[programs]") {
  Arguments arguments{"--n",
                      "010",
                      "--dim",
                      "1",
                      "--kernel",
                      "rbf",
                      "--lengthscale",
                      "0.3",
                      "--noise-variance",
                      "0",
                      "--method",
                      "pciq"};
  check_mentions(run_program(programs::sample_main, arguments).err, "use --method cholesky");
  arguments.back() = "cholesky";
  const Outcome drawn = run_program(programs::sample_main, arguments);
  CHECK(std::count(drawn.out.begin(), drawn.out.end(), '\n') == 11);
}
