#include "common/range/range.h"

#include <gtest/gtest.h>

#include <cmath>

#include "common/error.h"

namespace everyfloat {
namespace {

Range Patterns(uint64_t low, uint64_t high) { return {kF32.Rank(low), kF32.Rank(high)}; }

TEST(Range, TakesEachSpelling) {
  for (const char* text : {"-1.5:2", " -1.5 : +2.0 ", "-0x1.8p0:0X1P1", "0xbfc00000:0x40000000"}) {
    EXPECT_EQ(Range::Parse(kF32, text), Patterns(0xbfc00000, 0x40000000)) << text;
  }
  EXPECT_EQ(Range::Parse(kF32, "-INF:inf"), Patterns(0xff800000, 0x7f800000));
  EXPECT_EQ(Range::Parse(kF32, "0x0:0xffffffff"), Range::All(kF32));
  EXPECT_EQ(Range::Parse(kF32, "0x80000000:0xff800000"), Patterns(0xff800000, 0x80000000));
  EXPECT_EQ(Range::Parse(kF32, "-0:0"), Patterns(0x80000000, 0));
}

TEST(Range, EndsAreIncludedAndNothingBeyondThem) {
  EXPECT_EQ(Range::Parse(kF32, "0.1:0.1"), Patterns(0x3dcccccd, 0x3dcccccd));
  EXPECT_EQ(Range::Parse(kF32, "1.00000001:1e60"), Patterns(0x3f800001, 0x7f7fffff));
  EXPECT_EQ(Range::Parse(kF32, "1e-60:1"), Patterns(1, 0x3f800000));
}

TEST(Range, RefusesWhatIsNoRange) {
  for (const char* text : {"", "1", "1:", ":1", "1:2:3", "2:1", "0:-0", "a:b", "1,5:2", "nan:1",
                           "1.00000001:1.00000002", "1e39:1e40", "0:0x100000000", "-0x10:0"}) {
    EXPECT_THROW(Range::Parse(kF32, text), Error) << text;
  }
  EXPECT_THROW(Range::ParseOne(kF32, "1e39"), Error);
}

TEST(Format, Every16BitValueReadsBackAndIsInOrder) {
  for (const ef_type type : {EF_TYPE_F16, EF_TYPE_BF16}) {
    const Format format = Format::Of(type);
    const Range numbers = Range::Between(format, -HUGE_VAL, HUGE_VAL);
    for (uint64_t rank = numbers.first; rank < numbers.last; ++rank) {
      const uint64_t bits = format.AtRank(rank);
      ASSERT_EQ(format.Nearest(format.Value(bits)), bits);
      ASSERT_LE(format.Value(bits), format.Value(format.AtRank(rank + 1)));
      const Range one = {rank, rank};
      if (rank % 7 != 0) continue;
      ASSERT_EQ(Range::Parse(format, one.Text(format)), one);
    }
  }
  EXPECT_EQ(Format::Of(EF_TYPE_F16).Value(0x7bff), 65504);
  EXPECT_EQ(Format::Of(EF_TYPE_F16).Nearest(65520), 0x7c00);
}

}  // namespace
}  // namespace everyfloat
