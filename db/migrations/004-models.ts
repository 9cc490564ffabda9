/** Finished calls are now in the model client's cache, outside the study. */
export const modelsSchema = `
DROP TABLE judge_calls;
`;
