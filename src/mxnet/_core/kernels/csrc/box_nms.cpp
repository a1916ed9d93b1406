#include "box_nms.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/suppression.h"

namespace regluon {
namespace {

struct Candidate {
  float score;
  Index row;

  bool operator<(const Candidate& other) const { return score > other.score || (score == other.score && row < other.row); }
};

std::vector<Candidate> best_first(const BoxNms& task, const float* x) {
  std::vector<Candidate> found;
  float bar = task.least_score;
  const auto keep_best = [&] {
    std::nth_element(found.begin(), found.begin() + (task.most - 1), found.end());
    found.resize(task.most);
    bar = found.back().score;  // a later row loses a tie
  };
  for (Index row = 0; row < task.count; ++row) {
    const float* const fields = x + row * task.fields;
    if (!(fields[task.score] > bar) || (task.id >= 0 && fields[task.id] == task.background)) continue;
    found.push_back({fields[task.score], row});
    if (Index(found.size()) == 4 * task.most) keep_best();
  }
  if (Index(found.size()) > task.most) keep_best();
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

void box_nms(const BoxNms& task, const float* x, float* y) {
  const Index size = task.count * task.fields;
  std::vector<std::vector<Candidate>> ranked;
  Index most = 0;
  for (Index image = 0; image < task.images; ++image)
    most = std::max(most, Index(ranked.emplace_back(best_first(task, x + image * size)).size()));
  std::vector<float> boxes(task.images * most * 4), classes(task.images * most), alive(task.images * most);
  for (Index image = 0; image < task.images; ++image)
    for (Index place = 0; place < Index(ranked[image].size()); ++place) {
      const float* const fields = x + image * size + ranked[image][place].row * task.fields;
      const Index at = image * most + place;
      std::copy_n(fields + task.coordinates, 4, &boxes[at * 4]);
      classes[at] = task.across_classes || task.id < 0 ? 0 : std::trunc(fields[task.id]);
      alive[at] = 1;
    }
  REGLUON_DISPATCH(suppress)({boxes.data(), classes.data(), alive.data(), task.images, most, most, task.overlap, false, 0});
  parallel_for(task.images, [&](Index begin, Index end) {
    for (Index image = begin; image < end; ++image) {
      float* target = y + image * size;
      for (Index place = 0; place < most; ++place)
        if (alive[image * most + place] != 0)
          target = std::copy_n(x + image * size + ranked[image][place].row * task.fields, task.fields, target);
      // This file is compiled for the baseline, and the C library copies with wider instructions.
      const Index rest = y + (image + 1) * size - target;
      std::fill_n(target, std::min<Index>(rest, 1024), -1.0f);
      for (Index done = 1024; done < rest; done += 1024) std::copy_n(target, std::min<Index>(1024, rest - done), target + done);
    }
  });
}

}  // namespace regluon
