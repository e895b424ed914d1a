#include "eval/record.h"

#include <iomanip>
#include <sstream>

#include "common/error.h"

namespace everyfloat {
namespace {

// A record is this version, then fields in the order of Visit, with spaces between.
constexpr int kVersion = 1;

// Shows `io` each field, to read or to write.
template <class Io>
void Visit(Io& io, Accuracy& a) {
  const auto visit_case = [&](Case& c) { io(c.input, c.output, c.error); };
  const auto is_present = [&](auto& optional) {
    bool present = optional.has_value();
    io(present);
    if (present && !optional) optional.emplace();
    return present;
  };
  std::string function = a.name.empty() ? "" : a.function.Name();
  io(a.name, function, a.range.first, a.range.last, a.exhaustive, a.waived, a.mishap, a.seconds,
     a.cpu_seconds, a.tally.inputs);
  a.function = Function::Parse(function);
  if (a.range.first > a.range.last) throw Error("a sweep's record is damaged; run it again");
  if (is_present(a.bound)) io(*a.bound);
  for (Case* c : {&a.worst, &a.lone, &a.tally.worst, &a.tally.worst_flushed}) visit_case(*c);
  for (Finding& f : a.tally.faults) io(f.count, f.input, f.output, f.detail);
  if (!is_present(a.tally.statistics)) return;
  Statistics& statistics = *a.tally.statistics;
  io(statistics.worst_absolute, statistics.worst_relative);
  for (uint64_t& count : statistics.histogram) io(count);
  for (uint64_t& digit : statistics.error_sum.digits) io(digit);
  statistics.worst_in_cell.resize(Cells(a.range).Count());
  for (Case& c : statistics.worst_in_cell) visit_case(c);
}

template <class T>
decltype(auto) Quoted(T& field) {
  if constexpr (std::is_same_v<T, std::string>) {
    return std::quoted(field, '\'');
  } else {
    return (field);
  }
}

}  // namespace

std::string ToRecord(const Accuracy& accuracy) {
  std::ostringstream text;
  text << std::setprecision(17) << kVersion;
  auto write = [&](auto&... fields) { ((text << ' ' << Quoted(fields)), ...); };
  Accuracy copy = accuracy;
  Visit(write, copy);
  return text.str();
}

Accuracy FromRecord(std::string_view record) {
  std::istringstream text{std::string(record)};
  auto read = [&](auto&... fields) {
    if (!(text >> ... >> Quoted(fields))) throw Error("a sweep's record is damaged; run it again");
  };
  int version = 0;
  read(version);
  if (version != kVersion) {
    throw Error("a sweep's record has version {}, which needs a later everyfloat", version);
  }
  Accuracy accuracy = {.function = {}, .range = {}};
  Visit(read, accuracy);
  return accuracy;
}

}  // namespace everyfloat
