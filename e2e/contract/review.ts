export async function exerciseReview(_call, _folder) {}
