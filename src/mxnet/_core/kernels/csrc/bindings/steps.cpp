// The kinds of step that a plan can hold. Each states all the memory that its kernel touches.
#include "bindings/images.h"
#include "bindings/plan.h"
#include "box_nms.h"
#include "kernels/chain.h"
#include "kernels/depthwise.h"
#include "kernels/layout.h"
#include "kernels/prediction.h"

namespace regluon {
namespace {

using Sizes = std::vector<Index>;
using Axis = std::array<Index, 6>;  // the fields of ConvolutionAxis, in their order
using Bounds = std::pair<float, float>;
using Finish = std::optional<std::array<float, 5>>;
using StridedAddress = std::pair<Address, Sizes>;
using ChainText = std::pair<std::vector<std::tuple<Operation, std::vector<int>, Finish>>, std::vector<StridedAddress>>;
using OptionalChain = std::optional<ChainText>;

void expect(bool holds, const char* message) {
  if (!holds) throw nb::value_error(message);
}

Index extent(const Sizes& shape, const Sizes& steps) {
  expect(shape.size() == steps.size(), "An operand needs one step for each axis.");
  Index last = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) last += checked_product({shape[axis] - 1, steps[axis]});
  return last + 1;
}

Index extent(Index pixels, Index channels, Index pitch) {
  expect(pitch >= channels, "A pitch must be at least the number of channels.");
  return extent({pixels, channels}, {pitch, 1});
}

// A chain whose operands are still addresses. Beside a convolution, its first operand is left out.
class PlannedChain {
 public:
  PlannedChain(Plan& plan, const OptionalChain& text, const Sizes& shape, bool is_beside) {
    if (!text) return;
    operands_ = text->second, first_ = is_beside, image_pixels_ = is_beside ? shape[1] : 0;
    int values = first_ + int(operands_.size());
    expect(values <= most_operands && !text->first.empty() && text->first.size() <= most_instructions,
           "A chain has too many operands or instructions, or none.");
    for (const auto& [address, steps] : operands_) plan.reach(address, extent(shape, steps));
    for (const auto& [operation, sources, finish] : text->first) {
      const auto [scale, shift, low, high, factor] = finish.value_or(std::array<float, 5>{});
      Instruction instruction{operation, {}, finish.has_value(), scale, shift, low, high, factor};
      expect(values > 0 && sources.size() <= 4, "An instruction has one to four sources.");
      for (std::size_t index = 0; index < sources.size(); ++index) {
        expect(sources[index] >= 0 && sources[index] < values, "A source must be an operand or an earlier result.");
        instruction.sources[index] = sources[index];
      }
      instructions_.push_back(instruction), ++values;
    }
  }

  // Null if there is no chain.
  const Chain* bind(const Memory& memory, Chain& room) const {
    if (instructions_.empty()) return nullptr;
    room.instructions = instructions_.data(), room.instruction_count = int(instructions_.size());
    room.operand_count = first_, room.image_pixels = image_pixels_;
    for (const auto& [address, steps] : operands_) {
      Operand& operand = room.operands[room.operand_count++];
      operand.data = memory[address];
      std::copy(steps.begin(), steps.end(), operand.steps);
    }
    return &room;
  }

 private:
  std::vector<Instruction> instructions_;
  std::vector<StridedAddress> operands_;
  int first_ = 0;
  Index image_pixels_ = 0;
};

void add_chain(Plan& plan, const ChainText& text, const Sizes& shape, const Address& y, const Sizes& steps) {
  expect(shape.size() >= 2 && shape.size() <= most_axes, "A chain runs over two to six axes.");
  plan.reach(y, extent(shape, steps));
  ChainLoop loop{nullptr, int(shape.size()), {}, nullptr, {}};
  std::copy(shape.begin(), shape.end(), loop.shape), std::copy(steps.begin(), steps.end(), loop.steps);
  Index count = 1;
  for (const Index size : shape) count = checked_product({count, size});
  plan.add(count, [loop, y, chain = PlannedChain(plan, text, shape, false)](const Memory& memory) {
    Chain room;
    ChainLoop bound = loop;
    bound.chain = chain.bind(memory, room), bound.y = memory[y];
    REGLUON_DISPATCH(run_chain)(bound);
  });
}

// Any output size is safe, since what lies outside the input counts as zeros. So a padding may be one-sided.
ConvolutionAxis convolution_axis(const Axis& sizes) {
  const auto [input, output, kernel, stride, pad, dilate] = sizes;
  for (const Index size : {kernel, stride, dilate}) expect(size >= 1 && size <= largest_step, "A window's sizes must be from 1 to 2**20.");
  expect(input >= 1 && output >= 1 && std::abs(pad) <= largest_step, "An image must not be empty, or padded by more than 2**20.");
  return {input, output, kernel, stride, pad, dilate};
}

struct Images {
  ConvolutionShape shape;
  Index inputs, outputs, taps;  // the first two count pixels, through the whole batch

  Images(const std::array<Index, 3>& counts, const Axis& vertical, const Axis& horizontal)
      : shape{counts[0], counts[1], counts[2], convolution_axis(vertical), convolution_axis(horizontal)},
        inputs(checked_product({shape.batch, shape.vertical.input, shape.horizontal.input})),
        outputs(checked_product({shape.batch, shape.vertical.output, shape.horizontal.output})),
        taps(shape.vertical.kernel * shape.horizontal.kernel) {
    expect(shape.batch >= 1 && shape.channels >= 1 && shape.filters >= 1, "Images must not be empty.");
  }

  Sizes output_axes() const { return {shape.batch, outputs / shape.batch, shape.filters}; }
};

Index packed_size(Index filters, Index terms) { return checked_product({(filters + band - 1) / band * band, terms}); }

// `spread` has the output's full height and width, and then the first row, the first column and the two strides.
void add_convolution(Plan& plan, const std::array<Index, 3>& counts, const Axis& vertical, const Axis& horizontal, Index groups,
                     const Address& x, Index x_pitch, const Address& weight, const OptionalAddress& bias,
                     const OptionalAddress& addend, const Address& y, Index y_pitch, const Bounds& bounds,
                     const OptionalChain& before, const OptionalChain& after, const std::optional<Axis>& spread) {
  const Images images(counts, vertical, horizontal);
  const ConvolutionShape& shape = images.shape;
  const ConvolutionAxis &v = shape.vertical, &h = shape.horizontal;
  expect(groups == 1 || (groups > 1 && shape.channels % groups == 0 && shape.filters % (groups * vector_floats()) == 0),
         "Each group must have whole vectors of filters.");
  expect(!before || (images.taps == 1 && groups == 1 && v.pad == 0 && h.pad == 0 && v.stride == 1 && h.stride == 1 &&
                     v.input == v.output && h.input == h.output),
         "Only a pointwise convolution can have a chain before it.");
  const auto [height, breadth, top, left, down, across] = spread.value_or(Axis{v.output, h.output, 0, 0, 1, 1});
  expect(top >= 0 && left >= 0 && down >= 1 && across >= 1 && top + checked_product({v.output - 1, down}) < height &&
             left + checked_product({h.output - 1, across}) < breadth,
         "The results must lie inside the output.");
  const Index terms = checked_product({shape.channels / groups, images.taps}), plane = checked_product({height, breadth});
  plan.reach(x, extent(images.inputs, shape.channels, x_pitch));
  plan.reach(weight, packed_size(shape.filters, terms)), plan.reach(bias, shape.filters);
  for (const OptionalAddress& each : {addend, OptionalAddress(y)})
    plan.reach(each, extent(checked_product({shape.batch, plane}), shape.filters, y_pitch));
  const PlacedConvolution placed{{shape, ConvolutionMethod::fastest, Dtype::float32, nullptr, nullptr, true, {}, nullptr},
                                 groups, x_pitch, y_pitch, {height, top, down}, {breadth, left, across}, nullptr};
  const PlannedChain first(plan, before, {shape.batch, images.inputs / shape.batch, shape.channels}, true);
  const PlannedChain last(plan, after, {shape.batch, plane, shape.filters}, true);
  // Weights that are read for few pixels cost as much as some eight pixels do.
  plan.add((images.outputs + 8) * shape.filters * (1 + terms / 16), [=](const Memory& memory) {
    Chain rooms[2];
    PlacedConvolution call = placed;
    call.plain.x = memory[x], call.plain.weight = memory[weight], call.plain.y = memory[y];
    call.plain.epilogue = {memory[bias], memory[addend], bounds.first, bounds.second, last.bind(memory, rooms[1])};
    call.prologue = first.bind(memory, rooms[0]);
    REGLUON_DISPATCH(placed_convolution)(call);
  });
}

// With a `first_weight`, a pointwise convolution of `counts[1]` channels comes first.
void add_depthwise(Plan& plan, const std::array<Index, 3>& counts, const Axis& vertical, const Axis& horizontal, const Address& x,
                   const Address& weight, const OptionalAddress& bias, const OptionalAddress& addend, const Address& y,
                   const Bounds& bounds, const OptionalChain& after, const OptionalAddress& first_weight,
                   const OptionalAddress& first_bias, const Bounds& first_bounds) {
  const Images images(counts, vertical, horizontal);
  const Index inputs = images.shape.channels, channels = images.shape.filters;
  expect(first_weight ? !addend : inputs == channels, "A depthwise convolution keeps its channels, or has no addend.");
  for (const ConvolutionAxis& axis : {images.shape.vertical, images.shape.horizontal})
    expect(axis.pad >= 0 && (axis.output - 1) * axis.stride + (axis.kernel - 1) * axis.dilate < axis.input + 2 * axis.pad,
           "The windows must lie inside the padded image.");
  ConvolutionShape shape = images.shape;
  shape.channels = channels;
  plan.reach(x, checked_product({images.inputs, inputs}));
  plan.reach(weight, checked_product({images.taps, channels})), plan.reach(first_weight, packed_size(channels, inputs));
  plan.reach(bias, channels), plan.reach(first_bias, channels);
  for (const OptionalAddress& each : {addend, OptionalAddress(y)}) plan.reach(each, checked_product({images.outputs, channels}));
  const PlannedChain last(plan, after, images.output_axes(), true);
  plan.add((images.inputs + images.outputs) * channels, [=](const Memory& memory) {
    Chain room;
    const Epilogue epilogue{memory[bias], memory[addend], bounds.first, bounds.second, last.bind(memory, room)};
    const DepthwiseForward call{shape, memory[x], memory[weight], epilogue, memory[y]};
    if (!first_weight) return REGLUON_DISPATCH(depthwise_forward)(call);
    REGLUON_DISPATCH(expanded_depthwise_forward)
    ({call, inputs, memory[first_weight], {memory[first_bias], nullptr, first_bounds.first, first_bounds.second}});
  });
}

void add_pooling(Plan& plan, PoolingKind kind, Index batch, Index channels, const Axis& vertical, const Axis& horizontal,
                 const Address& x, Index x_pitch, const Address& y, Index y_pitch) {
  const Images images({batch, channels, channels}, vertical, horizontal);
  const auto axis = [](const ConvolutionAxis& each) { return PoolingAxis{each.input, each.output, each.kernel, each.stride, each.pad}; };
  const Pooling call{kind, Dtype::float32, true, batch, channels, axis(images.shape.vertical), axis(images.shape.horizontal), nullptr};
  plan.reach(x, extent(images.inputs, channels, x_pitch)), plan.reach(y, extent(images.outputs, channels, y_pitch));
  plan.add(images.outputs * channels * images.taps / 2,
           [=](const Memory& memory) { REGLUON_DISPATCH(pool_images)(call, memory[x], x_pitch, memory[y], y_pitch); });
}

void add_dense(Plan& plan, Index rows, Index features, Index units, const Address& x, const Address& weight,
               const OptionalAddress& bias, const Address& y) {
  constexpr Index few_rows = 15;  // with more, arranging the weights pays
  expect(rows >= 1 && features >= 1 && units >= 1, "A dense layer must not be empty.");
  plan.reach(x, checked_product({rows, features})), plan.reach(y, checked_product({rows, units}));
  plan.reach(weight, checked_product({units, features})), plan.reach(bias, units);
  plan.add((rows + 3) * units * (1 + features / 16), [=](const Memory& memory) {
    if (rows <= few_rows)
      return REGLUON_DISPATCH(dense_of_few_rows)({rows, features, units, memory[x], memory[weight], memory[bias], memory[y]});
    const ConvolutionAxis pixel{1, 1, 1, 1, 0, 1};
    REGLUON_DISPATCH(convolution_forward)
    ({{rows, features, units, pixel, pixel}, ConvolutionMethod::direct, Dtype::float32, memory[x], memory[weight], false,
      {memory[bias], nullptr, -__builtin_inff(), __builtin_inff()}, memory[y]});
  });
}

void add_transposition(Plan& plan, const std::array<Index, 4>& sizes, bool to_pixels, Index pad_width, const Address& x, const Address& y) {
  const ImageShape shape{sizes[0], sizes[1], sizes[2], sizes[3]};
  expect(pad_width >= 0 && pad_width <= (to_pixels ? largest_step : 0), "Only channels-last images can be padded, by up to 2**20.");
  const Index lines = checked_product({shape.batch, shape.channels, shape.height}), count = checked_product({lines, shape.width});
  expect(count > 0, "Images must not be empty.");
  plan.reach(x, count), plan.reach(y, checked_product({lines, shape.width + 2 * pad_width}));
  plan.add(count, [=](const Memory& memory) {
    to_pixels ? REGLUON_DISPATCH(to_channels_last)(memory[x], shape, 0, pad_width, memory[y])
              : REGLUON_DISPATCH(to_row_major)(memory[x], shape, memory[y]);
  });
}

void add_softmax(Plan& plan, Index rows, Index columns, const Address& x, const Address& y) {
  const Index count = checked_product({rows, columns});
  plan.reach(x, count), plan.reach(y, count);
  plan.add(4 * count, [=](const Memory& memory) { REGLUON_DISPATCH(softmax_of_rows)(memory[x], rows, columns, memory[y]); });
}

void add_box_nms(Plan& plan, const std::array<Index, 3>& shape, const std::array<Index, 3>& fields, Index most, float overlap,
                 float least_score, float background, bool across_classes, const Address& x, const Address& y) {
  const BoxNms task{shape[0], shape[1], shape[2], fields[0], fields[1], fields[2], most, overlap, least_score, background, across_classes};
  expect(task.coordinates >= 0 && task.coordinates <= task.fields - 4 && task.score >= 0 && task.score < task.fields &&
             task.id < task.fields && most >= 1 && most <= task.count,
         "The fields must lie inside a row, and one box at least must take part.");
  const Index count = checked_product({task.images, task.count, task.fields});
  plan.reach(x, count), plan.reach(y, count);
  plan.add(count, [=](const Memory& memory) { box_nms(task, memory[x], memory[y]); });
}

}  // namespace

void bind_steps(nb::class_<Plan>& plan, nb::module_& module) {
  using nb::arg;
  nb::enum_<Operation> operations(module, "Operation");
  int number = 0;
  for (const char* name : {"COPY", "ADD", "SUBTRACT", "MULTIPLY", "DIVIDE", "MAXIMUM", "MINIMUM", "GREATER", "GREATER_EQUAL", "EQUAL",
                           "SELECT", "LEAK", "NORMALIZE", "ABSOLUTE", "SQUARE_ROOT", "EXPONENTIAL", "SIGMOID", "TANH", "GATE"})
    operations.value(name, Operation(number++));
  module.attr("CHAIN_LIMITS") = nb::make_tuple(most_instructions, most_operands, most_axes);
  module.def("vector_floats", vector_floats);
  plan.def("chain", add_chain, arg("chain"), arg("shape"), arg("y"), arg("steps"));
  plan.def("convolution", add_convolution, arg("counts"), arg("vertical"), arg("horizontal"), arg("groups"), arg("x"), arg("x_pitch"),
           arg("weight"), arg("bias").none(), arg("addend").none(), arg("y"), arg("y_pitch"), arg("bounds"), arg("before").none(),
           arg("after").none(), arg("spread").none());
  plan.def("depthwise", add_depthwise, arg("counts"), arg("vertical"), arg("horizontal"), arg("x"), arg("weight"), arg("bias").none(),
           arg("addend").none(), arg("y"), arg("bounds"), arg("after").none(), arg("first_weight").none(), arg("first_bias").none(),
           arg("first_bounds"));
  plan.def("pooling", add_pooling, arg("kind"), arg("batch"), arg("channels"), arg("vertical"), arg("horizontal"), arg("x"),
           arg("x_pitch"), arg("y"), arg("y_pitch"));
  plan.def("dense", add_dense, arg("rows"), arg("features"), arg("units"), arg("x"), arg("weight"), arg("bias").none(), arg("y"));
  plan.def("transposition", add_transposition, arg("shape"), arg("to_pixels"), arg("pad_width"), arg("x"), arg("y"));
  plan.def("softmax", add_softmax, arg("rows"), arg("columns"), arg("x"), arg("y"));
  plan.def("box_nms", add_box_nms, arg("shape"), arg("fields"), arg("most"), arg("overlap"), arg("least_score"), arg("background"),
           arg("across_classes"), arg("x"), arg("y"));
}

}  // namespace regluon
