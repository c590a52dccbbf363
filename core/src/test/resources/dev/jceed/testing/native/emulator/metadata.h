// Reads the subset of MessagePack in which a code object describes its kernels.
#pragma once

#include <string_view>
#include <vector>

#include "../runtime/ledger.h"

namespace jceed_sim {

// A number, a string, an array or a map. A map's items are its keys and values in turn.
struct Metadata {
  uint64_t number = 0;
  std::string text;
  std::vector<Metadata> items;

  // A missing key gives an empty value.
  const Metadata& operator[](const char* key) const {
    static const Metadata missing;
    for (size_t i = 0; i + 1 < items.size(); i += 2)
      if (items[i].text == key) return items[i + 1];
    return missing;
  }

  // Removes one value from the front of the bytes.
  static Metadata read(std::string_view& bytes) {
    const unsigned tag = big_endian(bytes, 1);
    if (tag < 0x80) return {tag};
    if (tag < 0x90) return sequence(bytes, 2 * (tag & 15));
    if (tag < 0xa0) return sequence(bytes, tag & 15);
    if (tag < 0xc0) return {0, std::string(take(bytes, tag & 31))};
    if (tag == 0xc2 || tag == 0xc3) return {tag & 1};
    if (tag >= 0xcc && tag <= 0xcf) return {big_endian(bytes, 1 << (tag - 0xcc))};
    if (tag >= 0xd9 && tag <= 0xdb) return {0, std::string(take(bytes, big_endian(bytes, 1 << (tag - 0xd9))))};
    require(tag == 0xdc || tag == 0xde, invalid_image);
    return sequence(bytes, big_endian(bytes, 2) * (tag == 0xde ? 2 : 1));
  }

 private:
  static std::string_view take(std::string_view& bytes, size_t count) {
    require(count <= bytes.size(), invalid_image);
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  }

  static uint64_t big_endian(std::string_view& bytes, size_t count) {
    uint64_t value = 0;
    for (unsigned char byte : take(bytes, count)) value = value << 8 | byte;
    return value;
  }

  static Metadata sequence(std::string_view& bytes, size_t count) {
    Metadata value;
    while (count--) value.items.push_back(read(bytes));
    return value;
  }
};

}  // namespace jceed_sim
