// Prints measurements of accuracy and calibration.
//
//   bquad-accuracy SUITE [FIRST_SEED [SEEDS]]

#include "suites.hpp"

int main(int count, char** arguments) try {
  const problems::Seeds seeds{count > 2 ? std::stoul(arguments[2]) : 0,
                              count > 3 ? std::stoul(arguments[3]) : 10};
  bquad::detail::require(seeds.count > 0, "at least one seed is needed");
  std::string names;
  for (const auto& group :
       {problems::quality_suites(), problems::input_suites(), problems::active_suites(),
        problems::posterior_suites(), problems::failure_suites(), problems::low_rank_suites(),
        problems::paper_suites(), problems::cheap_data_suites(), problems::output_suites()}) {
    for (const auto& [name, suite] : group) {
      if (count > 1 && name == arguments[1]) {
        suite(seeds);
        return 0;
      }
      names += " " + name;
    }
  }
  bquad::detail::fail("usage: bquad-accuracy SUITE [FIRST_SEED [SEEDS]], where SUITE is one of:",
                      names, ". benchmarks/run also has hard-tables and uq.");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
