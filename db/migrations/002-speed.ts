export const speedSchema = '';
