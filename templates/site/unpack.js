// Undoes writers/site/packing.py: JSON, compressed with DEFLATE (RFC 1951), as Base64.
// The browser's own DecompressionStream would do, but iPhones have it only from iOS 16.4.

function unpack(base64) {
  const input = atob(base64);
  let [output, size, position] = [new Uint8Array(1 << 18), 0, 0];

  function bits(count) {
    let value = 0;
    for (let i = 0; i < count; i++, position++) value |= ((input.charCodeAt(position >> 3) >> (position & 7)) & 1) << i;
    return value;
  }
  function put(byte) {
    if (size === output.length) {
      const full = output;
      (output = new Uint8Array(size * 2)).set(full);
    }
    output[size++] = byte;
  }
  // From the length of each symbol's Huffman code, a function that reads one symbol.
  function reader(lengths) {
    const symbols = [...lengths.keys()].filter((symbol) => lengths[symbol]).sort((a, b) => lengths[a] - lengths[b]);
    const counts = new Uint16Array(16);
    for (const symbol of symbols) counts[lengths[symbol]]++;
    return () => {
      for (let length = 1, code = 0, shorter = 0; length < 16; shorter += counts[length++]) {
        code = code * 2 + bits(1);
        if (code < counts[length]) return symbols[shorter + code];
        code -= counts[length];
      }
      throw new RangeError("not DEFLATE");
    };
  }
  function listedCodes() {
    const [literals, distances, listed] = [bits(5) + 257, bits(5) + 1, bits(4) + 4];
    const ofLengths = Array(19).fill(0);
    for (const symbol of [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15].slice(0, listed)) ofLengths[symbol] = bits(3);
    const [next, lengths] = [reader(ofLengths), []];
    while (lengths.length < literals + distances) {
      const symbol = next();
      if (symbol < 16) lengths.push(symbol);
      else if (symbol === 16) lengths.push(...Array(3 + bits(2)).fill(lengths.at(-1)));
      else lengths.push(...Array(symbol === 17 ? 3 + bits(3) : 11 + bits(7)).fill(0));
    }
    return [lengths.slice(0, literals), lengths.slice(literals)];
  }
  const fixedCodes = () => [Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280), Array(30).fill(5)];
  // Lengths and distances: each `step` symbols take one more extra bit than those before.
  function ranged(symbol, step) {
    const extra = Math.floor(symbol / step) - 1;
    return extra < 1 ? symbol : ((step + (symbol % step)) << extra) + bits(extra);
  }

  for (let isLast = 0; !isLast;) {
    isLast = bits(1);
    const type = bits(2);
    if (type === 0) { // Stored as it is, from the next whole byte.
      position = (position + 7) & ~7;
      for (let left = bits(32) & 0xffff; left > 0; left--) put(bits(8));
      continue;
    }
    const [literal, distance] = (type === 1 ? fixedCodes() : listedCodes()).map(reader);
    for (let symbol = literal(); symbol !== 256; symbol = literal()) {
      if (position > input.length * 8) throw new RangeError("cut short");
      if (symbol < 256) put(symbol);
      else {
        const length = symbol === 285 ? 258 : ranged(symbol - 257, 4) + 3;
        const back = ranged(distance(), 2) + 1;
        for (let i = 0; i < length; i++) put(output[size - back]);
      }
    }
  }
  return JSON.parse(new TextDecoder().decode(output.subarray(0, size)));
}
