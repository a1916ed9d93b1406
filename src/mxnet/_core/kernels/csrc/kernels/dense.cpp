#include "kernels/dense.h"

#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index most_rows = 96;               // of a chunk, so that one band of x stays in the L1 cache
constexpr Index most_features = 1024;         // of a group, so that its bands stay in the L2 cache
constexpr Index block_units = 4 * tile_rows;  // whose columns of dy are copied side by side
constexpr Index room_floats = most_rows * (most_features + block_units) + block_units * tile_columns;

// Sums the rows [top, top + rows) into the units [first, last) and the features [left, left + columns) of dweight.
void add_chunk(const DenseGradients& task, Index top, Index rows, Index first, Index last, Index left, Index columns,
               float* room) {
  float *const bands = room, *const factors = bands + most_rows * most_features;
  float* const ragged = factors + most_rows * block_units;
  for (Index row = 0; row < rows; ++row)
    for (Index at = 0; at < columns; at += width)
      store(bands + (at / tile_columns * rows + row) * tile_columns + at % tile_columns,
            load_up_to(task.x + (top + row) * task.features + left + at, columns - at), Whole{});

  for (Index unit = first; unit < last; unit += block_units) {
    const Index units = least(block_units, last - unit);
    for (Index row = 0; row < rows; ++row)
      copy_floats(task.dy + (top + row) * task.units + unit, units, factors + row * block_units);
    Lookahead ahead;
    ahead.add(task.dweight, (unit + units) * task.features + left, columns, least(units, last - unit - units),
              task.features);
    ahead.spread_over(pieces_of(units, columns, rows));
    for (Index at = 0; at < columns; at += tile_columns) {
      const Index count = least(tile_columns, columns - at);
      float* const target = task.dweight + unit * task.features + left + at;
      Product product{units, count, rows, factors, 1, block_units, bands + at * rows, tile_columns, target, task.features,
                      top > 0};
      if (count % width) product.c = ragged, product.c_step = tile_columns, product.add = false;
      multiply(product, ahead);
      for (Index row = 0; count % width && row < units; ++row)
        (top > 0 ? add_floats : copy_floats)(ragged + row * tile_columns, count, target + row * task.features);
    }
  }
}

void sum_columns(const DenseGradients& task, Index top, Index rows, Index first, Index last) {
  for_each_vector<float>(last - first, [&](Index at, auto span) {
    Floats sum{};
    for (Index row = top; row < top + rows; ++row) sum += load(task.dy + row * task.units + first + at, span);
    float* const target = task.dbias + first + at;
    store(target, top > 0 ? sum + load(target, span) : sum, span);
  });
}

}  // namespace

// Threads share out the units, as the optimizer's update does, so that it finds the gradient in the same core's cache.
void dense_parameter_gradients(const DenseGradients& task) {
  const Index workers = least(thread_count(), divide_up(task.units, tile_rows));
  const Index chunks = divide_up(task.rows, most_rows);
  for_each_worker(workers, room_floats, [&](Index worker, float* room) {
    const Index first = cut(task.units, workers, worker), last = cut(task.units, workers, worker + 1);
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      const Index top = cut(task.rows, chunks, chunk), rows = cut(task.rows, chunks, chunk + 1) - top;
      if (task.dbias) sum_columns(task, top, rows, first, last);
      for (Index left = 0; task.dweight && left < task.features; left += most_features)
        add_chunk(task, top, rows, first, last, left, least(most_features, task.features - left), room);
    }
  });
}

}  // namespace regluon::REGLUON_ISA
