export async function exercisePackets(_call, _folder) {}
