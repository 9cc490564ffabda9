export const packetsSchema = '';
