#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/save.hpp>
#include <bquad/storage/measures.hpp>
#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#include "support/fits.hpp"

namespace {

std::string saved_text(const bq::Surrogate& fitted) {
  std::ostringstream text;
  bq::save(fitted, text);
  return text.str();
}

bq::Surrogate loaded_from(const std::string& text, const bq::LoadOptions& options = {}) {
  std::istringstream stream(text);
  return bq::load(stream, options);
}

/// With the value at a JSON pointer replaced.
std::string edited(const bq::Surrogate& fitted, const std::string& pointer,
                   const nlohmann::json& value) {
  nlohmann::json json = nlohmann::json::parse(saved_text(fitted));
  json.at(nlohmann::json::json_pointer(pointer)) = value;
  return json.dump(2);
}

void check_same_integral(const bq::Estimate& a, const bq::Estimate& b) {
  CHECK(gap(a.mean, b.mean) < 1e-9);
  CHECK(gap(a.interval().upper, b.interval().upper) < 1e-9);
  CHECK(a.warnings == b.warnings);
}

void check_same_predictions(const bq::Surrogate& a, const bq::Surrogate& b) {
  check_same_integral(a.integral(), b.integral());
  Matrix x = a.x().topRows(4);
  x.col(0) *= 0.99;
  const bq::Prediction expected = a.predict(x);
  const bq::Prediction found = b.predict(x);
  CHECK(gap(found.mean, expected.mean) < 1e-9);
  CHECK(gap(found.upper, expected.upper) < 1e-9);
}

}  // namespace

TEST_CASE("a loaded fit gives the same answers", "[ensemble]") {
  const fits::Kind kind = GENERATE(from_range(fits::kinds()));
  CAPTURE(kind.name);
  const bq::Surrogate& fitted = fits::made(kind);
  const std::string text = saved_text(fitted);
  const bq::Surrogate again = loaded_from(text);
  check_same_predictions(fitted, again);
  CHECK(again.members().front().name == fitted.members().front().name);
  CHECK(again.levels().size() == fitted.levels().size());
  const bq::Samples other(bq::sobol_design(fitted.measure(), 16, 5));
  check_same_integral(again.integral(other), fitted.integral(other));
  if (fitted.y().size() < 1000) {
    CHECK(gap(again.quantile(0.9).interval().upper, fitted.quantile(0.9).interval().upper) < 1e-9);
  }
  if (fitted.y().size() < 70 && fitted.measure().factors() && kind.name != "constant") {
    CHECK(gap(again.sensitivity().total[0].interval().upper,
              fitted.sensitivity().total[0].interval().upper) < 1e-9);
  }
  CHECK_FALSE(warns(loaded_from(saved_text(again)).integral(), "refitted"));
}

TEST_CASE("every built-in measure is saved", "[ensemble]") {
  const bq::Region triangle{Matrix{{0, 0}, {2, 0}, {0, 1}}};
  const bq::Gaussian normal({0, 1}, {{1, 0.5}, {0.5, 2}});
  const std::vector measures{
      bq::RunTimeMeasure(bq::Lebesgue({0, 1}, {2, 4})),
      bq::RunTimeMeasure(normal),
      bq::RunTimeMeasure(triangle),
      bq::RunTimeMeasure(bq::Joint(triangle, bq::Lebesgue(0, 3), {2, 0})),
      bq::RunTimeMeasure(bq::Mixture({normal, bq::Gaussian({3, 0}, 1)}, {1, 2})),
      bq::RunTimeMeasure(bq::Mixture({unit_cube(2), bq::Uniform({1, 0}, {2, 1})})),
      bq::RunTimeMeasure(
          bq::Samples(bq::Random(1).normals(64, 2), bq::Random(2).uniforms(64), {.chain = true})),
      bq::RunTimeMeasure(bq::Independent{
          marginal::truncated_normal(0, 1, -1, detail::infinity), marginal::beta(2, 3, 1, 4),
          marginal::gamma(2, 3), marginal::exponential(2), marginal::weibull(2, 3),
          marginal::triangular(0, 1, 3), marginal::student_t(5, 1, 2), marginal::gumbel(1, 2),
          marginal::discrete({1, 4, 2}, {1, 2, 3})})};
  const bq::RunTimeMeasure measure = measures.at(GENERATE(range(0, 8)));
  const bq::Surrogate fitted = fits::of([](const Vector& p) { return p.sum(); }, measure, 32);
  const bq::Surrogate again = loaded_from(saved_text(fitted));
  CHECK(again.measure().mass() == measure.mass());
  CHECK(gap(bq::sobol_design(again.measure(), 32, 3), bq::sobol_design(measure, 32, 3)) < 1e-12);
  check_same_integral(again.integral(again.measure()), fitted.integral(measure));
}

TEST_CASE("every built-in kernel is saved", "[ensemble]") {
  std::vector<bq::NamedKernel> kernels{
      bq::run_time_kernel(bq::Rbf(0.5) * bq::Periodic(1, {.period = 0.7}) + bq::Constant(2), 2),
      bq::run_time_kernel(bq::SpectralMixture{{1, 0.5, {1, 2}}, {1, 0.3, {2, 0}}, {1, 1, {0, 0}}},
                          2),
      bq::run_time_kernel(bq::Cosines(bq::Random(1).normals(5, 2)), 2),
      bq::run_time_kernel(bq::RationalQuadratic(0.5, {.alpha = 3}), 2)};
  for (const std::string& name : bq::NamedKernel::names()) {
    kernels.emplace_back(name, 0.8, bq::NamedKernelOptions{.period = 1.7});
  }
  const Matrix x = bq::Random(1).uniforms(6, 2);
  for (const bq::NamedKernel& kernel : kernels) {
    CAPTURE(kernel.name());
    const bq::NamedKernel again(detail::load_kernel(detail::kernel_record(kernel.erased(2)), 2));
    CHECK(gap(gram_of(again, x), gram_of(kernel, x)) < 1e-14);
  }
}

TEST_CASE("a user's own law is given again, and is known", "[ensemble]") {
  const auto density = [](double power) {
    return bq::Density([=](const Vector& p) { return std::pow(p[0], power); }, {0, 0}, {1, 1});
  };
  const auto own = [](double width) {
    return bq::Independent{
        marginal::uniform(0, 1),
        marginal::custom({[=](double v) { return v >= 0 && v <= width ? 1 / width : 0; },
                          [=](double v) { return std::clamp(v / width, 0.0, 1.0); },
                          [=](double p) { return p * width; }})};
  };
  const bool by_density = GENERATE(false, true);
  const auto measure = [&](double parameter) {
    return by_density ? bq::RunTimeMeasure(density(parameter)) : bq::RunTimeMeasure(own(parameter));
  };
  const Matrix x = bq::sobol_design(unit_cube(2), 20);
  const bq::Surrogate fitted = bq::fit(x, values(fits::wavy, x), measure(1));
  const std::string text = saved_text(fitted);
  const bq::Surrogate again = loaded_from(text, {.measure = measure(1)});
  CHECK(gap(again.leave_one_out().mean, fitted.leave_one_out().mean) < 1e-9);
  check_same_integral(again.integral(unit_cube(2)), fitted.integral(unit_cube(2)));
  CHECK_ERROR("give that measure", loaded_from(text));
  CHECK_ERROR("another measure", loaded_from(text, {.measure = measure(1.01)}));
}

TEST_CASE("a file that cannot be loaded says why", "[ensemble]") {
  const bq::Surrogate& fitted = fits::called("kernel");
  const std::string text = saved_text(fitted);
  for (const std::size_t length :
       {std::size_t{1}, std::size_t{9}, text.size() / 2, text.size() - 2}) {
    CHECK_ERROR("cut short", loaded_from(text.substr(0, length)));
  }
  CHECK_ERROR("empty", loaded_from(""));
  CHECK_ERROR("another kind", loaded_from("x,y\n1,2\n"));
  CHECK_ERROR("another kind", loaded_from(R"({"type": "Polygon"})"));
  CHECK_ERROR("damaged", loaded_from(text.substr(0, 100) + "\x01" + text.substr(100)));
  CHECK_ERROR("so deeply",
              loaded_from("{\"a\":" + std::string(100'000, '[') + std::string(100'000, ']') + "}"));
  CHECK_ERROR("later release", loaded_from(edited(fitted, "/version", 2)));
  CHECK_ERROR("\"x\" has 2 rows in a column, but the other sizes imply 60",
              loaded_from(edited(fitted, "/fit/tables/0/x/1", {1, 2})));
  CHECK_ERROR("\"subset\" has 99",
              loaded_from(edited(fitted, "/fit/members/ensembles/0/answers/0/member/subset", 99)));
  CHECK_ERROR("shares of 1", loaded_from(edited(fitted, "/fit/members/ensembles/0/dissent/0", -1)));
  CHECK_THROWS_AS(loaded_from(text, {.memory_budget = 1000}), bq::OverBudget);
}

TEST_CASE("any field of the wrong type is refused", "[ensemble]") {
  const bq::Surrogate& fitted =
      fits::called(GENERATE("copula", "log spacing", "gradients", "levels", "sparse spectrum"));
  const detail::Record whole = detail::surrogate_record(fitted);
  // Calls `use` with each copy of the record in which one field is spoilt.
  using Use = std::function<void(const detail::Record&)>;
  std::set<std::string> tried;
  const std::function<void(const detail::Record&, const std::string&, const Use&)> spoil =
      [&](const detail::Record& record, const std::string& path, const Use& use) {
        if (record.kind() == detail::Record::Kind::list) {
          std::vector<detail::Record> items = record.items();
          for (std::size_t i = 0; i < items.size(); items[i] = record.items()[i], ++i) {
            spoil(record.items()[i], path, [&](const detail::Record& item) {
              items[i] = item;
              use(detail::Record::list(items));
            });
          }
        }
        for (std::size_t i = 0;
             record.kind() == detail::Record::Kind::fields && i < record.fields().size(); ++i) {
          std::vector<detail::Record::Field> fields = record.fields();
          const std::string place = path + "/" + fields[i].name;
          const Use replace = [&](const detail::Record& value) {
            fields[i].value = value;
            use(detail::Record::of_fields(fields));
          };
          if (tried.insert(place).second) {
            CAPTURE(place);
            replace(detail::Record{{"spoilt", 1}});
          }
          spoil(record.fields()[i].value, place, replace);
        }
      };
  int refused = 0;
  spoil(whole, "", [&](const detail::Record& record) {
    try {
      detail::load_stored_model(record, detail::load_measure(record["measure"], nullptr),
                                bq::default_memory_budget);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  });
  CHECK(refused > 0.9 * static_cast<double>(tried.size()));  // a few are not the model's
}

TEST_CASE("a fit with other members, or that was changed, is fitted again", "[ensemble]") {
  const bq::Surrogate& fitted = fits::called(GENERATE("kernel", "gradients", "levels"));
  for (const std::string& text :
       {edited(fitted, "/fit/members", {{"version", 2}}),
        edited(fitted, "/fit/members/ensembles/0/answers/0/member/prior/family", "later"),
        edited(fitted, "/fit/members/integral/mean", 1e3)}) {
    const bq::Estimate again = loaded_from(text).integral();
    CHECK(warns(again, "refitted"));
    CHECK(gap(again.mean, fitted.integral().mean) < 1e-9);
  }
  // The order of fields and the spaces between them change nothing.
  CHECK_FALSE(warns(loaded_from(edited(fitted, "/notes", "other")).integral(), "refitted"));
}

TEST_CASE("files in version 1 of the format open", "[ensemble]") {
  const std::string name = GENERATE("kernel", "polynomial", "gradients", "nystrom", "levels");
  CAPTURE(name);
  const bq::Surrogate fitted = bq::load(BQUAD_SOURCE_DIR "/tests/data/fits/" + name + ".bquad");
  const bool is_polynomial = name == "polynomial";
  CHECK(gap(fitted.integral().mean, is_polynomial ? 2.0 / 3 : (1 - std::cos(3)) / 3 + 0.5) < 0.02);
  CHECK(gap(fitted.predict(row({0.8, 1})).mean[0],
            1 + (is_polynomial ? std::log(0.8) : std::sin(2.4))) < 0.1);
}

TEST_CASE("a file is written whole or not at all", "[ensemble]") {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::temp_directory_path() / detail::text("bquad-save-", std::random_device()());
  fs::create_directory(folder);
  const fs::path path = folder / "fit.bquad";
  const bq::Surrogate fitted = fits::called("kernel").without_noise();
  bq::save(fitted, path,
           {.notes = "T \xc2\xb0"
                     "C\n\"</>"});
  CHECK_ERROR("disk is full", detail::write_whole(path, [](std::ostream& stream) {
                stream << "half";
                detail::fail("the disk is full");
              }));
  CHECK(std::distance(fs::directory_iterator(folder), fs::directory_iterator()) == 1);
  CHECK(bq::saved_notes(path) ==
        "T \xc2\xb0"
        "C\n\"</>");
  CHECK(bq::load(path, unit_cube(2)).is_without_noise());
  CHECK_ERROR("No such file", bq::save(fitted, folder / "missing" / "fit.bquad"));
  CHECK_ERROR("not a plain file", bq::save(fitted, folder));
  CHECK_ERROR("none.bquad", bq::load(folder / "none.bquad"));
  fs::remove_all(folder);
}
