export const plansSchema = '';
