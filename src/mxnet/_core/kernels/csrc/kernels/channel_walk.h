// Walks data of shape (outer, channels, inner) for operators of this form: take two sums per channel, derive a few
// coefficients from them, and write every element.
//
// An Operator provides:
//   Stored, terms                                the element type, and the number of coefficients per channel
//   BlockSums                                    Sums or ShortSums: what a few neighbouring terms may be added in
//   measures                                     whether the sums are needed
//   output                                       where the elements go; null if they are not needed
//   prepare(channel, coefficients)               sets the coefficients that measure needs
//   measure(offset, span, coefficients, sums)    adds one vector to the sums
//   settle(channel, totals, coefficients)        turns the sums into the coefficients that compute needs
//   compute(offset, span, coefficients)          gives one vector of the output
//   prefetch(offset)                             asks for the inputs at an offset
//
// The order of every sum follows from the shape alone, so results do not depend on the number of threads.
#pragma once

#include "kernels/streaming.h"

namespace regluon::REGLUON_ISA {

struct Totals { double first, second; };
template <class V> struct Sums { Wide<V> first, second; };
template <class V> struct ShortSums { V first, second; };

template <class V>
REGLUON_INLINE void add_to(Sums<V>& sums, const Sums<V>& more) {
  for_each_part<V>([&](int part) REGLUON_INLINE_LAMBDA {
    sums.first.part[part] += more.first.part[part];
    sums.second.part[part] += more.second.part[part];
  });
}
template <class V>
REGLUON_INLINE void add_to(Sums<V>& sums, const ShortSums<V>& more) { add_to(sums, Sums<V>{widen(more.first), widen(more.second)}); }
template <class V>
REGLUON_INLINE void add_to(ShortSums<V>& sums, const ShortSums<V>& more) { sums.first += more.first, sums.second += more.second; }

// For long runs of one channel, as in row-major images. A vector holds one channel.
template <class Operator>
class PlaneWalk {
  using Stored = typename Operator::Stored;
  using V = Vector<Stored>;
  static constexpr int terms = Operator::terms;

 public:
  PlaneWalk(const Operator& op, ChannelShape shape) : op_(op), shape_(shape) {
    const Index row = shape.channels * shape.inner;
    // Without sums, the data is taken in the order of memory. With few channels, slices of the outer axis give the
    // threads enough to share.
    if (!op.measures) rows_ = 1;
    else if (shape.channels >= 16) rows_ = shape.outer;
    else rows_ = divide_up(shape.outer, least(divide_up(shape.outer * shape.inner, 16384), 32));
    slices_ = divide_up(shape.outer, rows_);
    lookahead_ = rows_ > 2 && shape.inner <= 4096 ? 2 * row : 1024;
    streaming_ = worth_streaming<Stored>(shape.outer * row, shape.inner);
  }

  void run() const { slices_ == 1 ? run_channel_by_channel() : run_pass_by_pass(); }

 private:
  // A channel is written while measuring has left it in the cache, so memory is read once.
  void run_channel_by_channel() const {
    parallel_for(shape_.channels, [this](Index begin, Index end) {
      for (Index channel = begin; channel < end; ++channel) {
        Real<Stored> coefficients[terms] = {};
        op_.prepare(channel, coefficients);
        op_.settle(channel, op_.measures ? measure(channel, 0, coefficients) : Totals{}, coefficients);
        if (op_.output) write(channel, 0, coefficients);
      }
      if (streaming_) finish_streaming();
    });
  }

  void run_pass_by_pass() const {
    const Index channels = shape_.channels, tasks = channels * slices_, measured = op_.measures ? tasks : 0;
    const Scratch scratch(measured * sizeof(Totals) + channels * terms * sizeof(Real<Stored>));
    auto* partial = static_cast<Totals*>(scratch.data);
    auto* table = reinterpret_cast<Real<Stored>(*)[terms]>(partial + measured);
    for (Index channel = 0; channel < channels; ++channel) op_.prepare(channel, table[channel]);
    parallel_for(measured, [&](Index begin, Index end) {
      for (Index task = begin; task < end; ++task)
        partial[task] = measure(task % channels, task / channels, table[task % channels]);
    });
    for (Index channel = 0; channel < channels; ++channel) {
      Totals totals{};
      for (Index task = channel; task < measured; task += channels)
        totals = {totals.first + partial[task].first, totals.second + partial[task].second};
      op_.settle(channel, totals, table[channel]);
    }
    parallel_for(op_.output ? tasks : 0, [&](Index begin, Index end) {
      for (Index task = begin; task < end; ++task) write(task % channels, task / channels, table[task % channels]);
      if (streaming_) finish_streaming();
    });
  }

  // Calls run(op, first offset, coefficients) for each run of the channel in the slice.
  template <class Run>
  REGLUON_INLINE void visit(Index channel, Index slice, const Real<Stored>* values, const Run& run) const {
    const Operator op = op_;  // a local copy, which the stores cannot alias
    V coefficients[terms];
#pragma GCC unroll 8
    for (int term = 0; term < terms; ++term) coefficients[term] = broadcast(values[term]);
    const Index row = shape_.channels * shape_.inner, end = least((slice + 1) * rows_, shape_.outer) * row;
    for (Index start = slice * rows_ * row + channel * shape_.inner; start < end; start += row)
      run(op, start, coefficients);
  }

  Totals measure(Index channel, Index slice, const Real<Stored>* values) const {
    const Index inner = shape_.inner, lookahead = lookahead_;
    Sums<V> sums{};
    visit(channel, slice, values, [&](const Operator& op, Index start, const V* coefficients) REGLUON_INLINE_LAMBDA {
      for_each_vector<Stored>(inner, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
        op.prefetch(start + at + lookahead);
        op.measure(start + at, span, coefficients, sums);
      });
    });
    return {total(sums.first), total(sums.second)};
  }

  void write(Index channel, Index slice, const Real<Stored>* values) const {
    const Index inner = shape_.inner;
    visit(channel, slice, values, [&](const Operator& op, Index start, const V* coefficients) REGLUON_INLINE_LAMBDA {
      // The line that this run shares with the next is not streamed, so it has to be read.
      if (streaming_) prefetch_element(op.output, start + 2 * inner);
      write_run(op.output + start, inner, streaming_,
                [&](Index at, auto span) REGLUON_INLINE_LAMBDA { return op.compute(start + at, span, coefficients); });
    });
  }

  const Operator& op_;
  ChannelShape shape_;
  Index rows_, slices_, lookahead_;
  bool streaming_;
};

// For short runs, as in channels-last images and after dense layers. The data is a matrix in which every column
// belongs to one channel, and a vector holds neighbouring columns.
template <class Operator>
class ColumnWalk {
  using Stored = typename Operator::Stored;
  using V = Vector<Stored>;
  using Table = Real<Stored>*;  // a row of `padded_` values per coefficient
  static constexpr int terms = Operator::terms;
  static constexpr Index band_columns = 512;  // the width of a task
  static constexpr Index block_rows = 8;      // rows that share one load of the sums

 public:
  ColumnWalk(const Operator& op, ChannelShape shape)
      : op_(op), shape_(shape), height_(shape.outer), width_(shape.channels * shape.inner) {
    // Narrow rows are joined, to fill the vectors and, where there are many, to make the loops long.
    while (height_ % 2 == 0 && ((width_ < 64 && width_ % lanes<Stored> != 0) || (width_ <= 128 && height_ >= 1024)))
      height_ /= 2, width_ *= 2;
    padded_ = (divide_up(width_, lanes<Stored>) + 1) * lanes<Stored>;  // a vector may start at any column
    bands_ = divide_up(width_, band_columns);
    rows_ = divide_up(height_, least(divide_up(height_, 64), 64));
    slices_ = divide_up(height_, rows_);
  }

  void run() const {
    const Index sum_count = op_.measures ? slices_ * padded_ / lanes<Stored> : 0;
    const Scratch scratch(sum_count * sizeof(Sums<V>) + terms * padded_ * sizeof(Real<Stored>));
    auto* sums = static_cast<Sums<V>*>(scratch.data);
    const Table table = reinterpret_cast<Table>(sums + sum_count);
    if (op_.measures) {
      fill(table, [&](Index channel, Real<Stored>* coefficients) { op_.prepare(channel, coefficients); });
      measure(table, sums);
    }
    fill(table, [&](Index channel, Real<Stored>* coefficients) {
      op_.prepare(channel, coefficients);
      op_.settle(channel, op_.measures ? gather(sums, channel) : Totals{}, coefficients);
    });
    if (op_.output) write(table);
  }

 private:
  template <class Body>
  REGLUON_INLINE void for_each_column(Index channel, const Body& body) const {
    for (Index start = channel * shape_.inner; start < width_; start += shape_.channels * shape_.inner)
      for (Index column = start; column < start + shape_.inner; ++column) body(column);
  }

  template <class Derive>
  void fill(Table table, const Derive& derive) const {
    for (Index channel = 0; channel < shape_.channels; ++channel) {
      Real<Stored> coefficients[terms] = {};
      derive(channel, coefficients);
      for_each_column(channel, [&](Index column) {
        for (int term = 0; term < terms; ++term) table[term * padded_ + column] = coefficients[term];
      });
    }
  }

  Totals gather(const Sums<V>* sums, Index channel) const {
    Totals totals{};
    for_each_column(channel, [&](Index column) {
      const Sums<V>& group = sums[column / lanes<Stored>];
      const Index part = column % lanes<Stored> / lanes<double>, lane = column % lanes<double>;
      totals.first += group.first.part[part][lane];
      totals.second += group.second.part[part][lane];
    });
    return totals;
  }

  static REGLUON_INLINE void load_columns(V* coefficients, const Real<Stored>* first, Index padded) {
#pragma GCC unroll 8
    for (int term = 0; term < terms; ++term) coefficients[term] = load(first + term * padded, Whole{});
  }

  struct Tile { Index slice, top, bottom, left, columns; };

  template <class Body>
  void for_each_tile(const Body& body) const {
    parallel_for(slices_ * bands_, [&](Index begin, Index end) {
      const Operator op = op_;  // a local copy, which the stores cannot alias
      for (Index task = begin; task < end; ++task) {
        const Index slice = task / bands_, left = task % bands_ * band_columns;
        const Index bottom = least((slice + 1) * rows_, height_);
        body(op, Tile{slice, slice * rows_, bottom, left, least(band_columns, width_ - left)});
      }
    });
  }

  // Leaves the sums over all slices in the first slice's place.
  void measure(Table table, Sums<V>* sums) const {
    const Index groups = padded_ / lanes<Stored>;
    for_each_tile([&](const Operator& op, Tile tile) REGLUON_INLINE_LAMBDA {
      const Index width = width_, lookahead = divide_up(1024, tile.columns * block_rows) * block_rows * width;
      const bool is_one_run = bands_ == 1;  // then a later block is fetched in the order of memory
      for (Index top = tile.top; top < tile.bottom; top += block_rows)
        for_each_vector<Stored>(tile.columns, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
          const Index column = tile.left + at, end = least(top + block_rows, tile.bottom) * width;
          V coefficients[terms];
          load_columns(coefficients, table + column, padded_);
          typename Operator::BlockSums block{};
          Index ahead = top * width + lookahead + (is_one_run ? column * block_rows : column);
          for (Index offset = top * width + column; offset < end; offset += width, ahead += is_one_run ? lanes<Stored> : width) {
            op.prefetch(ahead);
            op.measure(offset, span, coefficients, block);
          }
          add_to(sums[tile.slice * groups + column / lanes<Stored>], block);
        });
    });
    for (Index slice = 1; slice < slices_; ++slice)
      for (Index group = 0; group < groups; ++group) add_to(sums[group], sums[slice * groups + group]);
  }

  void write(Table table) const {
    const bool streaming = worth_streaming<Stored>(height_ * width_, width_);
    for_each_tile([&](const Operator& op, Tile tile) REGLUON_INLINE_LAMBDA {
      const Index width = width_, padded = padded_, lookahead = divide_up(1024, tile.columns) * width;
      const Real<Stored>* first = table + tile.left;
      for (Index start = tile.top * width + tile.left; start < tile.bottom * width; start += width)
        write_run(op.output + start, tile.columns, streaming, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
          V coefficients[terms];
          load_columns(coefficients, first + at, padded);
          op.prefetch(start + at + lookahead);
          return op.compute(start + at, span, coefficients);
        });
      if (streaming) finish_streaming();
    });
  }

  const Operator& op_;
  ChannelShape shape_;
  Index height_, width_, padded_, bands_, rows_, slices_;
};

template <class Operator>
void walk_channels(const Operator& op, ChannelShape shape) {
  if (shape.inner >= 16) PlaneWalk<Operator>(op, shape).run();
  else ColumnWalk<Operator>(op, shape).run();
}

}  // namespace regluon::REGLUON_ISA
