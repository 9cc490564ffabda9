export function ReviewScreen(_props: { rater: string }) {
  return null;
}
