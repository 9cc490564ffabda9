export async function exerciseBackups(_call, _folder) {}
