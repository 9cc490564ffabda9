export async function exerciseRubrics(_call, _folder) {}
