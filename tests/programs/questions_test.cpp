#include "report/plots/axis.hpp"
#include "support/programs.hpp"
#include "text/digits.hpp"

namespace {

/// y = 3a + b, or a constant, on 40 points of the unit square.
std::string sloped_table(const std::string& header, double slope = 1) {
  const Matrix x = bq::sobol_design(unit_cube(2), 40);
  std::string csv = header + "\n";
  for (Index i = 0; i < x.rows(); ++i) {
    csv += detail::text(x(i, 0), ",", x(i, 1), ",", slope * (3 * x(i, 0) + x(i, 1)), "\n");
  }
  return csv;
}

Outcome asking(const ScratchFile& file, std::vector<std::string> flags,
               const std::string& measure = "uniform(0,1)") {
  flags.insert(flags.end(), {file.path(), "--measure", measure});
  return run_program(programs::integrate_main, flags);
}

void check_refused(const Outcome& outcome, const std::string& part) {
  CHECK((outcome.status != 0 && outcome.out.empty()));
  check_mentions(outcome.err, part);
}

}  // namespace

TEST_CASE("the questions' answers are in the JSON and in the text", "[programs]") {
  const ScratchFile file(sloped_table("a,b,y"));
  std::vector<std::string> flags{"--spread", "--quantile", "0.5", "--quantile",   "0.25", "--above",
                                 "3",        "--below",    "-1",  "--sensitivity"};
  const Outcome text = asking(file, flags);
  check_mentions(text.out, "25% quantile     1.2");
  check_mentions(text.out, "P(above 3)       0.166");
  check_mentions(text.out, "a                0.9000 (0.9000 to 0.9000)");
  check_mentions(text.err, "beyond_rows");

  flags.emplace_back("--json");
  const nlohmann::json json = asking(file, flags).json();
  const auto check = [](const nlohmann::json& answer, double truth) {
    CHECK(gap(answer["value"].get<double>(), truth) < 1e-3);
    CHECK((answer["lower"] <= answer["value"] && answer["value"] <= answer["upper"]));
  };
  check(json["spread"], std::sqrt(10.0 / 12));
  check(json["quantiles"][1], 1.25);
  check(json["probabilities"][0], 1.0 / 6);
  check(json["sensitivity"][1]["first"], 0.1);
  check(json["sensitivity"][0]["total"], 0.9);
  CHECK((json["quantiles"][0]["probability"] == 0.5 && json["sensitivity"][1]["input"] == "b"));
  CHECK(
      (json["probabilities"][1]["side"] == "below" && json["probabilities"][1]["threshold"] == -1));
  CHECK(json["warnings"][0]["code"] == "beyond_rows");
}

TEST_CASE("points to predict at are matched by name", "[programs]") {
  const ScratchFile file(sloped_table("a,b,y"));
  const ScratchFile points("site;B;a\r\nnorth;0,5;0,25\r\n\r\nsouth;1;0\r\n");
  const nlohmann::json predictions =
      asking(file, {"--predict", points.path(), "--json"}).json()["predictions"];
  REQUIRE(predictions.size() == 2);
  CHECK(gap(predictions[0]["mean"].get<double>(), 1.25) < 1e-10);
  CHECK(predictions[1]["sd"] < 1e-8);
  const Outcome table = asking(file, {"--predict", points.path()});
  CHECK(table.out.starts_with("a,b,mean,sd,lower,upper\n0.25,0.5,1.2"));
  check_mentions(table.err, "Integral of y");

  const std::vector<std::string> two{"--predict", points.path(), "--target", "y", "--target", "b"};
  CHECK(asking(file, two).out.starts_with("a,y_mean,y_sd,y_lower,y_upper,b_mean,"));
  std::vector<std::string> as_json = two;
  as_json.emplace_back("--json");
  CHECK(asking(file, as_json).json()["results"][1]["predictions"].size() == 2);
  CHECK(asking(file, {"--predict", ScratchFile("a,b\n").path(), "--json"})
            .json()["predictions"]
            .empty());
  CHECK(asking(file, {"--predict", ScratchFile("0 1\n").path(), "--json"})
            .json()["predictions"]
            .size() == 1);
}

TEST_CASE("the answers include scatter, and keep within --bounds", "[programs]") {
  // The input gives a variance of 1/12, and chance 1/3.
  const Matrix uniforms = bq::Random(1).uniforms(150, 2);
  std::string csv = "a,y\n";
  for (Index i = 0; i < uniforms.rows(); ++i) {
    csv += detail::text(uniforms(i, 0), ",", uniforms(i, 0) + 2 * uniforms(i, 1), "\n");
  }
  const ScratchFile file(csv);
  const ScratchFile far("a\n9\n");
  const nlohmann::json json = asking(file, {"--spread", "--sensitivity", "--below", "0", "--bounds",
                                            "0:", "--predict", far.path(), "--json"})
                                  .json();
  CHECK(gap(json["spread"]["value"].get<double>(), std::sqrt(5.0 / 12)) < 0.06);
  CHECK(gap(json["unexplained"]["value"].get<double>(), 0.8) < 0.12);
  CHECK((json["probabilities"][0]["upper"] == 0 && json["predictions"][0]["lower"] >= 0));
  CHECK(json["warnings"].back()["code"] == "beyond_rows");
  const nlohmann::json beneath = asking(file, {"--spread", "--without-noise", "--json"}).json();
  CHECK(gap(beneath["spread"]["value"].get<double>(), std::sqrt(1.0 / 12)) < 0.12);

  check_refused(asking(ScratchFile("a,y\n0,1\n0.5,-2\n1,1\n"), {"--bounds", "-1:1"}),
                "row 2 (line 3): the value -2 is outside --bounds");
  for (const char* bounds : {"1:0", "1", "a:b", "nan:"}) {
    check_refused(asking(file, {"--bounds", bounds}), "must be LOW:HIGH");
  }
}

TEST_CASE("a question that cannot be answered is refused by name", "[programs]") {
  const ScratchFile file(sloped_table("a,b,y"));
  check_refused(asking(file, {"--quantile", "95"}), "--quantile is 95");
  check_refused(asking(file, {"--above", "nan"}), "--above is \"nan\"");
  check_refused(asking(file, {"--spread"}, "lebesgue(0,2)"),
                "--spread needs a probability measure");
  check_refused(run_program(programs::integrate_main,
                            {file.path(), "--samples", file.path(), "--sensitivity"}),
                "needs independent inputs");
  check_refused(asking(file, {"--predict", ScratchFile("a,c\n1,2\n").path()}), "no column \"b\"");
  check_refused(asking(file, {"--predict", ScratchFile("a,b\n1,2\n3,x\n").path()}), "line 3");
  check_refused(asking(file, {"--report", file.path()}), "--report would overwrite");
  const ScratchFile output("");
  check_refused(asking(file, {"--report", output.path(), "--plot", output.path()}),
                "the same file");
}

TEST_CASE("a report has every part, and a name in it stays text", "[programs]") {
  const ScratchFile report("");
  const auto page = [&](double slope, const std::string& measure) {
    const ScratchFile file(sloped_table("<script>a,b'c,</title><img src=x>", slope));
    CHECK(asking(file, {"--report", report.path()}, measure).status == 0);
    const std::string html = report.content();
    for (const char* absent : {"<script", "<img", "http:", "nan<", "nan,", "inf,"}) {
      CAPTURE(absent);
      CHECK(html.find(absent) == std::string::npos);
    }
    return html;
  };
  const std::string full = page(1, "uniform(0,1)");
  for (const char* part :
       {"&#60;script&#62;a", "The spread", "Distribution, with", "Sobol indices", "Main effect",
        "Leave-one-out", "polynomial with", "--measure &#39;uniform(0,1)&#39;"}) {
    check_mentions(full, part);
  }
  check_mentions(page(0, "uniform(0,1)"), "Warning: ");
  CHECK(page(1, "lebesgue(0,2)").find("The spread") == std::string::npos);
}

TEST_CASE("a value has the digits that its error supports", "[programs]") {
  using programs::supported_text;
  CHECK(supported_text(527.5512, 5.31) == "527.6");
  CHECK(supported_text(2, 0.0996) == "2.00");
  CHECK(supported_text(123456, 2100) == "123500");
  CHECK(supported_text(-0.004, 3) == "0.0");
  CHECK(supported_text(1.23456e-12, 2e-15) == "1.2346e-12");
  CHECK(supported_text(1.0 / 3, 1e-40) == "0.333333333333333");
  CHECK(supported_text(7, 0) == "7");
  CHECK(programs::error_text(0.0996) == "0.10");
}

TEST_CASE("ticks are few, round and short, and need no multiplier", "[programs]") {
  bq::Random random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const double span = std::pow(10, 60 * random.uniform() - 30);
    const double lower = span * random.normal() * std::pow(10, 12 * random.uniform() - 1);
    const programs::Ticks ticks({"x", lower, lower + span});
    CAPTURE(lower, span, ticks.rule);
    REQUIRE((ticks.marks.size() >= 2 && ticks.marks.size() <= 7));
    REQUIRE(ticks.marks[0].second != ticks.marks[1].second);
    for (const auto& [value, label] : ticks.marks) {
      REQUIRE(label.size() <= 9);
      const std::size_t sign = ticks.rule.rfind(' ');
      const double offset =
          ticks.rule.empty() ? 0 : std::copysign(std::stod(ticks.rule.substr(sign)), lower);
      REQUIRE(std::abs(std::stod(label) + offset - value) < 0.01 * span);
    }
  }
  const programs::Ticks narrow({"x", 3 - 2.2e-12, 3 + 2.2e-12});
  CHECK((narrow.rule == "value = tick + 3" && narrow.marks.front().second == "-2e-12"));
  CHECK(programs::Ticks({"x", 1.8e-8, 2.2e-8}).marks[1].second.ends_with("e-8"));
  CHECK(programs::Ticks({"x", 0, 7e5}).marks[1].second == "200000");
}
