const DIGITS = 4;
const RADIX = 2 ** 16;
/** For fewer values, clearing the radix sort's counters costs more than comparing does. */
const MIN_FOR_RADIX = 4000;

/**
 * The positions of the values in ascending order. The sort is stable for values that are not
 * negative.
 */
export function risingOrder(values: Float64Array): Uint32Array {
  let order = new Uint32Array(values.length);
  for (let index = 0; index < order.length; index++) order[index] = index;
  if (values.length < MIN_FOR_RADIX)
    return order.sort((a, b) => (values[a] ?? 0) - (values[b] ?? 0));

  // The bits of doubles sort in the order of their magnitudes, once the mask has dropped the sign.
  const digits = new Uint16Array(values.buffer, values.byteOffset, values.length * DIGITS);
  let next = new Uint32Array(values.length);
  for (let place = 0; place < DIGITS; place++) {
    sortByDigit(order, next, digits.subarray(place), place === DIGITS - 1 ? 0x7fff : 0xffff);
    [order, next] = [next, order];
  }
  if (!values.some((value) => value < 0)) return order;
  const negative = order.filter((index) => (values[index] ?? 0) < 0).reverse();
  next.set(negative);
  next.set(
    order.filter((index) => (values[index] ?? 0) >= 0),
    negative.length,
  );
  return next;
}

function sortByDigit(from: Uint32Array, to: Uint32Array, digits: Uint16Array, mask: number): void {
  const starts = new Uint32Array(RADIX + 1);
  for (let index = 0; index < from.length; index++) {
    const slot = ((digits[index * DIGITS] ?? 0) & mask) + 1;
    starts[slot] = (starts[slot] ?? 0) + 1;
  }
  for (let slot = 1; slot < RADIX; slot++) {
    starts[slot] = (starts[slot] ?? 0) + (starts[slot - 1] ?? 0);
  }
  for (let rank = 0; rank < from.length; rank++) {
    const index = from[rank] ?? 0;
    const slot = (digits[index * DIGITS] ?? 0) & mask;
    const start = starts[slot] ?? 0;
    to[start] = index;
    starts[slot] = start + 1;
  }
}
