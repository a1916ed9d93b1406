// Turns PyTorch tensors into checked raw buffers. Kernels trust their arguments, so every check is made here.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <string>

#include "runtime.h"

namespace regluon {

namespace nb = nanobind;

void connect_to_torch();

// The head of what a DLPack capsule points to. The standard fixes this layout.
struct DLTensor {
  void* data;
  std::int32_t device_type, device_id;
  std::int32_t rank;
  std::uint8_t type_code, type_bits;
  std::uint16_t type_lanes;
  const Index* shape;
  const Index* strides;  // in elements; null means row-major
  std::uint64_t byte_offset;
};

enum class Integer { uint8, int8, int16, int32 };

// A tensor on the CPU whose elements fill one block of memory, with its axes in any order.
// Each check raises ValueError or TypeError with the argument's name.
class Buffer {
 public:
  enum Presence { required, optional };
  enum Numbers { floating, floating_or_integer };

  // An optional buffer may be None: its data is then null, and it passes every check.
  Buffer(nb::handle tensor, const char* name, Presence presence = required, Numbers numbers = floating);

  explicit operator bool() const { return owner_.is_valid(); }
  void* data() const { return data_; }
  Dtype dtype() const { return dtype_; }
  std::optional<Integer> integer() const { return integer_; }  // if it has one, dtype() says float32
  Index size() const { return size_; }
  int rank() const;
  Index extent(int axis) const;
  Index stride(int axis) const;
  ChannelShape around(int axis) const;

  const Buffer& expect_like(const Buffer& model) const;  // the same type, shape and order in memory
  const Buffer& expect_values(Dtype dtype, Index count) const;  // row-major, of any shape
  const Buffer& expect_values(Integer integer, Index count) const;
  [[noreturn]] void reject(const std::string& expectation) const;

 private:
  bool is_dense() const;
  bool is_row_major() const;
  std::string describe() const;

  const char* name_;
  nb::object owner_;
  DLTensor view_{};
  void* data_ = nullptr;
  Dtype dtype_ = Dtype::float32;
  std::optional<Integer> integer_;
  Index size_ = 0;
};

// Hold one around a kernel call. For work on many elements, it takes PyTorch's thread count and releases the GIL.
// Small work keeps the GIL and one thread, which is faster.
class KernelScope {
 public:
  explicit KernelScope(Index elements);

 private:
  std::optional<nb::gil_scoped_release> released_;
};

}  // namespace regluon
