// Reads the frames that ui/engine/wire.py packs.

export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const told = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));

  function revive(value, before) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item, index) => revive(item, before?.[index]));
    if (value.$ === "same") return before;
    if (value.$ === "floats") return new Float64Array(buffer, 4 + length + value.start, value.size);
    if (value.$) {
      const bytes = new Uint8Array(buffer, 4 + length + value.start, value.size);
      if (value.$ === "xor") for (let i = 0; i < bytes.length; i++) bytes[i] ^= before[i];
      return bytes;
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revive(item, before?.[key])]));
  }

  const frames = [];
  for (const frame of told) frames.push(revive(frame, frames.at(-1)));
  return frames;
}
