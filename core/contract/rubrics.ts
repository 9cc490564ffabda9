export const rubricMethods = {};
