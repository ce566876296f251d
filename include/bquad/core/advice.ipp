#pragma once

#include <bquad/core/advice.hpp>
#include <bquad/core/compiled.hpp>

namespace bquad {

BQUAD_INLINE std::string wording(Remedy remedy) {
  switch (remedy) {
    case Remedy::more_noise:
      return "give more noise_variance";
    case Remedy::more_memory:
      return "raise memory_budget";
    case Remedy::more_steps:
      return "raise max_steps";
    case Remedy::more_samples:
      return "use more samples";
    case Remedy::fewer_samples:
      return "use fewer samples";
    case Remedy::fewer_nodes:
      return "use fewer nodes";
    case Remedy::moments:
      return "give those of x itself as Moments";
    case Remedy::recheck:
      return "pass the data a second time, by calling recheck or letting the stream rewind";
    case Remedy::automatic:
      return "Automatic";
    case Remedy::analytic:
      return "Analytic";
    case Remedy::separable:
      return "Separable";
    case Remedy::fft:
      return "Fft";
    case Remedy::monte_carlo:
      return "MonteCarlo";
    case Remedy::quasi_monte_carlo:
      return "QuasiMonteCarlo";
    case Remedy::sparse_spectrum:
      return "SparseSpectrum";
    case Remedy::nystrom:
      return "Nystrom";
    case Remedy::equispaced:
      return "Equispaced";
    case Remedy::cholesky:
      return "Cholesky";
    case Remedy::rff:
      return "Rff";
    case Remedy::preconditioned_ciq:
      return "PreconditionedCiq";
    case Remedy::nufft:
      return "Nufft";
  }
  return "";
}

BQUAD_INLINE std::string Advice::text(std::string (*words)(Remedy)) const {
  std::vector<std::string> steps(plain_remedy.empty() ? 0 : 1, plain_remedy);
  std::vector<std::string> methods;
  for (const Remedy remedy : remedies) {
    if (std::string worded = words(remedy); !worded.empty()) {
      (remedy < Remedy::automatic ? steps : methods).push_back(std::move(worded));
    }
  }
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (i == 0) {
      steps.push_back("use " + methods[i]);
    } else {
      steps.back() += (i + 1 < methods.size() ? ", " : " or ") + methods[i];
    }
  }
  std::string sentence = finding;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    sentence += (i == 0 ? "; " : ", or ") + steps[i];
  }
  return sentence;
}

}  // namespace bquad
