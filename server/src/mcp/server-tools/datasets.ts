import { z } from 'zod';
import { type ApiClient, apiPath } from '../../client/api-client.ts';
import type { Dataset, DevCase } from '../../datasets/schemas.ts';
import { Label, Name } from '../../lib/schemas.ts';
import { pick, snip } from '../brevity.ts';
import { defineTool, type Tool } from '../tool.ts';
import { MAX_CHARS, PAGING, RAISE_MAX_CHARS, readPage } from './requests.ts';

const shorten = (item: DevCase, howToGetMore: string, maxChars?: number): object => ({
  ...pick(item, 'id', 'tags', 'weight'),
  input: snip(item.input, howToGetMore, maxChars),
  variables: snip(item.variables ?? undefined, howToGetMore, maxChars),
  expect: snip(item.expect, howToGetMore, maxChars),
});

export const datasetTools = (api: ApiClient): Tool[] => [
  defineTool({
    name: 'list_datasets',
    description: "The server's datasets, with how many cases each has.",
    effect: 'reads',
    takes: PAGING,
    answer: (query) =>
      readPage<Dataset>(api, '/api/datasets', query, (dataset) =>
        pick(dataset, 'name', 'revision', 'devCases', 'heldOutCases'),
      ),
  }),

  defineTool({
    name: 'list_dev_cases',
    description: "A dataset's dev cases. Its held-out cases are sealed, and no tool shows them.",
    effect: 'reads',
    takes: {
      dataset: Name,
      tag: Label.optional(),
      q: z.string().optional().describe('A phrase in the id, input, tags or expectations'),
      ...PAGING,
    },
    answer: ({ dataset, ...query }) =>
      readPage<DevCase>(api, apiPath`/api/datasets/${dataset}/cases`, query, (item) =>
        shorten(item, 'use get_dev_case'),
      ),
  }),

  defineTool({
    name: 'get_dev_case',
    description: 'One dev case, with the trace that it came from and the bad answer that got it promoted.',
    effect: 'reads',
    takes: { dataset: Name, caseId: Name, maxChars: MAX_CHARS },
    async answer({ dataset, caseId, maxChars }) {
      const item = await api.call<DevCase>('GET', apiPath`/api/datasets/${dataset}/cases/${caseId}`);
      return {
        ...shorten(item, RAISE_MAX_CHARS, maxChars),
        ...pick(item, 'sourceTraceId', 'archivedAt'),
        knownFailure: snip(item.knownFailure ?? undefined, RAISE_MAX_CHARS, maxChars),
      };
    },
  }),
];
