export const packetMethods = {};
