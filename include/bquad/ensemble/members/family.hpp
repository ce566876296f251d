#pragma once

// What a family of members is, and what it is given to fit them with. families.ipp lists them all.

#include <bquad/ensemble/ensemble.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace bquad::detail {

/// A table on its way to an ensemble.
struct Fitting {
  Table& table;
  Question& question;
  const Settings& settings;
  /// The fits of cheaper versions of the function, if there are any.
  Ensembles cheaper{};
  /// Those of the families so far.
  std::vector<Answer> answers{};
};

/// What a prior was fitted beside, as a saved fit gives it.
struct Loading {
  /// The member's rows, after its map and its warp, and the measure after its map.
  const Observations& data;
  const AnyMeasure& measure;
  const Settings& settings;
  const Ensembles& cheaper;
  /// Loads a prior that this one holds, for the inputs as they are after a further map.
  SharedPrior (*load_prior)(const Record&, const Loading&);
};

struct Family {
  /// As the records of its priors give it.
  std::string_view name;
  /// Adds its members to the answers, if they are worth having. Null if another family seeks them
  /// with its own.
  void (*add)(Fitting&);
  /// Makes a prior again from its record. Null if it takes its priors from other families.
  SharedPrior (*load)(const Record&, const Loading&);
};

/// Gives the hypothesis what it can share with the members before it.
Member unfitted(const Hypothesis& hypothesis, const std::shared_ptr<const Subset>& subset,
                const std::vector<Answer>& earlier);

/// Gives the member its process, and its plateau if it needs one and has none.
SharedMember fitted(Member member, const Settings& settings);

/// The same, but its process is solved at its first use.
SharedMember fitted_when_needed(Member member, const std::shared_ptr<const Settings>& settings);

/// Nothing, with the reason, if the member cannot be had.
std::optional<Answer> try_member(Member member, Question& question, const Settings& settings,
                                 std::optional<Advice>& refusal);

/// Exact solvers on the subset. A hypothesis that the chosen operator or the rows cannot serve is
/// left out, and if all are, this throws `Unsupported`.
std::vector<Answer> fit_members(std::vector<Hypothesis> hypotheses,
                                const std::shared_ptr<const Subset>& subset, Question& question,
                                const Settings& settings);

/// For a family that is sought only where the others fall short: the least root mean square of
/// their held-out errors. Nothing if that is small, or if the table is large or a grid, has
/// gradients, or the user has narrowed the model.
std::optional<double> error_to_beat(const Fitting& fitting);

/// Fits the hypothesis to all the rows, and adds it if its held-out errors are less.
void add_if_better(const Hypothesis& hypothesis, double rival_error, Fitting& fitting);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/family.ipp>
#endif
