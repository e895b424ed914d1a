#include "fit/lattice.h"

#include <string>

#include "fit/sollya.h"

namespace everyfloat::fit {
namespace {

using sollya::Object;

int LookUp(mpfi_t result, mpfi_t x, int derivative, void* table) {
  const auto& values = *static_cast<const std::vector<Rational>*>(table);
  const size_t index = mpfr_get_ui(&x->left, MPFR_RNDN);
  const Rational value = derivative == 0 && index < values.size() ? values[index] : 0;
  mpfi_set_q(result, value.get_mpq_t());
  return 1;
}

// A function whose value at i is values[i].
Object Tabulated(std::vector<Rational> values) {
  std::string name = "column";
  return Object(sollya_lib_build_function_libraryfunction_with_data(
      SOLLYA_X_, name.data(), LookUp, new std::vector<Rational>(std::move(values)),
      [](void* table) { delete static_cast<std::vector<Rational>*>(table); }));
}

}  // namespace

// fpminimax reads its functions only at the points that it is given, so each column can be a
// table and each point a row's number. Past the rows, the columns form an identity matrix, where
// the sum that it returns can be read a coefficient at a time.
std::optional<std::vector<Rational>> NearLatticePoint(const std::vector<Row>& rows,
                                                      const std::vector<int>& ulp_exponents,
                                                      const std::vector<Rational>& ideal) {
  std::vector<Object> points;
  std::vector<Rational> targets;
  for (const Row& row : rows) {
    points.push_back(sollya::Constant(points.size()));
    targets.emplace_back(row.target);
  }
  std::vector<Object> columns;
  std::vector<Object> formats;
  std::vector<Object> start;
  for (size_t k = 0; k < ideal.size(); ++k) {
    std::vector<Rational> column(rows.size() + ideal.size());
    for (size_t i = 0; i < rows.size(); ++i) column[i] = rows[i].slopes[k];
    column[rows.size() + k] = 1;
    columns.push_back(Tabulated(column));
    formats.push_back(sollya::Constant(-ulp_exponents[k]));
    start.push_back(sollya::Constant(ideal[k]));
  }
  const Object sum(sollya_lib_fpminimax(Tabulated(targets).get(), sollya::List(columns).get(),
                                        sollya::List(formats).get(), sollya::List(points).get(),
                                        Object(sollya_lib_absolute()).get(),
                                        Object(sollya_lib_fixed()).get(), sollya::Constant(0).get(),
                                        sollya::List(start).get(), nullptr));
  if (!sollya_lib_obj_is_function(sum.get())) return {};

  std::vector<Rational> values;
  for (size_t k = 0; k < ideal.size(); ++k) {
    const auto value = sollya::Value(sum, rows.size() + k);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

// Babai's nearest plane, in the basis as it stands.
std::vector<Rational> RoundInTurn(const std::vector<Row>& rows, const Type& type) {
  using Vector = std::vector<Real>;
  const auto take_away = [](Vector& from, const Real& times, const Vector& other) {
    for (size_t i = 0; i < from.size(); ++i) from[i] -= times * other[i];
  };
  const auto along = [](const Vector& axis, const Vector& v) {
    const Real square = Dot(axis, axis);
    return square == 0 ? square : Real(Dot(axis, v) / square);
  };
  std::vector<Vector> columns(rows[0].slopes.size());
  Vector rest;
  for (const Row& row : rows) {
    for (size_t k = 0; k < columns.size(); ++k) columns[k].push_back(row.slopes[k]);
    rest.push_back(row.target);
  }
  std::vector<Vector> axes = columns;
  for (size_t k = 0; k < axes.size(); ++k) {
    for (size_t j = 0; j < k; ++j) take_away(axes[k], along(axes[j], axes[k]), axes[j]);
  }
  std::vector<Rational> values(columns.size());
  for (size_t k = values.size(); k-- > 0;) {
    values[k] = type.Round(Rational(along(axes[k], rest)));
    take_away(rest, Real(values[k]), columns[k]);
  }
  return values;
}

}  // namespace everyfloat::fit
