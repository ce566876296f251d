#include <random>

#include "fuzz/target.hpp"
#include "support/testing.hpp"

namespace {

/// One of the target's seeds, with a few changes of the kinds that libFuzzer makes.
std::string mutated_seed(const fuzz::Target& target, unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t count) { return random() % count; };
  const auto any_seed = [&] { return target.seeds[below(target.seeds.size())]; };
  std::string input = any_seed();
  for (std::size_t changes = 1 + below(4); changes > 0; --changes) {
    const std::size_t at = below(input.size() + 1);
    const std::size_t length = 1 + below(std::size_t{1} << below(7));
    switch (below(target.words.empty() ? 5 : 7)) {
      case 0:
        input.erase(at, length);
        break;
      case 1:
        input.replace(at, 1, 1, static_cast<char>(random()));
        break;
      case 2:
        input.insert(at, 1, static_cast<char>('0' + below(10)));
        break;
      case 3: {
        const std::string other = any_seed();
        input.insert(at, other.substr(below(other.size() + 1), length));
        break;
      }
      case 4:
        for (std::size_t copies = std::size_t{1} << below(9); copies > 0; --copies) {
          input.insert(at, input.substr(at, length));
        }
        break;
      default:
        const std::size_t replaced = below(2);
        input.replace(at, replaced, target.words[below(target.words.size())]);
    }
  }
  return input.substr(0, fuzz::longest_input);
}

}  // namespace

TEST_CASE("each parser keeps its invariant on mutated inputs", "[fuzz]") {
  constexpr int mutations = 3000;
  const fuzz::Target* target = GENERATE(from_range(fuzz::targets()));
  CAPTURE(target->name);
  for (const std::string& seed : target->seeds) {
    CAPTURE(seed);
    CHECK(target->check(seed));
  }
  int accepted = 0;
  for (int i = 0; i < mutations; ++i) {
    const std::string input = mutated_seed(*target, i);
    const std::string failure = error_of([&] { accepted += target->check(input) ? 1 : 0; });
    CAPTURE(input, failure);
    REQUIRE(failure.empty());
  }
  // An invariant says nothing of the inputs that are refused.
  CHECK(accepted > mutations / 100);
}
