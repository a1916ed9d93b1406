// A CPU allocator for PyTorch that aligns inside a plain malloc block. `heap.py` says why.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "bindings/arguments.h"

namespace regluon {

#if defined(__GLIBC__) && defined(__x86_64__)

using Deleter = void (*)(void*);

// The module is not linked to PyTorch, so these two declare the binary layout of c10::DataPtr and c10::Allocator.
struct DataPtr {
  void* data;
  Deleter deleter;
  void* context;
  std::int8_t device_type = 0, device_index = -1;  // the CPU

  DataPtr(void* memory, Deleter release) : data(memory), deleter(release), context(memory) {}
  DataPtr(const DataPtr&) = delete;
  ~DataPtr() {}  // a class with a destructor is returned through memory, as the real one is
};

// Outside the unnamed namespace, or the compiler would assume that it sees every subclass.
struct TorchAllocator {
  virtual ~TorchAllocator() = default;
  virtual DataPtr allocate(std::size_t bytes) = 0;
  virtual bool is_simple_data_ptr(const DataPtr& pointer) const = 0;
  virtual Deleter raw_deleter() const = 0;
  virtual void copy_data(void* target, const void* source, std::size_t bytes) const = 0;
};

namespace {

constexpr std::size_t alignment = 64;
// It lies where glibc keeps a block's size, and no size is this large.
constexpr std::uint64_t our_tag = 0xfeed'a110'ca7e'd000;

struct Header {
  void* block;
  std::uint64_t tag;
};

TorchAllocator* original = nullptr;

void release(void* data) {
  if (!data) return;
  const Header* header = static_cast<Header*>(data) - 1;
  // oneDNN frees through whichever allocator is current, also what it got from the original one.
  if (header->tag != our_tag) return original->raw_deleter()(data);
  std::free(header->block);
}

struct PaddingAllocator final : TorchAllocator {
  DataPtr allocate(std::size_t bytes) override {
    // malloc aligns to the header's size, so this padding has room for both the header and the shift.
    void* block = bytes && bytes < SIZE_MAX / 2 ? std::malloc(bytes + alignment) : nullptr;
    if (!block) return original->allocate(bytes);  // for its empty pointer, or its error
    void* data = reinterpret_cast<void*>((reinterpret_cast<std::uintptr_t>(block) + alignment) & ~(alignment - 1));
    static_cast<Header*>(data)[-1] = {block, our_tag};
    return {data, release};
  }
  bool is_simple_data_ptr(const DataPtr& pointer) const override { return pointer.data == pointer.context; }
  Deleter raw_deleter() const override { return release; }
  void copy_data(void* target, const void* source, std::size_t bytes) const override {
    std::memcpy(target, source, bytes);
  }
};

// False if PyTorch's own allocator stays: where malloc is not glibc's, or another library has set an allocator.
bool replace_allocator() {
  if (std::getenv("THP_MEM_ALLOC_ENABLE")) return false;  // an option of PyTorch's allocator
  void* c10 = dlopen("libc10.so", RTLD_LAZY | RTLD_NOLOAD);
  void* libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (!c10 || !libc || dlsym(libc, "malloc") != dlsym(RTLD_DEFAULT, "malloc")) return false;
  const auto current = reinterpret_cast<TorchAllocator* (*)()>(dlsym(c10, "_ZN3c1015GetCPUAllocatorEv"));
  const auto standard = reinterpret_cast<TorchAllocator* (*)()>(dlsym(c10, "_ZN3c1022GetDefaultCPUAllocatorEv"));
  const auto set = reinterpret_cast<void (*)(TorchAllocator*, std::uint8_t priority)>(
      dlsym(c10, "_ZN3c1015SetCPUAllocatorEPNS_9AllocatorEh"));
  if (!current || !standard || !set || current() != standard()) return false;
  original = standard();
  set(new PaddingAllocator, 0);  // never deleted: tensors are still freed while the process exits
  return current() != original;
}

}  // namespace

void bind_allocator(nb::module_& module) { module.def("replace_allocator", replace_allocator); }

#else

void bind_allocator(nb::module_&) {}

#endif

}  // namespace regluon
