// Gives the SHA-256 of some bytes, in hexadecimal. A page on plain HTTP has no `crypto.subtle`,
// so there it is worked out here, following FIPS 180-4.
window.benchpubSha256 = (() => {
  "use strict";

  const primes = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const fractionBits = (root) => (root % 1) * 2 ** 32;
  const INITIAL = Int32Array.from(primes.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
  const ROUND = Int32Array.from(primes, (prime) => fractionBits(Math.cbrt(prime)));
  const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

  function padded(bytes) {
    const message = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
    message.set(bytes);
    message[bytes.length] = 0x80;
    const view = new DataView(message.buffer);
    view.setBigUint64(message.length - 8, BigInt(bytes.length) * 8n);
    return view;
  }

  function compress(state, words) {
    for (let t = 16; t < 64; t++) {
      const far = words[t - 15], near = words[t - 2];
      words[t] = words[t - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3))
        + words[t - 7] + (rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10));
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 64; t++) {
      const first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUND[t] + words[t];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      h = g; g = f; f = e; e = (d + first) | 0;
      d = c; c = b; b = a; a = (first + second) | 0;
    }
    [a, b, c, d, e, f, g, h].forEach((word, index) => { state[index] += word; });
  }

  function computed(bytes) {
    const message = padded(bytes), state = INITIAL.slice(), words = new Int32Array(64);
    for (let block = 0; block < message.byteLength; block += 64) {
      for (let t = 0; t < 16; t++) words[t] = message.getInt32(block + 4 * t);
      compress(state, words);
    }
    return Array.from(state).flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff));
  }

  return async (bytes) => {
    const digest = crypto.subtle ? new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)) : computed(bytes);
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  };
})();
