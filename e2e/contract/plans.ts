export async function exercisePlans(_call, _folder) {}
