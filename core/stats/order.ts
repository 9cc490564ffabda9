const DIGITS = 4;
const RADIX = 2 ** 16;
/** For fewer values, clearing the radix sort's counters costs more than comparing does. */
const MIN_FOR_RADIX = 4000;

/** The positions of non-negative values, from the least up. Equal values keep their order. */
export function risingOrder(values: Float64Array): Uint32Array {
  let order = new Uint32Array(values.length);
  for (let index = 0; index < order.length; index++) order[index] = index;
  if (values.length < MIN_FOR_RADIX)
    return order.sort((a, b) => (values[a] ?? 0) - (values[b] ?? 0));

  // The bits of non-negative doubles sort as their values do. The mask drops the sign of −0.
  const digits = new Uint16Array(values.buffer, values.byteOffset, values.length * DIGITS);
  const starts = new Uint32Array(RADIX + 1);
  let next = new Uint32Array(values.length);
  for (let place = 0; place < DIGITS; place++) {
    const mask = place === DIGITS - 1 ? 0x7fff : 0xffff;
    const digitOf = (index: number) => (digits[index * DIGITS + place] ?? 0) & mask;
    const take = (slot: number) => {
      const taken = starts[slot] ?? 0;
      starts[slot] = taken + 1;
      return taken;
    };
    starts.fill(0);
    for (let index = 0; index < order.length; index++) take(digitOf(index) + 1);
    for (let slot = 1; slot < RADIX; slot++)
      starts[slot] = (starts[slot] ?? 0) + (starts[slot - 1] ?? 0);
    for (let rank = 0; rank < order.length; rank++) {
      const index = order[rank] ?? 0;
      next[take(digitOf(index))] = index;
    }
    [order, next] = [next, order];
  }
  return order;
}
