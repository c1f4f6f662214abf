#include "formulas/colour.h"

#define NDOPS_KERNEL_FILE "formulas/colour.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class V>
std::array<V, 3> rgbToHsv(V r, V g, V b) {
  const V value = max(r, max(g, b));
  const V chroma = value - min(r, min(g, b));

  // Sixths of a turn, from the strongest primary.
  const V lead = where(value == r, g - b, where(value == g, b - r, r - g));
  const V primary = where(value == r, where(g < b, 6, 0), where(value == g, 2, 4));
  const V hue = (lead / chroma + primary) / 6;
  return {where(chroma == 0, 0, hue), where(value == 0, 0, chroma / value), value};
}
NDOPS_MAP_KERNEL(rgbToHsv, RealTypes, .inputs = 3, .cost = 8)

/// A hue outside [0, 1) extends the last sixth of the circle.
template <class V>
std::array<V, 3> hsvToRgb(V hue, V saturation, V value) {
  const V k = 6 * hue;
  const V chroma = value * saturation;
  const auto inside = k >= 0 && k < 5;

  // The share of the chroma that each primary lacks.
  const V red = where(inside, clamp(min(k - 1, 5 - k), 0, 1), 0);
  const V green = where(inside, clamp(max(1 - k, k - 3), 0, 1), 1);
  const V blue = where(inside, clamp(3 - k, 0, 1), k - 5);
  return {value - chroma * red, value - chroma * green, value - chroma * blue};
}
NDOPS_MAP_KERNEL(hsvToRgb, RealTypes, .inputs = 3, .cost = 8)

template <class V>
std::array<V, 3> shiftHue(V r, V g, V b, V shift) {
  const auto [hue, saturation, value] = rgbToHsv(r, g, b);
  const V shifted = hue + shift;
  const V wrapped = shifted + where(shifted > 1, -1, where(shifted < 0, 1, 0));
  return hsvToRgb(wrapped, saturation, value);
}
NDOPS_MAP_KERNEL(shiftHue, RealTypes, .inputs = 3, .constants = 1, .cost = 12)

template <class V>
std::array<V, 3> scaleSaturation(V r, V g, V b, V factor) {
  const auto [hue, saturation, value] = rgbToHsv(r, g, b);
  return hsvToRgb(hue, clamp(saturation * factor, 0, 1), value);
}
NDOPS_MAP_KERNEL(scaleSaturation, RealTypes, .inputs = 3, .constants = 1, .cost = 12)

template <class V>
V weighChannels(V x, V y, V z, V a, V b, V c) {
  return a * x + b * y + c * z;
}
NDOPS_MAP_KERNEL(weighChannels, RealTypes, .inputs = 3, .constants = 3, .cost = 3)

template <class V>
std::array<V, 3> mixChannels(V x, V y, V z, V xx, V xy, V xz, V yx, V yy, V yz, V zx, V zy, V zz) {
  return {weighChannels(x, y, z, xx, xy, xz), weighChannels(x, y, z, yx, yy, yz),
          weighChannels(x, y, z, zx, zy, zz)};
}
NDOPS_MAP_KERNEL(mixChannels, RealTypes, .inputs = 3, .constants = 9, .cost = 6)

template <class V>
V adjustContrast(V x, V sum, V count, V factor) {
  const V mean = sum / count;
  return (x - mean) * factor + mean;
}
NDOPS_MAP_KERNEL(adjustContrast, RealTypes, .inputs = 2, .constants = 2, .cost = 2)

NDOPS_END_TARGET_CODE
