#pragma once

#include <numeric>
#include <vector>

namespace shaderc_cook {

/// Union-find over the positions of a list.
class Partition {
public:
    explicit Partition(std::size_t size) : parents_(size) {
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }

    std::size_t leader_of(std::size_t element) {
        while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
        return element;
    }

    void unite(std::size_t a, std::size_t b) { parents_[leader_of(a)] = leader_of(b); }

private:
    std::vector<std::size_t> parents_;
};

}  // namespace shaderc_cook
