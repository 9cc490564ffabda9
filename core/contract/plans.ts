export const planMethods = {};
