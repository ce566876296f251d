#pragma once

// What a warning or an exception advises, as data. A program with names of its own for the
// library's options can then word the advice itself.

#include <bquad/core/shared.hpp>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bquad {

/// A change of options that may help. From `automatic` on, each is the method of the same name.
enum class Remedy : std::uint8_t {
  more_noise,
  more_memory,
  more_steps,
  more_samples,
  fewer_samples,
  fewer_nodes,
  moments,
  recheck,
  automatic,
  analytic,
  separable,
  fft,
  monte_carlo,
  quasi_monte_carlo,
  sparse_spectrum,
  nystrom,
  equispaced,
  cholesky,
  rff,
  preconditioned_ciq,
  nufft,
};

/// In the library's names: a method's, such as "Fft", or a step, such as "raise memory_budget".
std::string wording(Remedy remedy);

struct Advice {
  /// What happened, with no full stop.
  std::string finding{};
  std::vector<Remedy> remedies{};
  /// One more, which names no option and so suits any program.
  std::string plain_remedy{};

  /// The finding and then the remedies. One for which `words` gives nothing is left out.
  [[nodiscard]] std::string text(std::string (*words)(Remedy) = wording) const;

  bool operator==(const Advice&) const = default;
};

/// A second base of each exception whose message advises an option. Reach it by `dynamic_cast`.
class Advised {
 public:
  explicit Advised(Advice advice) : advice_(detail::shared_new<const Advice>(std::move(advice))) {}

  [[nodiscard]] const Advice& advice() const { return *advice_; }

 private:
  std::shared_ptr<const Advice> advice_;  // so that copying the exception cannot throw
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/advice.ipp>
#endif
