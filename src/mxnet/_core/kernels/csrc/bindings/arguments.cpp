#include "bindings/arguments.h"

namespace regluon {

namespace {

constexpr int dlpack_cpu = 1, dlpack_int = 0, dlpack_uint = 1, dlpack_float = 2, dlpack_bfloat = 4;
constexpr Index least_parallel_elements = 1 << 15;
constexpr const char* dtype_names[] = {"float32", "float64", "float16", "bfloat16"};
constexpr const char* integer_names[] = {"uint8", "int8", "int16", "int32"};

// Never released, because they may be needed until the interpreter ends.
nb::handle tensor_type, to_dlpack, get_num_threads;

// The start of DLPack's table of C functions, which recent versions of PyTorch offer.
struct DLPackExchange {
  std::uint32_t major_version, minor_version;
  const void *earlier_table, *allocate, *export_owned, *import_owned;
  int (*export_borrowed)(void* tensor, DLTensor* view);
};

int (*export_borrowed)(void* tensor, DLTensor* view) = nullptr;

// Fills `view`, and gives the object that keeps it valid. Borrowing costs a fraction of a capsule.
nb::object export_tensor(nb::handle tensor, DLTensor& view) {
  if (export_borrowed) {
    if (export_borrowed(tensor.ptr(), &view) != 0) throw nb::python_error();
    return nb::borrow(tensor);
  }
  nb::object capsule = to_dlpack(tensor);
  const void* exported = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (!exported) throw nb::python_error();
  view = *static_cast<const DLTensor*>(exported);
  return capsule;
}

std::optional<Dtype> dtype_of(const DLTensor& view) {
  if (view.type_lanes != 1) return {};
  if (view.type_code == dlpack_bfloat && view.type_bits == 16) return Dtype::bfloat16;
  if (view.type_code == dlpack_float && view.type_bits == 16) return Dtype::float16;
  if (view.type_code == dlpack_float && view.type_bits == 32) return Dtype::float32;
  if (view.type_code == dlpack_float && view.type_bits == 64) return Dtype::float64;
  return {};
}

std::optional<Integer> integer_of(const DLTensor& view) {
  if (view.type_lanes != 1) return {};
  if (view.type_code == dlpack_uint && view.type_bits == 8) return Integer::uint8;
  if (view.type_code == dlpack_int && view.type_bits == 8) return Integer::int8;
  if (view.type_code == dlpack_int && view.type_bits == 16) return Integer::int16;
  if (view.type_code == dlpack_int && view.type_bits == 32) return Integer::int32;
  return {};
}

[[noreturn]] void wrong_type(const char* name, const std::string& expectation) {
  throw nb::type_error((name + (" must be " + expectation) + ".").c_str());
}

}  // namespace

void connect_to_torch() {
  const nb::module_ torch = nb::module_::import_("torch");
  tensor_type = nb::object(torch.attr("Tensor")).release();
  get_num_threads = nb::object(torch.attr("get_num_threads")).release();
  // Several times cheaper than Tensor.__dlpack__, which is written in Python.
  to_dlpack = nb::object(nb::module_::import_("torch.utils.dlpack").attr("to_dlpack")).release();
  const nb::object table = nb::getattr(tensor_type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(table.ptr(), "dlpack_exchange_api")) {
    const auto* exchange = static_cast<const DLPackExchange*>(PyCapsule_GetPointer(table.ptr(), "dlpack_exchange_api"));
    if (exchange->major_version == 1) export_borrowed = exchange->export_borrowed;
  }
  const nb::object extension = nb::module_::import_("importlib.util").attr("find_spec")("torch._C");
  adopt_threads_of(nb::str(extension.attr("origin")).c_str());
}

Buffer::Buffer(nb::handle tensor, const char* name, Presence presence, Numbers numbers) : name_(name) {
  if (presence == optional && tensor.is_none()) return;
  if (!PyObject_TypeCheck(tensor.ptr(), reinterpret_cast<PyTypeObject*>(tensor_type.ptr())))
    wrong_type(name, std::string("a tensor, got ") + nb::inst_name(tensor).c_str());
  owner_ = export_tensor(tensor, view_);
  if (view_.device_type != dlpack_cpu) wrong_type(name, "on the CPU");
  const std::optional<Dtype> dtype = dtype_of(view_);
  if (numbers == floating_or_integer) integer_ = integer_of(view_);
  if (!dtype && !integer_)
    wrong_type(name, numbers == floating ? "of type float16, bfloat16, float32 or float64"
                                         : "of type uint8, int8, int16, int32 or a floating-point one");
  dtype_ = dtype.value_or(dtype_);
  size_ = 1;
  for (int axis = 0; axis < rank(); ++axis) size_ *= extent(axis);
  if (size_ == 0) reject("have at least one element");
  if (!view_.data) reject("have memory behind it");
  if (!is_dense()) reject("be contiguous in some order of its axes");
  data_ = static_cast<char*>(view_.data) + view_.byte_offset;
}

int Buffer::rank() const { return view_.rank; }
Index Buffer::extent(int axis) const { return view_.shape[axis]; }

Index Buffer::stride(int axis) const {
  if (view_.strides) return view_.strides[axis];
  Index step = 1;
  for (int later = axis + 1; later < rank(); ++later) step *= extent(later);
  return step;
}

ChannelShape Buffer::around(int axis) const {
  if (axis < 0 || axis >= rank()) reject("have an axis " + std::to_string(axis));
  const Index channels = extent(axis), inner = channels == 1 ? 1 : stride(axis);
  return {size_ / (channels * inner), channels, inner};
}

// Dense means that some axis steps by 1, another by that axis's extent, and so on until all elements are covered.
bool Buffer::is_dense() const {
  for (Index covered = 1; covered < size_;) {
    int axis = rank() - 1;
    while (axis >= 0 && (extent(axis) == 1 || stride(axis) != covered)) --axis;
    if (axis < 0) return false;
    covered *= extent(axis);
  }
  return true;
}

bool Buffer::is_row_major() const {
  Index step = 1;
  for (int axis = rank() - 1; axis >= 0; step *= extent(axis--))
    if (extent(axis) != 1 && stride(axis) != step) return false;
  return true;
}

const Buffer& Buffer::expect_like(const Buffer& model) const {
  if (!owner_) return *this;
  bool same = dtype_ == model.dtype_ && integer_ == model.integer_ && rank() == model.rank();
  for (int axis = 0; same && axis < rank(); ++axis)
    same = extent(axis) == model.extent(axis) && (extent(axis) == 1 || stride(axis) == model.stride(axis));
  if (!same) reject(std::string("be laid out like ") + model.name_ + " (" + model.describe() + ")");
  return *this;
}

const Buffer& Buffer::expect_values(Dtype dtype, Index count) const {
  if (owner_ && (integer_ || dtype_ != dtype || size_ != count || !is_row_major()))
    reject("hold " + std::to_string(count) + " " + dtype_names[int(dtype)] + " values in row-major order");
  return *this;
}

const Buffer& Buffer::expect_values(Integer integer, Index count) const {
  if (owner_ && (integer_ != integer || size_ != count || !is_row_major()))
    reject("hold " + std::to_string(count) + " " + integer_names[int(integer)] + " values in row-major order");
  return *this;
}

void Buffer::reject(const std::string& expectation) const {
  throw nb::value_error((name_ + (" must " + expectation) + ", got " + describe() + ".").c_str());
}

std::string Buffer::describe() const {
  if (!owner_) return "None";
  std::string shape, strides;
  for (int axis = 0; axis < rank(); ++axis) {
    shape += (axis ? ", " : "") + std::to_string(extent(axis));
    strides += (axis ? ", " : "") + std::to_string(stride(axis));
  }
  const char* type = integer_ ? integer_names[int(*integer_)] : dtype_names[int(dtype_)];
  return type + (" of shape [" + shape) + "] and strides [" + strides + "]";
}

KernelScope::KernelScope(Index elements) {
  const bool large = elements >= least_parallel_elements;
  set_thread_count(large ? nb::cast<int>(get_num_threads()) : 1);
  if (large) released_.emplace();
}

}  // namespace regluon
