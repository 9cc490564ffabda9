import { expect, test } from 'vitest';
import { settingsOf } from './condition.ts';

const hash = () => '0123456789';

test('credentials and addresses are no part of a condition, so they reach no run’s name', () => {
  const access = {
    api_key: 'a',
    apiKey: 'a',
    aws_access_key_id: 'AKIA1',
    aws_session_token: 'a',
    azure_endpoint: 'https://acme.example',
    baseUrl: 'https://acme.example',
    client_secret_value: 'a',
    extra_headers: { 'X-Team': 'a' },
    organization: 'org-acme',
    vertex_project: 'acme',
  };
  const settings = { temperature: 0, max_tokens: 50, token_limit: 9, reasoning: { effort: 'low' } };
  expect(settingsOf({ ...access, ...settings, user_args: access }, hash)).toEqual({
    temperature: '0',
    max_tokens: '50',
    token_limit: '9',
    'reasoning.effort': 'low',
  });
});
