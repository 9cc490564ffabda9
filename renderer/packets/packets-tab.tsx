export function PacketsTab() {
  return null;
}
