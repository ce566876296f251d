#pragma once

#include <bquad/core/advice.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/types.hpp>
#include <cmath>
#include <initializer_list>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bquad {

/// The chosen method cannot serve this kernel and measure, for a reason known only at run time. The
/// message names a method that can, where there is one.
struct Unsupported : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// The work needs more memory than `memory_budget` allows, or the tolerance is out of reach within
/// it. The message says how much is needed, or which tolerance can be met.
struct OverBudget : std::length_error {
  using std::length_error::length_error;
};

/// The default of every `memory_budget` option: 2 GiB, in bytes.
inline constexpr std::size_t default_memory_budget = std::size_t{2} << 30U;

namespace detail {

/// A view of anything that can be streamed, so that all messages share one copy of the stream code.
class Phrase {
 public:
  Phrase(const char* words) : Phrase(words, write_words) {}
  template <class T>
  Phrase(const T& value) : Phrase(&value, write_value<T>) {}

  void write(std::ostream& stream) const { write_(stream, value_); }

 private:
  using Writer = void (*)(std::ostream&, const void*);

  Phrase(const void* value, Writer writer) : value_(value), write_(writer) {}

  static void write_words(std::ostream& stream, const void* words) {
    stream << static_cast<const char*>(words);
  }
  template <class T>
  static void write_value(std::ostream& stream, const void* value) {
    stream << *static_cast<const T*>(value);
  }

  const void* value_;
  Writer write_;
};

std::string sentence(std::initializer_list<Phrase> phrases);

template <class... Parts>
std::string text(const Parts&... parts) {
  return sentence({Phrase(parts)...});
}

/// Few significant digits, for figures that are estimates.
std::string roughly(double value, int digits = 2);

template <class Error>
[[noreturn]] void throw_sentence(std::initializer_list<Phrase> phrases) {
  throw Error(sentence(phrases));
}

template <class Error = std::invalid_argument, class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw_sentence<Error>({Phrase(parts)...});
}

template <class Error = std::invalid_argument, class... Parts>
void require(bool rule_holds, const Parts&... parts) {
  if (!rule_holds) [[unlikely]] {
    throw_sentence<Error>({Phrase(parts)...});
  }
}

template <class Error>
struct AdvisedError : Error, Advised {
  explicit AdvisedError(const Advice& parts) : Error(parts.text()), Advised(parts) {}
};

template <class Error = std::invalid_argument>
[[noreturn]] void refuse(const Advice& advice) {
  throw AdvisedError<Error>(advice);
}

/// With no remedies, unless it is `Advised`.
Advice advice_of(const std::exception& error);

using Remedies = std::initializer_list<Remedy>;

template <class Error>
[[noreturn]] void refuse_in_sentence(std::initializer_list<Phrase> phrases, Remedies remedies) {
  refuse<Error>({sentence(phrases), remedies});
}

template <class Error = std::invalid_argument, class... Parts>
void require(bool rule_holds, Remedies remedies, const Parts&... parts) {
  if (!rule_holds) [[unlikely]] {
    refuse_in_sentence<Error>({Phrase(parts)...}, remedies);
  }
}

inline double require_finite(std::string_view name, double value) {
  require(is_finite(value), name, " is ", value, ", but must be finite");
  return value;
}

double require_positive(std::string_view name, double value);

double require_non_negative(std::string_view name, double value);

double require_fraction(std::string_view name, double value);

Index require_at_least(std::string_view name, Index value, Index least);

/// For a count of streamed rows, which can outgrow a host's EIGEN_DEFAULT_DENSE_INDEX_TYPE.
void require_countable(double rows);

void require_all_finite(std::string_view name, const ConstBlock& values);

/// Checks that `x` holds finite points with the given number of axes.
void require_points(std::string_view name, const Points& x, Index dimension);

/// `doubles` is a floating-point count so that it cannot overflow.
inline bool fits_budget(double doubles, std::size_t budget) {
  return doubles * sizeof(double) <= static_cast<double>(budget);
}

void require_memory(std::string_view what, double doubles, std::size_t budget,
                    std::string_view alternative, Remedies remedies = {});

/// For a call that has no option to raise the budget.
void require_memory(std::string_view what, double doubles, std::string_view alternative);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/errors.ipp>
#endif
