#include "inputs/specs.hpp"
#include "support/programs.hpp"
#include "table/table.hpp"

namespace {

std::string csv_of(const std::string& header, const Matrix& rows) {
  std::string text = header;
  for (Index i = 0; i < rows.size(); ++i) {
    text += (i % rows.cols() == 0 ? "\n" : ",") +
            programs::exact_text(rows(i / rows.cols(), i % rows.cols()));
  }
  return text + "\n";
}

/// a + b on the unit square, whose average is 1.
Matrix plane(Index size) {
  Matrix rows(size, 3);
  rows.leftCols(2) = points(unit_cube(2), size, 1);
  rows.col(2) = rows.col(0) + rows.col(1);
  return rows;
}

Outcome integrate_file(const ScratchFile& file, std::vector<std::string> more) {
  more.insert(more.begin(), {"--measure", "uniform(0,1)", file.path(), "--json"});
  return run_program(programs::integrate_main, more);
}

void check_refusal(const Outcome& outcome, const std::string& part) {
  CHECK(outcome.status != 0);
  CHECK(outcome.out.empty());
  check_mentions(outcome.err, part);
}

}  // namespace

TEST_CASE("the terrain survey's interval holds the true mean", "[programs]") {
  const ScratchFile plot("");
  const Outcome outcome = run_program(
      programs::integrate_main,
      {BQUAD_SOURCE_DIR "/examples/data/terrain.csv", "--measure",
       "Longitude=uniform(-84.41375,-84.0779167)", "--measure", "uniform(36.44625, 36.7329167)",
       "--true-value", "531.031", "--plot", plot.path()});
  check_mentions(outcome.out, "531.031 (inside the interval)");
  check_mentions(plot.content(), "</svg>");
  CHECK(outcome.err.empty());
}

TEST_CASE("every documented option integrates a plane", "[programs]") {
  const ScratchFile file(csv_of("a,b,y", plane(48)));
  std::vector<std::vector<std::string>> options{
      {},
      {"--lengthscale", "a=2", "--lengthscale", "3"},
      {"--noise-variance", "1e-6"},
      {"--seed", "5"},
      {"--memory-budget", "64"},
      {"--target", "Y", "--inputs", "b,1"},
      {"--method", "fft", "--kernel", "matern52", "--tolerance", "1e-8"},
      {"--method", "ssbq", "--frequencies", "15", "--learn-frequencies"},
      {"--method", "nystrom", "--rank", "10"},
      {"--kernel", "periodic", "--period", "4"}};
  for (const std::string method : {"analytic", "separable", "fft", "fft-pchip", "mc", "qmc", "ssbq",
                                   "nystrom", "equispaced"}) {
    options.push_back({"--method", method});
  }
  for (const std::string& kernel : bq::NamedKernel::names()) {
    options.push_back({"--kernel", kernel});
  }
  for (const auto& option : options) {
    CAPTURE(option);
    const nlohmann::json result = integrate_file(file, option).json();
    CHECK(gap(result["mean"].get<double>(), 1) < std::min(3 * result["sd"].get<double>(), 0.01));
    CHECK(result["lower"] < result["upper"]);
    CHECK(result["n"] == 48);
  }
  CHECK(integrate_file(file, {"--measure", "y=uniform(0,1)"}).json()["target"] == "b");
  CHECK(
      gap(integrate_file(file, {"--lengthscale", "b=0.7"}).json()["lengthscales"][1].get<double>(),
          0.7) < 1e-12);
}

TEST_CASE("every measure specification gives its mean", "[programs]") {
  const std::map<std::string, double> means{{"uniform(1,3)", 2},
                                            {"lebesgue(1,3)", 4},
                                            {"Normal( 2, 0.1 )", 2},
                                            {"lognormal(0,0.2)", std::exp(0.02)},
                                            {"beta(2,6)", 0.25},
                                            {"beta(2,2,1,3)", 2},
                                            {"gamma(9,0.2)", 1.8},
                                            {"exponential(4)", 0.25},
                                            {"weibull(2,1)", std::tgamma(1.5)},
                                            {"triangular(0,1,5)", 2},
                                            {"truncated-normal(2,1,1,3)", 2},
                                            {"student_t(30,2,0.1)", 2}};
  const ScratchFile line(csv_of("x,y", Vector::LinSpaced(30, 0, 6).replicate(1, 2)));
  for (const auto& [spec, mean] : means) {
    CAPTURE(spec);
    CHECK(gap(run_program(programs::integrate_main, {line.path(), "--json", "--measure", spec})
                  .json()["mean"]
                  .get<double>(),
              mean) < 1e-9);
  }
  const ScratchFile chain("w,X\n1,1\n3,5\n");
  CHECK(gap(run_program(programs::integrate_main,
                        {line.path(), "--json", "--samples", chain.path(), "--weight", "w"})
                .json()["mean"]
                .get<double>(),
            4) < 1e-9);
}

TEST_CASE("several targets, with names that stay text", "[programs]") {
  const Matrix rows = plane(32);
  Matrix wide(32, 3);
  wide << rows.col(0), 2 * rows.col(0), rows.col(0).cwiseAbs2();
  const ScratchFile file(csv_of("<script>&\xE9,\"say \"\"hi\"\"\",=cmd", wide));
  const ScratchFile plot("");
  const nlohmann::json results =
      integrate_file(file, {"--target", "2", "--target", "=cmd", "--plot", plot.path()})
          .json()["results"];
  CHECK(results[0]["target"] == "say \"hi\"");
  CHECK(gap(results[1]["mean"].get<double>(), 1.0 / 3) < 1e-9);
  check_mentions(plot.content(), "&#60;script&#62;&#38;\xEF\xBF\xBD");
  check_mentions(run_program(programs::sample_main, {"--points", file.path(), "--kernel", "rbf",
                                                     "--lengthscale", "1", "--noise-variance", "1"})
                     .out,
                 ",'=cmd,y\n");
}

TEST_CASE("bquad-integrate names the cause of a refusal", "[programs]") {
  const ScratchFile file(csv_of("a,b,y", plane(8)));
  check_refusal(integrate_file(file, {"--target", "z"}),
                "no column \"z\"; its columns are a, b, y");
  check_refusal(integrate_file(file, {"--measure", "a=uniform(1,0)"}),
                "lower must be less than upper");
  check_refusal(integrate_file(file, {"--measure", "a=cauchy(0,1)"}), "choose from uniform(a,b)");
  check_refusal(integrate_file(file, {"--measure", "a=normal(0)"}), "must be normal(mean,sd)");
  check_refusal(integrate_file(file, {"--measure", "y=normal(0,1)", "--target", "y"}),
                "not an input");
  check_refusal(integrate_file(file, {"--measure", "normal(0,1)"}), "twice without a column");
  check_refusal(integrate_file(file, {"--lengthscale", "-1"}), "--lengthscale is -1");
  check_refusal(integrate_file(file, {"--kernel", "cubic"}), "--kernel");
  check_refusal(integrate_file(file, {"--method", "analytic", "--kernel", "matern32"}),
                "no closed form");
  check_refusal(integrate_file(ScratchFile(csv_of("a,b,y", plane(400))), {"--memory-budget", "1"}),
                "the memory budget is 1 MiB");
  check_refusal(integrate_file(file, {"--learn-frequencies"}), "needs --method ssbq");
  check_refusal(integrate_file(file, {"--plot", file.path()}), "would overwrite");
  check_refusal(integrate_file(file, {"--plot", "/no/such/folder/plot.svg"}), "cannot write");
  check_refusal(run_program(programs::integrate_main, {file.path(), "--measure", "a=uniform(0,1)"}),
                "\"b\" has no --measure");
  check_refusal(integrate_file(ScratchFile(""), {}), "is empty");
  check_refusal(integrate_file(ScratchFile("x,y\n"), {}), "has no rows");
  const ScratchFile indexed("run,label,x,y\n1,a,0.1,2\n2,b,0.9,3\n3,c,0.5,2.5\n");
  check_refusal(integrate_file(indexed, {}), "give --ignore");
  check_refusal(integrate_file(indexed, {"--ignore", "label"}), "\"run\" looks like a row index");
  CHECK(gap(integrate_file(indexed, {"--ignore", "label,run"}).json()["mean"].get<double>(), 2.5) <
        1e-7);
  check_mentions(run_program(programs::integrate_main, {"--help"}).out, "student_t(");
}

TEST_CASE("a draw can be integrated", "[programs]") {
  for (const std::string method : {"auto", "cholesky", "rff", "ciq", "pciq", "nufft"}) {
    const Outcome drawn = run_program(
        programs::sample_main, {"--n", "100", "--dim", "2", "--kernel", "rbf", "--lengthscale",
                                "x1=0.5", "--lengthscale", "1", "--noise-variance", "1e-4",
                                "--method", method, "--total-variation", "0.05", "--seed", "1"});
    check_mentions(drawn.err, "total variation at most");
    CHECK(drawn.out.starts_with("x1,x2,y\n"));
    CHECK(gap(integrate_file(ScratchFile(drawn.out), {"--kernel", "rbf"})
                  .json()["noise_variance"]
                  .get<double>(),
              1e-4) < 6e-5);
  }
  const std::vector<std::string> base{
      "--n", "5", "--dim", "1", "--kernel", "matern32", "--lengthscale", "1", "--noise-variance"};
  const auto sample = [&](std::vector<std::string> more) {
    return more.insert(more.begin(), base.begin(), base.end()),
           run_program(programs::sample_main, more);
  };
  CHECK(sample({"0", "--draws", "2", "--method", "rff", "--features", "64"})
            .out.starts_with("x1,y1,y2\n"));
  check_refusal(sample({"0", "--method", "ciq"}), "give more --noise-variance");
  check_refusal(sample({"1", "--draws", "100000", "--memory-budget", "1"}),
                "the memory budget is 1 MiB");
}

TEST_CASE("bquad-suggest works from the user's CSV alone", "[programs]") {
  std::string runs = "load,gap,stress\n";
  for (int round = 0; round < 3; ++round) {
    const ScratchFile file(runs);
    std::vector<std::string> arguments{"--measure", "load=normal(1,0.2)",
                                       "--measure", "gap=uniform(0,1)",
                                       "--count",   round == 0 ? "16" : "6"};
    arguments.insert(arguments.end(), round == 0 ? 0 : 1, file.path());
    const ScratchFile suggested(run_program(programs::suggest_main, arguments).out);
    const Matrix x = programs::Table(suggested.path()).read_all({0, 1});
    Matrix rows(x.rows(), 3);
    rows << x, x.col(0).cwiseAbs2() + x.col(1);
    runs += csv_of("", rows);
  }
  const nlohmann::json result =
      integrate_file(ScratchFile(runs), {"--measure", "load=normal(1,0.2)"}).json();
  CHECK(result["n"] == 28);
  CHECK(gap(result["mean"].get<double>(), 1.54) < 1e-9);
  const std::string first =
      run_program(programs::suggest_main, {"--measure", "uniform(0,1)", "--dim", "1"}).out;
  const ScratchFile running("x1,y\n" + first.substr(3, first.size() - 4) + ",\n");
  CHECK(run_program(programs::suggest_main, {running.path(), "--measure", "uniform(0,1)"}).out !=
        first);
}

TEST_CASE("a user's text in a message is cut short and made safe", "[programs]") {
  const ScratchFile file(csv_of("a,b,y", plane(8)));
  check_refusal(integrate_file(file, {"--target", "\033" + std::string(99, 'x')}),
                "\"?" + std::string(59, 'x') + "...\"");
}

TEST_CASE("a lattice from bquad-suggest is recognised by bquad-integrate", "[programs]") {
  const std::vector<std::string> law{"--measure", "a=uniform(0,2)", "--measure", "b=normal(1,3)"};
  const auto with_law = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), law.begin(), law.end());
    return arguments;
  };
  std::istringstream design(
      run_program(programs::suggest_main, with_law({"--lattice", "--count", "8192"})).out);
  std::string table;
  for (std::string line; std::getline(design, line);) {
    table += line + "," + (table.empty() ? "y" : detail::text(std::exp(std::stod(line)))) + "\n";
  }
  const ScratchFile runs(table);
  const nlohmann::json json =
      run_program(programs::integrate_main, with_law({runs.path(), "--json"})).json();
  CHECK(json["method"] == "lattice");
  CHECK(gap(json["mean"], std::expm1(2) / 2) < 1e-7);
  CHECK(run_program(programs::suggest_main, with_law({runs.path(), "--lattice"})).status != 0);
}
