/** Figures from so few items, or so few of one class, are a first look and no more. */
export function isProvisional(items: number, classSizes: number[]): boolean {
  return items < 30 || classSizes.some((size) => size < 10 - 1e-9);
}
