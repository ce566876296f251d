#include "text/advice.hpp"

namespace programs {
namespace {

std::string flag_for(bquad::Remedy remedy) {
  using bquad::Remedy;
  switch (remedy) {
    case Remedy::more_steps:
    case Remedy::more_samples:
      return "";
    case Remedy::more_noise:
      return "give more --noise-variance";
    case Remedy::more_memory:
      return "raise --memory-budget";
    case Remedy::fewer_samples:
    case Remedy::fewer_nodes:
      return "use another --method";
    case Remedy::moments:
      return "give those of x itself with mean= and sd=";
    case Remedy::recheck:
      return "give a file, which can be read twice";
    case Remedy::automatic:
      return "--method auto";
    case Remedy::analytic:
      return "--method analytic";
    case Remedy::separable:
      return "--method separable";
    case Remedy::fft:
      return "--method fft";
    case Remedy::monte_carlo:
      return "--method mc";
    case Remedy::quasi_monte_carlo:
      return "--method qmc";
    case Remedy::sparse_spectrum:
      return "--method ssbq";
    case Remedy::nystrom:
      return "--method nystrom";
    case Remedy::equispaced:
      return "--method equispaced";
    case Remedy::cholesky:
      return "--method cholesky";
    case Remedy::rff:
      return "--method rff";
    case Remedy::preconditioned_ciq:
      return "--method pciq";
    case Remedy::nufft:
      return "--method nufft";
  }
  return "";
}

}  // namespace

std::string in_flags(const bquad::Warning& warning) {
  return warning.advice.finding.empty() ? warning.message : warning.advice.text(flag_for) + ".";
}

std::string in_flags(const std::exception& error) {
  const auto* advised = dynamic_cast<const bquad::Advised*>(&error);
  return advised != nullptr ? advised->advice().text(flag_for) : error.what();
}

}  // namespace programs
