#include "kernels/suppression.h"

#include "kernels/simd.h"

namespace regluon::REGLUON_ISA {
namespace {

enum Field { left, top, right, bottom, area, kind, field_count };
constexpr Index width = lanes<float>;

// One vector's worth of survivors. Unused lanes have the class NaN, which equals no other.
struct Group { Floats field[field_count]; };

template <class Value>
REGLUON_INLINE Value length(Value from, Value to, float margin) {
  const Value span = to - from + margin;
  return span > 0 ? span : Value{};
}

bool is_suppressed(const float* box, const Group* groups, Index group_count, const Suppression& task) {
  const auto larger = [](Floats a, float b) REGLUON_INLINE_LAMBDA { return a > b ? a : Floats{} + b; };
  const auto smaller = [](Floats a, float b) REGLUON_INLINE_LAMBDA { return a < b ? a : Floats{} + b; };
  constexpr Index run = 16;  // groups between two looks at the result
  for (Index start = 0; start < group_count; start += run) {
    Floats hits{};
    for (Index index = start; index < least(start + run, group_count); ++index) {
      const Floats* kept = groups[index].field;
      const Floats shared = length(larger(kept[left], box[left]), smaller(kept[right], box[right]), task.margin) *
                            length(larger(kept[top], box[top]), smaller(kept[bottom], box[bottom]), task.margin);
      const Floats total = kept[area] + box[area];
      const Floats overlap = (total > 0 ? shared : Floats{}) / (total > 0 ? total - shared : Floats{} + 1);
      const Floats same = kept[kind] == box[kind] ? Floats{} + 1 : Floats{};
      if (task.inclusive) hits += overlap >= task.threshold ? same : Floats{};
      else hits += overlap > task.threshold ? same : Floats{};
    }
    for (Index lane = 0; lane < width; ++lane)
      if (hits[lane] != 0) return true;
  }
  return false;
}

void suppress_image(const Suppression& task, Index image, Group* groups) {
  Index kept = 0;
  for (Index index = image * task.count; index < (image + 1) * task.count; ++index) {
    if (task.alive[index] == 0) continue;
    float box[field_count];
    __builtin_memcpy(box, task.boxes + 4 * index, 4 * sizeof(float));
    box[area] = length(box[left], box[right], task.margin) * length(box[top], box[bottom], task.margin);
    box[kind] = task.classes[index];
    if (kept >= task.limit || is_suppressed(box, groups, divide_up(kept, width), task)) {
      task.alive[index] = 0;
      continue;
    }
    Group& group = groups[kept / width];
    if (kept % width == 0) group.field[kind] = Floats{} + __builtin_nanf("");
    for (int field = 0; field < field_count; ++field) group.field[field][kept % width] = box[field];
    ++kept;
  }
}

}  // namespace

void suppress(const Suppression& task) {
  const Index groups = divide_up(least(task.count, task.limit), width) + 1;
  const Scratch memory(task.images * groups * sizeof(Group));
  parallel_for(task.images, [&](Index begin, Index end) {
    for (Index image = begin; image < end; ++image)
      suppress_image(task, image, static_cast<Group*>(memory.data) + image * groups);
  });
}

}  // namespace regluon::REGLUON_ISA
