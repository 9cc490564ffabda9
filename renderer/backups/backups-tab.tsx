export function BackupsTab() {
  return null;
}
