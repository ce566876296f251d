#pragma once

// Each file in targets/ defines one `Target`. bquad-tests runs them all on seeded mutations, and
// `tests/full fuzz` runs them under libFuzzer.

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace fuzz {

inline constexpr std::size_t longest_input = 8192;

struct Target;

inline std::vector<const Target*>& targets() {
  static std::vector<const Target*> all;
  return all;
}

struct Target {
  /// Returns whether the input was accepted. Whatever it throws is a failure.
  using Check = bool (*)(const std::string& input);

  /// The seeds are inputs that the check accepts. The words are put into them at random.
  Target(std::string name, Check check, std::vector<std::string> seeds,
         std::vector<std::string> words = {})
      : name(std::move(name)), check(check), seeds(std::move(seeds)), words(std::move(words)) {
    targets().push_back(this);
  }
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  std::string name;
  Check check;
  std::vector<std::string> seeds;
  std::vector<std::string> words;
};

inline void expect(bool holds, const char* invariant) {
  if (!holds) {
    throw std::runtime_error(std::string("it is not true that ") + invariant);
  }
}

/// What `parse` returns, or nothing if it refuses its input in the way that the programs do.
template <class Parse>
auto unless_refused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace fuzz
