#pragma once

#include <bquad/bquad.hpp>
#include <utility>

#include "tally.hpp"

namespace problems {

namespace bq = bquad;

struct Seeds {
  std::uint64_t first = 0;
  std::uint64_t count = 10;

  [[nodiscard]] Seeds times(std::uint64_t factor) const { return {first, count * factor}; }
};

inline Tally repeat(const std::string& name, Seeds seeds,
                    const std::function<void(Tally&, std::uint64_t)>& trial) {
  Tally tally;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    trial(tally, seed);
  }
  tally.print(name);
  return tally;
}

using Suite = std::pair<std::string, std::function<void(Seeds)>>;

std::vector<Suite> quality_suites();
std::vector<Suite> input_suites();
std::vector<Suite> cheap_data_suites();
std::vector<Suite> active_suites();
std::vector<Suite> posterior_suites();
std::vector<Suite> failure_suites();
std::vector<Suite> low_rank_suites();
std::vector<Suite> paper_suites();
std::vector<Suite> output_suites();

}  // namespace problems
