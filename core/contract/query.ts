import { z } from 'zod';
import { type Conditions, typedFilterSchema } from '../query/conditions.ts';
import { inStudy, takes } from './define.ts';

export const queryMethods = {
  /** Turns typed filters into a query's `where`. An unknown field or value is told what there is. */
  'query.readFilters': takes({ ...inStudy, filters: z.array(typedFilterSchema) })
    .needs('lead')
    .returns<Conditions['where']>(),
};
