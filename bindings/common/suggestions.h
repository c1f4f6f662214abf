// What a misspelt name may have meant.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ndops {

/// The letters to add, drop, replace or swap with a neighbour. Case does not count.
inline std::size_t editDistance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };

  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

/// Such as "; did you mean selu or elu?", and empty if no name is close.
inline std::string suggestionsFor(std::string_view typed, const std::vector<std::string>& names) {
  constexpr std::size_t kMostSuggestions = 3;
  const std::size_t tolerance = std::min<std::size_t>(1 + typed.size() / 5, 3);

  std::vector<std::pair<std::size_t, std::string>> close;
  for (const std::string& name : names) {
    if (typed.size() > name.size() + tolerance) continue;

    const std::size_t distance = editDistance(typed, name);
    const bool isPart = typed.size() > 2 && name.find(typed) != std::string::npos;
    if (distance <= tolerance || isPart) close.emplace_back(distance, name);
  }
  std::sort(close.begin(), close.end());
  close.resize(std::min(close.size(), kMostSuggestions));

  std::string text;
  for (std::size_t k = 0; k < close.size(); ++k) {
    text += k == 0 ? "; did you mean " : k + 1 < close.size() ? ", " : " or ";
    text += close[k].second;
  }
  return close.empty() ? text : text + "?";
}

}  // namespace ndops
