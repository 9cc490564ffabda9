export const backupMethods = {};
