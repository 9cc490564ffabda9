export function ProgressTab() {
  return null;
}
