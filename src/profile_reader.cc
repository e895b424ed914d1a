#include "src/profile_reader.h"

#include <algorithm>

namespace everyfloat {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool Skip(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || !std::equal(prefix.begin(), prefix.end(), text.begin())) {
    return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

// Digits with an optional point, or else 0. strtod would follow the caller's locale.
double ParseDecimal(std::string_view text) {
  double digits = 0;
  double scale = 0;  // Zero before the point.
  for (const char c : text) {
    if (c == '.' && scale == 0) {
      scale = 1;
    } else if (c >= '0' && c <= '9') {
      digits = 10 * digits + (c - '0');
      scale *= 10;
    } else {
      return 0;
    }
  }
  return digits / std::max(scale, 1.0);
}

}  // namespace

ProfileReader::ProfileReader(std::string_view text) : rest_(text) {}

bool ProfileReader::Next(ProfileLine& line) {
  if (status_ != EF_OK) return false;
  if (rest_.empty()) {
    if (place_ != kBetweenSections) status_ = EF_ERROR_PROFILE_DAMAGED;  // It was cut short.
    return false;
  }
  ++line_number_;
  Skip(rest_, kByteOrderMark);
  line = {.text = rest_};
  line.text.remove_suffix(rest_.size() - std::min(rest_.find_first_of("\r\n"), rest_.size()));
  rest_.remove_prefix(line.text.size());
  Skip(rest_, "\r");
  Skip(rest_, "\n");
  status_ = Split(line.text) ? Parse(line) : EF_ERROR_PROFILE_DAMAGED;
  return status_ == EF_OK;
}

bool ProfileReader::Split(std::string_view text) {
  words_ = {};
  word_count_ = 0;
  size_t length = 0;
  for (const char c : text) {
    if (c == '#') break;
    if (c == ' ' || c == '\t') {
      length = 0;
      continue;
    }
    if (length == 0) ++word_count_;
    if (c < '!' || c > '~' || word_count_ > words_.size() || length + 1 == words_[0].size()) {
      return false;
    }
    words_[word_count_ - 1][length++] = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return true;
}

ef_status ProfileReader::Parse(ProfileLine& line) {
  if (word_count_ == 0) return EF_OK;
  const std::string_view keyword = words_[0].data();
  line.name = words_[1].data();
  // A header may come again, so that files can be joined end to end.
  if (keyword == "everyfloat-profile" && word_count_ >= 2 && place_ != kInSection) {
    const double version = ParseDecimal(line.name);
    if (version > 1) return EF_ERROR_PROFILE_VERSION;
    if (version < 1 || word_count_ > 2) return EF_ERROR_PROFILE_DAMAGED;
    line.kind = ProfileLine::kHeader;
    place_ = kBetweenSections;
  } else if (keyword == "cpu" && word_count_ == 2 && place_ == kBetweenSections) {
    line.kind = ProfileLine::kCpu;
    place_ = kInSection;
  } else if (keyword == "end" && word_count_ == 1 && place_ == kInSection) {
    line.kind = ProfileLine::kEnd;
    place_ = kBetweenSections;
  } else if (place_ == kInSection && ParsePick(line)) {
    line.kind = ProfileLine::kPick;
  } else {
    return EF_ERROR_PROFILE_DAMAGED;
  }
  return EF_OK;
}

bool ProfileReader::ParsePick(ProfileLine& line) const {
  if (ef_accuracy_from_name(words_[0].data(), &line.accuracy) != EF_OK) return false;
  if (line.accuracy != EF_ACCURACY_CUSTOM) return word_count_ == 2;
  line.max_ulp = ParseDecimal(words_[3].data());
  line.may_flush = std::string_view(words_[4].data()) == "may-flush";
  return std::string_view(words_[2].data()) == "max-ulp" && line.max_ulp > 0 &&
         word_count_ == (line.may_flush ? 5U : 4U);
}

}  // namespace everyfloat
