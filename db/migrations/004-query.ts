const renameIn = (table: string) => `
UPDATE ${table} SET settings = json_remove(
  json_set(settings, '$.query', settings -> '$.filter'), '$.filter') WHERE json_valid(settings);

UPDATE ${table} SET settings = json_remove(
  json_set(settings, '$.query.where.progress', settings -> '$.query.where.standing'),
  '$.query.where.standing')
WHERE iif(json_valid(settings), json_type(settings, '$.query.where.standing'), NULL) IS NOT NULL;

UPDATE ${table} SET settings = json_set(settings, '$.sort.field', 'progress')
WHERE iif(json_valid(settings), settings ->> '$.sort.field', NULL) = 'standing';

UPDATE ${table} SET settings = json_set(settings, '$.columns', json((
  SELECT json_group_array(iif(value = 'standing', 'progress', value) ORDER BY key)
  FROM json_each(settings, '$.columns'))))
WHERE iif(json_valid(settings), json_type(settings, '$.columns'), NULL) = 'array';
`;

/** A saved view's `filter` is now a `query`, and the field `standing` is now `progress`. */
export const savedQueriesSchema = renameIn('saved_views') + renameIn('replaced_view');
