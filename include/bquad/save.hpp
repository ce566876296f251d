#pragma once

// Keeps a fit in a file. It is the one header that needs nlohmann-json, so bquad.hpp leaves it out.

#include <bquad/measures/run_time.hpp>
#include <bquad/storage/fits.hpp>
#include <bquad/storage/json.hpp>
#include <bquad/storage/outputs.hpp>
#include <filesystem>
#include <istream>
#include <optional>
#include <ostream>
#include <string>

namespace bquad {

struct SaveOptions {
  /// Any UTF-8 text of yours, such as where the rows came from. `saved_notes` gives it back.
  std::string notes{};
};

struct LoadOptions {
  /// In bytes. A file that needs more throws `OverBudget`. The fit keeps its own budget if that is
  /// less.
  std::size_t memory_budget = default_memory_budget;
  /// The measure that the fit was made for. It is needed only if that has a marginal or a density
  /// of your own.
  std::optional<RunTimeMeasure> measure{};
};

/// Writes the rows, the measure, the options and the fitted models as JSON. Throws `Unsupported` if
/// the fit has a kernel of your own, is `under` a law of your own, or is a derived output or one
/// output of a curve.
inline void save(const Surrogate& surrogate, std::ostream& stream,
                 const SaveOptions& options = {}) {
  detail::write_record(
      stream, detail::framed("surrogate", detail::surrogate_record(surrogate), options.notes));
}

inline void save(const Outputs& outputs, std::ostream& stream, const SaveOptions& options = {}) {
  detail::write_record(stream,
                       detail::framed("outputs", detail::outputs_record(outputs), options.notes));
}

/// The same into a file, which is written whole or not at all. Throws `std::runtime_error` if it
/// cannot be.
inline void save(const Surrogate& surrogate, const std::filesystem::path& path,
                 const SaveOptions& options = {}) {
  detail::write_whole(path, [&](std::ostream& stream) { save(surrogate, stream, options); });
}

inline void save(const Outputs& outputs, const std::filesystem::path& path,
                 const SaveOptions& options = {}) {
  detail::write_whole(path, [&](std::ostream& stream) { save(outputs, stream, options); });
}

/// The fit that was saved, with no search. If it has the models of another release, it is fitted
/// again and its integral warns `refitted`.
///
/// Throws `std::invalid_argument` if the text is cut short, of another kind, from a later format or
/// inconsistent, or if its measure is yours and is not given.
inline Surrogate load(std::istream& stream, const LoadOptions& options = {}) {
  const detail::Record file = detail::read_record(stream);
  return detail::load_surrogate(detail::content_of(file, "surrogate"),
                                options.measure ? &options.measure->erased() : nullptr,
                                options.memory_budget);
}

/// The same from a file. Throws `std::runtime_error` if that cannot be opened.
inline Surrogate load(const std::filesystem::path& path, const LoadOptions& options = {}) {
  std::optional<Surrogate> loaded;
  detail::read_named(path, [&](std::istream& stream) { loaded = load(stream, options); });
  return loaded.value();
}

/// For a fit whose measure has a marginal or a density of your own. Throws `std::invalid_argument`
/// if this is another measure.
template <Measure M>
Surrogate load(const std::filesystem::path& path, const M& measure) {
  return load(path, LoadOptions{.measure = RunTimeMeasure(measure)});
}

/// As `load`, for what `fit_outputs` gave. It refuses a file whose table was changed.
inline Outputs load_outputs(std::istream& stream, const LoadOptions& options = {}) {
  const detail::Record file = detail::read_record(stream);
  return detail::load_several_outputs(detail::content_of(file, "outputs"),
                                      options.measure ? &options.measure->erased() : nullptr,
                                      options.memory_budget);
}

inline Outputs load_outputs(const std::filesystem::path& path, const LoadOptions& options = {}) {
  std::optional<Outputs> loaded;
  detail::read_named(path, [&](std::istream& stream) { loaded = load_outputs(stream, options); });
  return loaded.value();
}

template <Measure M>
Outputs load_outputs(const std::filesystem::path& path, const M& measure) {
  return load_outputs(path, LoadOptions{.measure = RunTimeMeasure(measure)});
}

/// Whether the file is one for `load_outputs`, and not for `load`.
inline bool holds_outputs(const std::filesystem::path& path) {
  bool several = false;
  detail::read_named(path, [&](std::istream& stream) {
    several = detail::read_record(stream)["kind"].words() == "outputs";
  });
  return several;
}

/// The notes that were saved with a fit.
inline std::string saved_notes(std::istream& stream) {
  return detail::read_record(stream)["notes"].words();
}

inline std::string saved_notes(const std::filesystem::path& path) {
  std::string notes;
  detail::read_named(path, [&](std::istream& stream) { notes = saved_notes(stream); });
  return notes;
}

}  // namespace bquad
