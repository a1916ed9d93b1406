#include "kernels/int8.h"

#include <cmath>
#ifdef REGLUON_X86
#include <cpuid.h>
#endif

#include "bindings/images.h"

namespace regluon {
namespace {

template <class Number> using Pair = std::array<Number, 2>;

enum class Method { pairs, crossed_pairs, quads, winograd, depthwise };  // the first are the direct method's Int8Products

constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

bool has_vnni() {
#ifdef REGLUON_X86
  // Older compilers have no names for these bits. A virtual machine takes long to give them, so it is asked once.
  static const bool with_avx512 = [] {
    unsigned features = 0, unused;
    return __get_cpuid_count(7, 0, &unused, &unused, &features, &unused) && (features >> 11 & 1);
  }();
  if (instruction_set() == InstructionSet::avx512) return with_avx512;
#endif
#ifdef REGLUON_AVX_VNNI
  static const bool with_avx2 = [] {
    unsigned features = 0, unused;
    return __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) && (features >> 4 & 1);
  }();
  if (instruction_set() == InstructionSet::avx2) return with_avx2;
#endif
  return false;
}

void expect(bool holds, const char* message) {
  if (!holds) throw nb::value_error(message);
}

// Codes, or float32 values.
struct Array : Buffer {
  Array(nb::handle tensor, const char* name, Presence presence = required) : Buffer(tensor, name, presence, floating_or_integer) {
    if (integer() ? integer() != Integer::uint8 && !is_signed() : dtype() != Dtype::float32) reject("be of type uint8, int8 or float32");
  }

  bool is_signed() const { return integer() == Integer::int8; }

  std::uint8_t* codes() const {
    if (*this && !integer()) reject("be of type uint8 or int8");
    return static_cast<std::uint8_t*>(data());
  }

  void expect_shape_of(const Buffer& model) const {
    bool same = rank() == model.rank();
    for (int axis = 0; same && axis < rank(); ++axis) same = extent(axis) == model.extent(axis);
    if (!same) reject("have the shape of the result");
  }

  // Of values for this array. A product with a scale keeps the order, so their bounds can be applied after it.
  Int8Rounding rounding(float scale, const Pair<float>& bounds) const {
    if (!integer()) return {1, bounds[0], bounds[1]};
    expect(scale >= 0, "The scale must not be negative.");
    const float least = is_signed() ? -128 : 0, most = least + 255;
    // An infinite bound times a scale of 0 is NaN, which these functions pass over.
    return {scale, std::fmin(std::fmax(bounds[0] * scale, least), most), std::fmax(std::fmin(bounds[1] * scale, most), least)};
  }
};

struct Images : Array {
  Images(nb::handle tensor, const char* name, Presence presence = required) : Array(tensor, name, presence) {
    if (*this && !is_channels_last(*this)) reject("have the shape (batch, channels, height, width), with the channels last in memory");
  }
};

void convolution(Method method, nb::handle x_, nb::handle weight_, nb::handle totals_, Index groups, Index parts,
                 const Pair<Index>& kernel, const Geometry& geometry, nb::handle multiplier_, nb::handle bias_, nb::handle summand_,
                 float summand_step, const Pair<float>& bounds, float scale, nb::handle y_) {
  const Images x(x_, "x"), y(y_, "y"), summand(summand_, "summand", Buffer::optional);
  const Buffer weight(weight_, "weight", Buffer::required, Buffer::floating_or_integer), multiplier(multiplier_, "multiplier");
  const Buffer totals(totals_, "totals", Buffer::required, Buffer::floating_or_integer), bias(bias_, "bias");
  for (const Index size : kernel) expect(size >= 1 && size <= 1 << 16, "A kernel's sizes must be from 1 to 2**16.");
  const ConvolutionShape shape{x.extent(0), x.extent(1), y.extent(1), checked_axis(x, y, kernel[0], geometry, 0),
                               checked_axis(x, y, kernel[1], geometry, 1)};
  const Index channels = shape.channels, filters = shape.filters, taps = kernel[0] * kernel[1], slice = REGLUON_DISPATCH(int8_slice)();
  expect(groups >= 1 && channels % groups == 0 && filters % groups == 0, "The groups must divide the channels and the filters.");
  expect(parts >= 1 && parts <= (method == Method::winograd ? channels : 1), "Only Winograd's method has parts, of one channel at least.");
  expect(taps * (channels / groups) <= 1 << 16, "A window must have at most 2**16 elements, or its sum might overflow.");
  multiplier.expect_values(Dtype::float32, filters), bias.expect_values(Dtype::float32, filters);
  if (summand) summand.expect_shape_of(y);

  const Index padded = groups * divide_up(filters / groups, slice) * slice, depth = channels / groups * taps;
  if (method == Method::depthwise) {
    expect(groups == channels && groups == filters && groups >= slice, "The depthwise method needs one filter per channel, and a slice of them.");
    weight.expect_values(Integer::int16, divide_up(filters, slice) * slice * 2 * taps);
  } else {
    totals.expect_values(Integer::int32, padded * parts);
    if (method == Method::winograd) {
      expect(kernel[0] == 3 && kernel[1] == 3 && geometry[0] * geometry[1] == 1 && geometry[4] * geometry[5] == 1 && groups == 1 && channels >= slice,
             "Winograd's method needs a 3x3 kernel without stride, dilation or groups, and a slice of channels.");
      weight.expect_values(Integer::int16, padded * parts * 36 * divide_up(channels, 2 * parts) * 2);
    } else if (method == Method::quads) {
      expect(has_vnni() || instruction_set() == InstructionSet::baseline, "This processor has no VNNI for the instruction set in use.");
      weight.expect_values(Integer::int8, padded * divide_up(depth, 4) * 4);
    } else {
      const Index unit = method == Method::crossed_pairs ? 4 : 2;
      weight.expect_values(Integer::int16, padded * divide_up(depth, unit) * unit);
    }
  }

  const Int8Epilogue epilogue{floats(multiplier), floats(bias), summand.codes(), summand.is_signed(), summand_step,
                              y.rounding(scale, bounds), y.integer().has_value(), y.data()};
  const Int8Convolution call{shape, groups, parts, method <= Method::quads ? Int8Products(method) : Int8Products::pairs,
                             x.codes(), x.is_signed(), static_cast<const std::uint8_t*>(weight.data()),
                             static_cast<const std::int32_t*>(totals.data()), epilogue};
  const KernelScope scope(x.size() + y.size() * (1 + depth / 64) + weight.size() / 8);
  if (method == Method::winograd) REGLUON_DISPATCH(int8_winograd)(call);
  else if (method == Method::depthwise) REGLUON_DISPATCH(int8_depthwise)(call);
  else REGLUON_DISPATCH(int8_direct)(call);
}

void quantize(nb::handle x_, float scale, nb::handle y_) {
  const Array x(x_, "x"), y(y_, "y");
  if (x.integer()) x.reject("be of type float32");
  x.expect_shape_of(y);
  for (int axis = 0; axis < x.rank(); ++axis)
    if (x.extent(axis) > 1 && x.stride(axis) != y.stride(axis)) y.reject("be laid out like x");
  std::uint8_t* const codes = y.codes();
  const Int8Rounding rounding = y.rounding(scale, {-HUGE_VALF, HUGE_VALF});
  const KernelScope scope(x.size());
  REGLUON_DISPATCH(int8_quantize)(floats(x), x.size(), rounding, codes);
}

void max_pooling(nb::handle x_, const Pair<Index>& kernel, const Pair<Index>& stride, const Pair<Index>& pad, nb::handle y_) {
  const Images x(x_, "x"), y(y_, "y");
  const std::uint8_t* const codes = x.codes();
  if (y.integer() != x.integer() || y.extent(0) != x.extent(0) || y.extent(1) != x.extent(1))
    y.reject("have the type, the batch and the channels of x");
  const auto axis = [&](int index) {
    const ConvolutionAxis own{x.extent(2 + index), y.extent(2 + index), kernel[index], stride[index], pad[index], 1};
    expect(own.kernel <= largest_step && own.stride >= 1 && own.stride <= largest_step && own.pad >= 0 && own.pad < own.kernel &&
               (own.output - 1) * own.stride - own.pad < own.input,
           "Every window must hold an element of the image, and its sizes must be at most 2**20.");
    return own;
  };
  const ConvolutionShape shape{x.extent(0), x.extent(1), x.extent(1), axis(0), axis(1)};
  const KernelScope scope(x.size() / 4);
  REGLUON_DISPATCH(int8_max_pooling)(shape, codes, x.is_signed(), static_cast<std::uint8_t*>(y.data()));
}

void to_channels_last(nb::handle x_, nb::handle y_) {
  const Array x(x_, "x");
  const Images y(y_, "y");
  std::uint8_t* const codes = y.codes();
  x.expect_shape_of(y), x.expect_values(*y.integer(), y.size());
  const KernelScope scope(x.size());
  REGLUON_DISPATCH(int8_to_channels_last)(static_cast<const std::uint8_t*>(x.data()), x.extent(0), x.extent(1), x.extent(2) * x.extent(3), codes);
}

}  // namespace

void bind_int8(nb::module_& module) {
  using nb::arg;
  nb::enum_<Method>(module, "Int8Method")
      .value("PAIRS", Method::pairs)
      .value("CROSSED_PAIRS", Method::crossed_pairs)
      .value("QUADS", Method::quads)
      .value("WINOGRAD", Method::winograd)
      .value("DEPTHWISE", Method::depthwise);
  module.def("has_vnni", has_vnni);
  module.def("int8_slice", [] { return REGLUON_DISPATCH(int8_slice)(); });
  module.def("int8_convolution", convolution, arg("method"), arg("x"), arg("weight"), arg("totals"), arg("groups"), arg("parts"),
             arg("kernel"), arg("geometry"), arg("multiplier"), arg("bias"), arg("summand").none(), arg("summand_step"), arg("bounds"),
             arg("scale"), arg("y"));
  module.def("int8_quantize", quantize, arg("x"), arg("scale"), arg("y"));
  module.def("int8_max_pooling", max_pooling, arg("x"), arg("kernel"), arg("stride"), arg("pad"), arg("y"));
  module.def("int8_to_channels_last", to_channels_last, arg("x"), arg("y"));
}

}  // namespace regluon
