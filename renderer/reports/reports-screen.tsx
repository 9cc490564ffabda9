export function ReportsScreen() {
  return <main />;
}
