#include "fit/minimax.h"

#include <algorithm>

namespace everyfloat::fit {
namespace {

constexpr int kMaxRounds = 60;

bool DenominatorKeepsSign(const Approximation& approximation, const Survey& survey) {
  const Evaluator evaluator(approximation);
  const int sign = sgn(evaluator.Denominator(survey.grid()[0].x));
  return std::ranges::all_of(survey.grid(), [&](const Sample& sample) {
    return sgn(evaluator.Denominator(sample.x)) == sign;
  });
}

std::vector<size_t> Positions(const std::vector<Sample>& wanted, const std::vector<Sample>& among) {
  std::vector<size_t> positions;
  positions.reserve(wanted.size());
  for (const Sample& sample : wanted) {
    positions.push_back(std::ranges::lower_bound(among, sample.x, std::less(), &Sample::x) -
                        among.begin());
  }
  return positions;
}

}  // namespace

std::vector<Row> Linearize(const Shape& shape, const std::vector<Sample>& samples,
                           const Approximation& about, bool about_is_close) {
  const Evaluator current(about);
  const Evaluator fixed(shape.fixed);
  const Real offset(shape.offset);
  const size_t count = std::max(about.numerator.size(), about.denominator.size());
  std::vector<Row> rows;
  rows.reserve(samples.size());
  for (const auto& [x, value, weight] : samples) {
    // P/Q is near g + (P - gQ) / Q0 for any g near it. The current quotient as g makes this
    // Newton's method. The function as g makes it Loeb's, which is slower but starts anywhere.
    const Real g = (about_is_close ? current(x) : value) - offset;
    const Real scale = weight / current.Denominator(x);
    const std::vector<Real> members = about.basis.At(x, count);
    Row& row = rows.emplace_back();
    for (const Term term : shape.free) {
      row.slopes.emplace_back(scale * members[term.degree]);
      if (term.in_denominator) row.slopes.back() *= -g;
    }
    row.target = weight * (value - offset - g) - scale * fixed.Denominator(x) * (fixed(x) - g);
  }
  return rows;
}

std::optional<Minimax> FindMinimax(const Shape& shape, Survey& survey, int bits) {
  const size_t unknowns = shape.free.size();
  const auto spread = [&](size_t count) {
    std::vector<Sample> samples;
    samples.reserve(count);
    for (size_t i = 0; i < count; ++i) {
      samples.push_back(survey.grid()[(survey.grid().size() - 1) * (3 * i + 1) / (3 * count)]);
    }
    return samples;
  };
  // The exchange works on a few points, which each round joins with the peaks that it left.
  std::vector<Sample> points = spread(std::min(4 * (unknowns + 1), survey.grid().size() / 2));
  std::vector<Sample> reference = spread(unknowns + 1);
  points.insert(points.end(), reference.begin(), reference.end());

  Approximation current{shape.fixed.basis, Polynomial(shape.fixed.numerator.size()),
                        Polynomial(shape.fixed.denominator.size())};
  current.denominator[0] = 1;
  bool is_close = false;
  std::optional<Minimax> nearly;
  for (int round = 0; round < kMaxRounds; ++round) {
    std::ranges::stable_sort(points, std::less(), &Sample::x);
    const auto levelled = Exchange(Linearize(shape, points, current, is_close),
                                   Positions(reference, points), survey.noise() / 2);
    if (!levelled) break;
    Minimax result{{levelled->unknowns.begin(), levelled->unknowns.end()}};
    for (const size_t i : levelled->reference) result.reference.push_back(points[i]);
    std::ranges::sort(result.reference, std::less(), &Sample::x);
    reference = result.reference;
    current = shape.With(result.values);

    const std::vector<Peak> peaks = survey.Peaks(current);
    result.error = peaks[0].height;
    const Real gap = abs(result.error - levelled->error) - survey.noise();
    if (gap <= result.error >> bits) return result;
    if (gap <= result.error >> 12 && (!nearly || result.error < nearly->error)) nearly = result;
    is_close = 4 * gap < result.error && DenominatorKeepsSign(current, survey);
    for (size_t i = 0; i < std::min(peaks.size(), 4 * unknowns + 4); ++i) {
      points.push_back(peaks[i].sample);
      if (peaks[i].height > 1.01 * levelled->error) survey.Refine(peaks[i].sample);
    }
  }
  return nearly;  // Pins can leave many fits equally good, and progress among them slow.
}

}  // namespace everyfloat::fit
